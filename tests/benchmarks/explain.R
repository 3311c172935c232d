# How right `simulate --explain` is about other networks, and what it costs at a real size.

campaigns <- list(released("campaign"), copy_of(file.path(ROOT, "results", "example")))
# The program's words, and the ranks on each of four nodes.
cases <- list(
  list(c("imbalance", 10, 1e-2, 8), 1), list(c("chain", 10, 1e-2, 8), 1),
  list(c("pingpong", 100, 0, 8), 1), list(c("ring", 5, 1e-3, 1e6), 1),
  list(c("across", 5, 1e-3, 1e6), 1), list(c("overlap", 20, 1e-3, 100), 1),
  list(c("solver", 50, 1e-4, 100), 1), list(c("solver", 20, 1e-3, 3e4), 2),
  list(c("polling", 10, 1e-2, 8), 1), list(c("fence", 10, 1e-2, 8), 1)
)
errors <- do.call(rbind, lapply(campaigns, function(campaign) {
  t(vapply(cases, function(case) {
    layout <- list(campaign, case[[1]], nodes = 4, ranks_per_node = case[[2]])
    found <- do.call(planted_prediction, c(layout, explain = TRUE))
    gain_s <- found$span_s - do.call(planted_prediction, c(layout, bandwidth = "2x"))$span_s
    ratios <- do.call(tolerance_ratios, c(list(found), layout))
    100 * abs(c(ratios - 1, (found$bandwidth_gain_s - gain_s) / found$span_s))
  }, numeric(4)))
}))
figure("cost of a tolerated latency: median error", stats::median(errors[, 1:3]), "%")
figure("cost of a tolerated latency: largest error", max(errors[, 1:3]), "%", at_most = 10)
figure("gain of twice the bandwidth: largest error, of the run", max(errors[, 4]), "%")

# A step has four requests, each of which starts and ends.
log <- scratch("log")
layout <- c("--nodes", 64, "--ranks-per-node", 16)
succeed(run_program(timeout_s = 900, c(
  "smpi-zoo", "simulate", campaigns[[2]], layout, "--cfg=smpi/simulate-computation:no",
  "--record", log, "--", CAUSES_PROGRAM, "jitter", ceiling(1e7 / 1024 / 8), 1e-3, 100
)))
stopifnot(sum(utils::read.csv(file.path(log, "ranks.csv"))$events) >= 1e7)
folder <- scratch()
measured <- scratch("time")
succeed(run_program(timeout_s = 900, c(
  "/usr/bin/time", "-f", "%e %M", "-o", measured, "smpi-zoo", "simulate", campaigns[[2]],
  "--trace", log, "--against", log, "--explain", "-o", folder
)))
cost <- scan(measured, quiet = TRUE)
figure("ten million events on 1024 ranks: time to explain", cost[1], "s", at_most = 60)
figure("ten million events: memory of the largest process", cost[2] * 1024e-6, "MB", at_most = 1000)
page <- file.path(folder, "explanation.html")
figure("ten million events: the page, with two timelines", file.size(page) / 1e6, "MB", at_most = 10)
