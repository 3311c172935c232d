# The held-out patterns of windows, non-blocking and neighbourhood collectives and strided data, on
# two real ranks: in the campaign's validation, and traced on shared memory for a slow network.

PATTERNS <- smpizoo:::RUNTIME_PATTERNS
NETWORKS <- list(
  TCP = list(testbed = character(), budget_s = 15),
  "200 Mbit/s" = list(testbed = c("--rate", "200mbit"), budget_s = 30)
)
TRACED <- c(size_bytes = 96000, steps = 100)

calibrated <- function(mpi, network) {
  campaign <- scratch()
  succeed(on_testbed(network$testbed, c(
    "smpi-zoo", "measure", "--mpi", mpi, "--launcher", paste(testbed_launcher(mpi), collapse = " "),
    "--only", "zoo,jumbo,transfers", "--patterns", paste(PATTERNS, collapse = ","),
    "--budget", network$budget_s, "-o", campaign
  )))
  succeed(smpi_zoo("fit", campaign))
  smpi_zoo("validate", campaign) # a bad verdict has its figures too
  campaign
}

report_patterns <- function(name, campaign) {
  rows <- smpizoo::read_validation(campaign)$patterns
  rows <- rows[rows$pattern %in% PATTERNS, ]
  errors <- tapply(100 * abs(rows$error), factor(rows$pattern, PATTERNS), mean)
  for (pattern in names(errors)) figure(paste0(name, ": ", pattern), errors[[pattern]], "%")
  figure(paste0(name, ": mean error"), mean(errors), "%", at_most = 15)
}

report_traces <- function(mpi, campaign) {
  sources <- c("patterns/exchanges.c", "core/clock.c", "core/waiting.c", "core/windows.c")
  program <- compile("pattern.c", paste0("mpicc.", mpi), c(
    file.path(ROOT, "bench", sources), file.path(ROOT, "examples", "finalize.c"),
    paste0("-I", c(ROOT, file.path(ROOT, "bench"))), "-D_GNU_SOURCE", "-lgsl", "-lgslcblas"
  ))
  for (pattern in PATTERNS) {
    words <- c(program, pattern, TRACED)
    trace <- succeed(spy(c(launcher(mpi, 2), words), "--trace"))
    table <- scratch("predicted.csv")
    options <- c("--trace", trace$log, "--ranks-per-node", 1, "--csv", table)
    succeed(smpi_zoo("simulate", campaign, options))
    real <- succeed(on_testbed(NETWORKS[["200 Mbit/s"]]$testbed, c(testbed_launcher(mpi), words)))
    error <- utils::read.csv(table)$predicted_s / as.numeric(real$stdout) - 1
    figure(sprintf("%s, traced for 200 Mbit/s: %s", mpi, pattern), 100 * error, "%", -15, 15)
  }
}

# Debian switches off Open MPI's only one-sided component for TCP.
withr::with_envvar(c(OMPI_MCA_osc = "^ucx"), for (mpi in c("mpich", "openmpi")) {
  campaigns <- lapply(NETWORKS, calibrated, mpi = mpi)
  Map(report_patterns, paste(mpi, names(NETWORKS), sep = ", "), campaigns)
  report_traces(mpi, campaigns[["200 Mbit/s"]])
})
