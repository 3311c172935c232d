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
  last <- c(telling, result$stderr)[1]
  testthat::expect_match(last, "^all [1-9][0-9]* trials right", info = label)
}

LIBRARY_NAMES <- c("MPICH 4.0.2", "Open MPI v4.1.4", "MVAPICH2 2.3", "Intel(R) MPI 2021", "another")

# A folder with the export of the released campaign, as if `library` had measured it, for 7 nodes.
library_export <- local({
  model <- NULL
  function(library) {
    if (is.null(model)) model <<- smpizoo::read_model(released("campaign"))
    folder <- scratch("export")
    measured <- replace(model, "mpi_library", library)
    suppressWarnings(smpizoo::export_platform(measured, folder, nodes = 7, ranks_per_node = 5))
    folder
  }
})

# Writes the hostfile of a layout into an export's folder, and returns smpirun's words for it.
layout_command <- function(folder, nodes, ranks_per_node, program, trials, flags = NULL) {
  hosts <- unique(readLines(file.path(folder, "hostfile")))
  writeLines(rep(hosts[seq_len(nodes)], each = ranks_per_node), file.path(folder, "layout"))
  c(
    "smpirun", "-platform", "platform.xml", "-hostfile", "layout",
    "--cfg=smpi/simulate-computation:no", flags, program, trials
  )
}
