# Campaigns drawn from known curves, without MPI.

# One row of `...` for each piece: from_bytes, intercept in us, bandwidth in GB/s.
planted_curve <- function(...) {
  pieces <- rbind(...)
  new_curve(pieces[, 1], pieces[, 2] * 1e-6, 1e-9 / pieces[, 3])
}

PLANTED_THRESHOLDS <- list(detached_from_bytes = 8000, synchronous_from_bytes = 70000)

# SMPI can express these exactly, under PLANTED_THRESHOLDS.
planted_curves <- function() {
  list(
    pingpong = planted_curve(c(0, 2, 1), c(1500, 5, 1), c(8000, 12, 2), c(70000, 50, 4)),
    send = planted_curve(c(0, 0.4, 10), c(70000, 50, 4)),
    isend = planted_curve(c(0, 0.3, 20), c(70000, 1, Inf)),
    recv = planted_curve(c(0, 0.5, 8), c(8000, 11.6, 2.5), c(70000, 50, 4))
  )
}

# Log-normal noise whose mean is 1. A part `outliers` of the times is 3 to 30 times too long.
disturb <- function(time_s, noise, outliers) {
  count <- length(time_s)
  accident <- ifelse(stats::runif(count) < outliers, 3 * 10^stats::runif(count), 1)
  time_s * stats::rlnorm(count, -noise^2 / 2, noise) * accident
}

draw_sizes <- function(count, range_bytes) {
  floor(exp(stats::runif(count, log(range_bytes[1]), log(range_bytes[2] + 1))))
}

# Observations of one curve, as segment_curve() takes them.
planted_observations <- function(curve, count = 2000, noise = 0, outliers = 0, seed = 1,
                                 range_bytes = c(1, 1e7)) {
  withr::local_seed(seed)
  size_bytes <- sort(draw_sizes(count, range_bytes))
  data.frame(size_bytes, time_s = disturb(curve_time(curve, size_bytes), noise, outliers))
}

# `count` samples of each operation. With `thresholds = NULL` the campaign holds no search for
# them. `metadata` adds or replaces lines of zoo.meta. save_campaign() writes the result out.
planted_campaign <- function(curves = planted_curves(), count = 2000, noise = 0, outliers = 0,
                             seed = 1, range_bytes = c(1, 1e7), thresholds = PLANTED_THRESHOLDS,
                             metadata = list()) {
  withr::local_seed(seed)
  operation <- factor(sample(rep(names(curves), count)), OPERATIONS)
  size_bytes <- draw_sizes(length(operation), range_bytes)
  time_s <- unsplit(Map(
    curve_time, curves[levels(droplevels(operation))], split(size_bytes, operation, drop = TRUE)
  ), operation, drop = TRUE)
  duration_s <- disturb(time_s, noise, outliers) * (1 + (operation == "pingpong"))
  zoo <- data.frame(operation, size_bytes, start_s = cumsum(duration_s) - duration_s, duration_s)
  calls <- data.frame(
    call = factor(c("wtime", "iprobe", "test"), CALLS), count = 16, start_s = 0,
    duration_s = 16 * c(2e-8, 9e-8, 6e-8)
  )
  lines <- list(
    "Format-Version" = "1", Source = "planted", Seed = as.character(seed), Hosts = "left, right",
    Samples = format_whole(nrow(zoo)), Finished = "yes"
  )
  if (!is.null(thresholds)) {
    lines[c("Detached-From-Bytes", "Synchronous-From-Bytes", "Thresholds-Searched-To-Bytes")] <-
      sub("Inf", "none", format_whole(c(unlist(thresholds), range_bytes[2])))
  }
  lines <- structure(utils::modifyList(lines, metadata), path = "zoo.meta")
  new_campaign(NULL, list(zoo = lines), list(zoo = zoo, calls = calls))
}

# The largest relative gap between two curves, away from the true one's breakpoints: no fit can
# place these closer than the nearest sample.
largest_gap <- function(fitted, truth, range_bytes = c(1, 1e7), margin = 0.03) {
  sizes <- log_grid(range_bytes[1], range_bytes[2], per_decade = 50)
  sizes <- sizes[piece_at(truth, sizes * (1 - margin)) == piece_at(truth, sizes * (1 + margin))]
  max(abs(curve_time(fitted, sizes) / curve_time(truth, sizes) - 1))
}
