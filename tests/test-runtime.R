# The runtime serves MPI's calls itself, so it must give every value right.

# Every mechanism that the released campaign measured; and none but the curves, as for a table.
delayedAssign("platforms", {
  model <- smpizoo::read_model(released("campaign"))
  full <- smpizoo:::campaign_platform(model, 5, 3)
  list(full, replace(full, "mechanisms", list(full$mechanisms[c("curves", "collectives")])))
})

layout_of <- function(platform, nodes, ranks_per_node) {
  smpizoo:::filled_placement(platform$topology, nodes, ranks_per_node)
}

test_that("a storm of point-to-point calls of every kind gives every value and status", {
  for (platform in platforms) {
    for (layout in list(c(1, 2), c(2, 1), c(3, 2))) {
      placement <- layout_of(platform, layout[1], layout[2])
      lines <- simulated_lines(platform, placement, "messages.c", sum(layout * 1:2), SLOW_POLLS)
      expect_identical(lines, "all 480 messages right", label = toString(layout))
    }
  }
})

test_that("every collective gives right values on any layout", {
  for (layout in list(c(1, 1), c(3, 1), c(2, 3), c(5, 3))) {
    words <- collective_trials(sum(layout), rounds = 8, except = NULL)
    placement <- layout_of(platforms[[1]], layout[1], layout[2])
    lines <- simulated_lines(platforms[[1]], placement, "collectives.c", words)
    expect_collectives_right(list(stdout = paste(lines, collapse = "\n")), toString(layout))
  }
})

test_that("the watchdog ends polls that nothing can end, and no others", {
  platform <- platforms[[1]]
  platform$mechanisms$account <- list(watchdog.polls = 100)
  ends <- function(task, flags = smpizoo:::NO_COMPUTATION) {
    flags <- c(flags, "smpi/test" = "1e-6")
    "ended" %in% simulated_lines(platform, layout_of(platform, 2, 1), "polls.c", task, flags)
  }
  expect_false(ends("endless"))
  expect_false(ends("counted"))
  for (task in c("late", "large", "deadline")) expect_true(ends(task), label = task)
  expect_true(ends("working", character()))
})
