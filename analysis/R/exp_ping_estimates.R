# Numbers with their uncertainty, for samples that come in series.

# `error` is half the width of a 95% interval. Messages of one series share their luck, so it comes
# from leaving out each block of the run in turn (a jackknife). `values` may be row numbers.
estimate <- function(values, series, statistic = median) {
  if (!length(values)) {
    return(list(value = NA_real_, error = NA_real_, count = 0))
  }
  block <- if (any(series != series[1])) time_blocks(series)
  others <- vapply(unique(block), function(one) statistic(values[block != one]), 1)
  count <- length(others)
  factor <- if (count > 1) stats::qt(0.975, count - 1) * (count - 1) / sqrt(count) else NA_real_
  error <- factor * stats::sd(others)
  list(value = statistic(values), error = error, count = length(values))
}

is_known <- function(estimated) isTRUE(is.finite(estimated$value))

# The ratio of the medians of two tables of time_s and start_s, with a 95% interval. It is taken in
# each block of the run, so that the machine's changes of speed cancel. NULL without samples.
paired_ratio <- function(one, other) {
  if (min(NROW(one), NROW(other)) < FEWEST_FOR_MEAN) {
    return(NULL)
  }
  is_one <- rep(c(TRUE, FALSE), c(nrow(one), nrow(other)))
  rarer <- if (length(unique(one$start_s)) < length(unique(other$start_s))) one else other
  edges_s <- tapply(rarer$start_s, time_blocks(rarer$start_s), range)
  edges_s <- (vapply(edges_s, min, 1)[-1] + vapply(edges_s, max, 1)[-length(edges_s)]) / 2
  block <- findInterval(c(one$start_s, other$start_s), sort(edges_s))
  medians <- tapply(c(one$time_s, other$time_s), list(block, is_one), median)
  ratio <- estimate_ratio(medians[, "TRUE"] / medians[, "FALSE"])[c("ratio", "low", "high")]
  if (is.na(ratio$ratio)) ratio$ratio <- median(one$time_s) / median(other$time_s)
  ratio
}

# A ratio is "different" if it lies far enough from 1 to matter and surely is not 1. Without an
# interval, it must lie further than a machine's speed ever wanders.
judge_ratio <- function(ratio, matters = 1.15, wanders = 3) {
  factor <- max(ratio$ratio, 1 / ratio$ratio)
  is_sure <- if (is.na(ratio$low)) factor > wanders else ratio$low > 1 || ratio$high < 1
  if (factor > matters) {
    return(if (is_sure) "different" else "unsure")
  }
  if (isTRUE(ratio$low > matters^-3 && ratio$high < matters^3)) "alike" else "unsure"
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
