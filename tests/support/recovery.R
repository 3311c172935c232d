# Plants a platform, measures and fits it, and compares what comes back with the truth.

# A planted platform with up to five transfer pieces, any order of magnitude, and SimGrid's own
# slow polling. Returns its `folder`, its `thresholds`, and the sizes where one-way pieces start.
random_platform <- function(seed) {
  withr::local_seed(seed)
  between <- function(low, high, count = 1) exp(stats::runif(count, log(low), log(high)))
  latency_s <- between(5e-7, 5e-5)
  bandwidth <- between(1e8, 1e10)
  starts <- round(10^(sort(sample(2:6, sample(2:4, 1))) + stats::runif(1, -0.3, 0.3)))
  synchronous <- round(between(2e3, 5e5))
  detached <- c(round(between(100, synchronous / 3)), 0, synchronous)[seed %% 3 + 1]
  factors <- function(values) paste0(c(0, starts + 15), ":", signif(values, 4), collapse = ";")
  overhead <- function() {
    sprintf("0:%.4g:%.4g", latency_s * between(0.05, 0.8), between(0.02, 0.3) / bandwidth)
  }
  count <- length(starts) + 1
  config <- c(
    "smpi/async-small-thresh" = sprintf("%.0f", detached),
    "smpi/send-is-detached-thresh" = sprintf("%.0f", synchronous),
    "smpi/os" = overhead(), "smpi/or" = overhead(), "smpi/ois" = overhead(),
    "smpi/lat-factor" = factors(cumprod(between(1.3, 2.5, count))),
    "smpi/bw-factor" = factors(sort(between(0.3, 1, count))),
    "smpi/iprobe" = "1e-4", "smpi/test" = "1e-4", "smpi/grow-injected-times" = "yes"
  )
  list(
    folder = planted_platform(config, latency_s, bandwidth),
    thresholds = c(detached, synchronous), breaks = c(starts, synchronous)
  )
}

exported_thresholds <- function(folder) {
  options <- platform_options(folder)
  as.numeric(options[c("smpi/async-small-thresh", "smpi/send-is-detached-thresh")])
}

# Sizes from 1 B to 10 MB and both sides of each threshold, but none within 3% of another break:
# random sizes do not place those to the byte.
probing_sizes <- function(planted) {
  sizes <- unique(round(10^seq(0, 7, by = 0.1)))
  is_clear <- vapply(sizes, function(size) all(abs(size / planted$breaks - 1) > 0.03), TRUE)
  sort(unique(pmax(c(sizes[is_clear], planted$thresholds, planted$thresholds - 1), 1)))
}

# `truth` comes from simulated_times() on the planted platform.
recovery <- function(campaign, planted, truth) {
  succeed(smpi_zoo("fit", campaign, timeout_s = 600))
  recovered <- simulated_times(campaign, unique(truth$size_bytes))
  misses <- abs(recovered$duration_s / truth$duration_s - 1)
  model <- jsonlite::read_json(file.path(campaign, "model.json"))
  list(
    error = max(misses), worst = truth[which.max(misses), c("operation", "size_bytes")],
    thresholds = exported_thresholds(campaign),
    extra_pieces = length(model$curves$pingpong) - 1 - length(planted$breaks)
  )
}

expect_recovery <- function(planted, budget_s, noise_seeds = 1) {
  truth <- simulated_times(planted$folder, probing_sizes(planted))
  campaign <- simulated_campaign(planted$folder, budget_s)
  copies <- lapply(noise_seeds, function(seed) disturbed_campaign(campaign, 0.05, 0.01, seed))
  Map(function(campaign, limit, extra_pieces) {
    found <- recovery(campaign, planted, truth)
    testthat::expect_lt(found$error, limit, label = paste("the error at", toString(found$worst)))
    testthat::expect_equal(found$thresholds, planted$thresholds)
    testthat::expect_lte(found$extra_pieces, extra_pieces)
    found
  }, c(campaign, copies), c(0.01, rep(0.02, length(copies))), c(0, rep(1, length(copies))))
}
