# How right `simulate --explain` is about other networks.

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
