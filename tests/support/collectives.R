# Runs tests/programs/collectives.c, which checks the values of every collective.

# The kinds of trial that SimGrid 3.32 and 4.0 get wrong in code that no option replaces.
BROKEN_IN_SIMGRID <- c(
  "^ibarrier,",
  "^ialltoall[vw]?,.+,in-place,",
  "^alltoallv,.+,strided,in-place,",
  "^alltoallw,[^w].+,in-place,",
  "^(ex)?scan,.+,non-commutative",
  "^i(allreduce|reduce|scan|exscan).+(contiguous|strided|non-commutative)",
  "^i(allreduce|reduce_scatter|scan|exscan).+,in-place,"
)

# The program's arguments.
collective_trials <- function(seed, rounds = 24, only = ".", except = BROKEN_IN_SIMGRID) {
  c(seed, rounds, only, if (length(except)) paste(except, collapse = "|"))
}

expect_collectives_right <- function(result, label) {
  lines <- strsplit(result$stdout, "\n")[[1]]
  telling <- c(grep("WRONG", lines, value = TRUE), rev(grep("items$|right$", lines, value = TRUE)))
  testthat::expect_match(c(telling, result$stderr)[1], "^all [1-9][0-9]* trials right", info = label)
}
