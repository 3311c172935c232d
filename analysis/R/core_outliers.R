# Which samples are rare accidents, and how noisy the others are. Everything works on the ratios of
# samples to a rough curve, in windows of neighbouring sizes, since noise changes with the size.

# Below this, a time is rounding: SimGrid's own clock moves by nanoseconds.
SHORTEST_TIME_S <- 1e-9

FEWEST_PER_WINDOW <- 60

running_level <- function(time_s) {
  count <- length(time_s)
  time_s <- pmax(time_s, SHORTEST_TIME_S)
  if (count < 7) {
    return(time_s)
  }
  width <- 2 * clamp(count %/% 200, 2, 100) + 1
  # On the log scale, the rule for the ends follows sizes that lie far apart.
  time_s[1] * exp(as.vector(stats::runmed(log(time_s / time_s[1]), width, endrule = "median")))
}

window_lengths <- function(count) {
  windows <- max(1, count %/% clamp(count %/% 40, FEWEST_PER_WINDOW, 20000))
  diff(round(seq(0, count, length.out = windows + 1)))
}

by_window <- function(values, summarise) {
  lengths <- window_lengths(length(values))
  ends <- cumsum(lengths)
  lapply(seq_along(ends), function(i) summarise(values[(ends[i] - lengths[i] + 1):ends[i]]))
}

# A mode that holds a tenth of the samples lies inside the fences and counts in the mean, since a
# program meets it all the time. What is both rarer and far away does not.
inside_fences <- function(ratio) {
  levels <- quantile(ratio, c(0.1, 0.5, 0.92), names = FALSE)
  reach <- max(1.5 * (levels[3] - levels[1]), 0.2 * levels[2])
  ratio >= levels[1] - reach & ratio <= min(levels[3] + reach, 30 * max(levels[2], 1))
}

is_typical <- function(ratio) unlist(by_window(ratio, inside_fences))

typical_mean <- function(values) {
  mean(values[inside_fences(values / max(median(values), SHORTEST_TIME_S))])
}

# From the differences between neighbours, which a misfit of the rough curve does not inflate.
local_noise <- function(ratio) {
  noise <- unlist(by_window(ratio, function(window) sqrt(mean(diff(window)^2) / 2)))
  rep(ifelse(is.na(noise), 0, noise), window_lengths(length(ratio)))
}

# One time for each size, in order. A few values are the means of as many runs; many are samples.
by_size <- function(rows) {
  sizes <- sort(unique(rows$size_bytes))
  place <- match(rows$size_bytes, sizes)
  time_s <- rows$time_s[match(seq_along(sizes), place)]
  is_repeated <- place %in% place[duplicated(place)]
  time_s[sort(unique(place[is_repeated]))] <- vapply(
    split(rows$time_s[is_repeated], place[is_repeated]),
    function(times) if (length(times) < 20) median(times) else typical_mean(times), 1
  )
  data.frame(size_bytes = sizes, time_s)
}
