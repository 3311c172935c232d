# Patterns, the examples and Debian's hpcc, lammps and gromacs: predicted against real. What is
# recorded stays in the build, so that tests/benchmarks/programs/main.R can score it again.
for (part in c("cases", "score", "table")) {
  source(file.path("tests", "benchmarks", "programs", paste0(part, ".R")), local = TRUE)
}
folder <- file.path(BUILD, "programs")
unlink(folder, recursive = TRUE)
for (stage in c("record", "score")) {
  status <- system2("Rscript", shQuote(c("tests/benchmarks/programs/main.R", BUILD, stage, folder)))
  stopifnot(status == 0)
}

scores <- utils::read.csv(file.path(folder, "scores.csv"))
figure("least share of time in MPI", 100 * min(scores$mpi_share, na.rm = TRUE), "%", at_least = 20)
figure("rows above that miss their target", sum(!summarise_scores(scores)$is_met), at_most = 0)
timed <- scores[scores$group == "examples from source", ]
figure("from source: coverage of the range", 100 * mean(is_held(timed)), "%", at_least = 80)
figure(
  "from source: a range's upper end over its lower, median",
  stats::median(timed$high_s / timed$low_s), at_most = 1.6
)
