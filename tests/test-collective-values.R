delayedAssign("program", compile("collectives.c", "smpicc"))

run_layout <- function(folder, nodes, ranks_per_node, trials, flags = NULL) {
  run_program(layout_command(folder, nodes, ranks_per_node, program, trials, flags), wd = folder)
}

test_that("each library's export gets every collective right on an odd layout", {
  layouts <- list(c(2, 3), c(3, 1), c(3, 2), c(5, 2), c(1, 3))
  for (i in seq_along(LIBRARY_NAMES)) {
    folder <- library_export(LIBRARY_NAMES[i])
    result <- run_layout(folder, layouts[[i]][1], layouts[[i]][2], collective_trials(i, 16))
    expect_collectives_right(result, LIBRARY_NAMES[i])
  }
})

test_that("the program fails on an algorithm that gives wrong values", {
  trials <- collective_trials(1, only = "^allreduce")
  result <- run_layout(library_export("MPICH"), 3, 1, trials, "--cfg=smpi/allreduce:smp_rsag")
  expect_match(result$stdout, "WRONG on rank [0-9], the result differs: allreduce")
  expect_no_match(result$stdout, "trials right")
})
