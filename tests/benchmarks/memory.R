# Full nodes: Athena's triad, nine codes on Fritz, and what the probes cost. About 2 minutes.

errors <- fritz_code_errors(18)
figure("Fritz, nine codes on 18 ranks: mean error", 100 * mean(abs(errors)), "%", at_most = 12)
figure("Fritz, nine codes on 18 ranks: worst error", 100 * max(abs(errors)), "%")
figure("Fritz, nine codes on 72 ranks: mean error", 100 * mean(abs(fritz_code_errors(72))), "%")

athena <- scratch()
succeed(smpi_zoo(
  "fit", shared_path("data", "scale", "athena", "small"), "--table-ranks-per-node", 28,
  "--memory", shared_path("data", "memory", "athena-hpccoutf.txt"), "-o", athena
))
measured <- max(smpizoo::read_model(athena)$memory$triads$bytes_per_s)
triad <- compile("triad.c", "smpicc")

# The medians of three interleaved runs, with and without the mechanism.
compared <- function(...) {
  run <- function(options) {
    wall_s <- elapsed_s(result <- succeed(smpi_zoo(
      "simulate", athena, "--nodes", 1, "--ranks-per-node", 28, options, "--", triad, ...
    )))
    c(rate = as.numeric(result$stdout), wall_s = wall_s)
  }
  apply(replicate(3, cbind(with = run(NULL), without = run(c("--without", "memory")))), 1:2, median)
}

added <- function(runs) 100 * (runs["wall_s", "with"] / runs["wall_s", "without"] - 1)
large <- compared(48e6, 5, 6)
cached <- compared(1e6, 200, 10)
error <- 100 * (large["rate", "with"] / measured - 1)
slowdown <- 100 * (cached["rate", "without"] / cached["rate", "with"] - 1)
figure("Athena, triad in 48 MB on 28 ranks: error", error, "%", at_least = -25, at_most = 25)
figure("Athena, triad in 1 MB on 28 ranks: slowdown", slowdown, "%", at_most = 20)
figure("time that the probes add to the large triad", added(large), "%", at_most = 20)
figure("time that the probes add to the small triad", added(cached), "%", at_most = 20)
