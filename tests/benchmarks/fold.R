# The examples folded: two ranks on one core against their run on two cores, and 64 ranks on two.
for (part in c("cases", "record")) {
  source(file.path("tests", "benchmarks", "programs", paste0(part, ".R")), local = TRUE)
}
FOLDED_WORDS <- list(stencil = c(96, 150), cg = c(64, 150), fft = c(512, 20), sort = c(2e6, 3))
folder <- dirname(scratch())

fold <- function(words, cores, mpi, ranks) {
  log <- scratch("log")
  spying <- c("smpi-zoo", "spy", "--fold", "--trace", "-o", log, "--")
  run_undisturbed(c("taskset", "-c", cores, spying, launcher(mpi, ranks), words), timeout_s = 120)
  log
}

computed_s <- function(log) sum(logged_ranks(log)$span_s - logged_ranks(log)$mpi_s)

replayed_s <- function(log, campaign) {
  csv <- scratch("prediction.csv")
  succeed(smpi_zoo("simulate", campaign, "--trace", log, "--csv", csv))
  utils::read.csv(csv)$predicted_s
}

for (mpi in MPI_LIBRARIES) {
  case <- list(mpi = mpi, network = "shm", nodes = 2, rate = "", budget_s = 10, work = folder)
  calibrate(case, campaign <- scratch("campaign"))
  succeed(smpi_zoo("fit", campaign, timeout_s = 600))
  errors <- numeric()
  for (program in names(FOLDED_WORDS)) {
    build_example(folder, program, mpi)
    case$words <- c(example_path(folder, program, mpi), sprintf("%.0f", FOLDED_WORDS[[program]]))
    rounds <- lapply(1:5, function(round) {
      list(real_s = logged_span_s(spy_on_case(case)), log = fold(case$words, 0, mpi, 2))
    })
    logs <- vapply(rounds, `[[`, "", "log")
    typical <- logs[order(vapply(logs, computed_s, 1))[3]]
    real_s <- stats::median(vapply(rounds, `[[`, 1, "real_s"))
    errors[program] <- 100 * (replayed_s(typical, campaign) / real_s - 1)
    figure(sprintf("%s, %s: error of two folded ranks", mpi, program), errors[program], "%")
  }
  figure(sprintf("%s: mean error", mpi), mean(abs(errors)), "%", at_most = 12)
  words <- c(example_path(folder, "stencil", mpi), 256, 100)
  took_s <- elapsed_s(log <- fold(words, "0,1", mpi, 64))
  figure(sprintf("%s: 64 ranks on two cores", mpi), took_s, "s")
  figure(sprintf("%s: that over their computing", mpi), took_s / computed_s(log), at_most = 10)
}
