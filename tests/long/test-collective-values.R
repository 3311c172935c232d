# A function that runs the program in an export's folder, in this machine's SimGrid or in 4.0.
collectives_runner <- function(folder, is_simgrid_4) {
  run <- function(words) {
    if (!is_simgrid_4) {
      return(run_program(words, wd = folder, timeout_s = 600))
    }
    in_tree(folder, paste(c(shQuote(words), "|| true"), collapse = " "))
  }
  file.copy(file.path(ROOT, "tests", "programs", "collectives.c"), folder)
  run(c("smpicc", "-O2", "collectives.c", "-o", "collectives"))
  function(nodes, ranks_per_node, trials, flags = NULL) {
    run(layout_command(folder, nodes, ranks_per_node, "./collectives", trials, flags))
  }
}

UNBUFFERED <- c("--cfg=smpi/async-small-thresh:0", "--cfg=smpi/send-is-detached-thresh:0")
LAYOUTS <- expand.grid(nodes = 1:7, ranks_per_node = 1:5)

# Each export meets the two extremes, and shares the other layouts with the rest.
expect_exports_right <- function(is_simgrid_4) {
  for (i in seq_along(LIBRARY_NAMES)) {
    run <- collectives_runner(library_export(LIBRARY_NAMES[i]), is_simgrid_4)
    rows <- seq_len(nrow(LAYOUTS))
    is_met <- (rows + is_simgrid_4 * 2) %% 5 == i %% 5
    for (row in union(range(rows), which(is_met))) {
      layout <- LAYOUTS[row, ]
      result <- run(layout$nodes, layout$ranks_per_node, collective_trials(100 * i + row, 16))
      expect_collectives_right(result, paste(LIBRARY_NAMES[i], "on", toString(layout)))
    }
  }
}

expect_safe_algorithms_right <- function(is_simgrid_4) {
  safe <- smpizoo:::SAFE_ALGORITHMS
  run <- collectives_runner(library_export("MPICH"), is_simgrid_4)
  for (turn in seq_len(max(lengths(safe)))) {
    chosen <- vapply(safe[lengths(safe) >= turn], `[`, "", turn)
    flags <- sprintf("--cfg=smpi/%s:%s", names(chosen), chosen)
    trials <- collective_trials(turn, only = sprintf("^(%s)", paste(names(chosen), collapse = "|")))
    # No send is buffered, so an algorithm that counts on it hangs at any size.
    result <- run(3, 2, trials, c(flags, UNBUFFERED))
    expect_collectives_right(result, toString(flags))
  }
}

test_that("each library's export gets every collective right, from 1 x 1 to 7 x 5", {
  expect_exports_right(FALSE)
})

test_that("every algorithm that is called safe is right", expect_safe_algorithms_right(FALSE))

test_that("so they are in SimGrid 4", {
  skip_without_tree()
  expect_exports_right(TRUE)
  expect_safe_algorithms_right(TRUE)
})

test_that("each kind of trial that is left out does fail in plain SimGrid", {
  run <- collectives_runner(library_export("MPICH"), FALSE)
  for (kind in BROKEN_IN_SIMGRID) {
    result <- run(3, 2, collective_trials(1, 200, kind, NULL))
    expect_match(result$stdout, " items\n")
    expect_no_match(result$stdout, "trials right", info = kind)
  }
})
