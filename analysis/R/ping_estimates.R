# Numbers with their uncertainty, for samples that come in series.

# `error` is half the width of a 95% interval. Messages of one series share their luck, so it comes
# from the statistic's spread over stretches of the run. `values` may be row numbers.
estimate <- function(values, series, statistic = median) {
  if (!length(values)) {
    return(list(value = NA_real_, error = NA_real_, count = 0))
  }
  parts <- vapply(split(values, time_blocks(series)), statistic, 1)
  parts <- parts[is.finite(parts)]
  count <- length(parts)
  error <- if (count > 1) stats::qt(0.975, count - 1) * stats::sd(parts) / sqrt(count) else NA_real_
  list(value = statistic(values), error = error, count = length(values))
}

is_known <- function(estimated) isTRUE(is.finite(estimated$value))

divide_estimates <- function(one, other) {
  value <- one$value / other$value
  relative <- sqrt((one$error / one$value)^2 + (other$error / other$value)^2)
  list(value = value, error = abs(value) * relative)
}

# A ratio differs from 1 if it does so both surely and by enough to matter.
differs_from_one <- function(ratio, matters = 0.1) {
  isTRUE(abs(ratio$value - 1) > max(ratio$error, matters, na.rm = TRUE))
}

# Which positive values lie in the window, `width` to either side, that holds the most weight.
densest_cluster <- function(values, weights = rep(1, length(values)), width = 0.1) {
  order <- order(values)
  sorted <- values[order]
  ratio <- (1 + width)^2
  below <- c(0, cumsum(weights[order]))
  held <- below[findInterval(sorted * ratio, sorted) + 1] - below[seq_along(sorted)]
  from <- sorted[which.max(held)]
  values >= from & values <= from * ratio
}

# The densest cluster if it dominates: what a timer or a fixed size leaves, and chance does not.
dominant_cluster <- function(values, weights, series, fewest_series = 3, share = 0.5) {
  inside <- if (length(values)) densest_cluster(values, weights) else logical()
  is_dominant <- length(unique(series[inside])) >= fewest_series &&
    sum(weights[inside]) >= share * sum(weights)
  inside & is_dominant
}

format_estimate <- function(estimated, format = format_seconds) {
  if (!isTRUE(is.finite(estimated$error))) {
    return(paste(format(estimated$value), "(too few samples for an error)"))
  }
  paste(format(estimated$value), "+/-", format(signif(estimated$error, 2)))
}
