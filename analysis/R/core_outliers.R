# The one rule for which samples are outliers, and the one estimator of a time from the others. Both
# work on ratios to a rough level, in windows of neighbouring sizes, since noise changes with size.

# Below this, a time is rounding: SimGrid's own clock moves by nanoseconds.
SHORTEST_TIME_S <- 1e-9

FEWEST_TO_OUTVOTE <- 3 # one stall
FEWEST_FOR_MEAN <- 12 # to tell a stall from a second mode
FEWEST_PER_WINDOW <- 60

# The ratios at which one time counts as longer than another. Two launches may differ slightly, and
# on a disturbed machine clearly; a marked difference takes a cause.
SLOWDOWNS <- c(slight = 1.1, clear = 1.25, marked = 1.5)

exceeds <- function(value, other, by) value > SLOWDOWNS[[by]] * other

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

# Too few samples show no spread, and the fences then stand at a factor of two.
is_near <- function(value, level) value == level | (value >= level / 2 & value <= 2 * level)

# A mode that holds a tenth of the samples lies inside the fences and counts in the mean, since a
# program meets it all the time. What is both rarer and far away does not, and is a stall if slow.
inside_fences <- function(ratio) {
  if (length(ratio) < FEWEST_FOR_MEAN) {
    return(is_near(ratio, low_median(ratio)))
  }
  levels <- quantile(ratio, c(0.1, 0.5, 0.92), names = FALSE)
  reach <- max(1.5 * (levels[3] - levels[1]), 0.2 * levels[2])
  ratio >= levels[1] - reach & ratio <= min(levels[3] + reach, 30 * max(levels[2], 1))
}

is_typical <- function(ratio) unlist(by_window(ratio, inside_fences))

# In a table with one time for each size, a row's only peers are its neighbours. Less is needed of
# the first row, which is often cold.
is_lone_row <- function(table) {
  time_s <- table$time_s
  last <- length(time_s)
  before <- c(time_s[2], time_s[-last])
  after <- c(time_s[-1], 5 * time_s[last - 1] * table$size_bytes[last] / table$size_bytes[last - 1])
  level_s <- pmin(pmax(time_s, pmin(before, after)), pmax(before, after))
  is_lone <- !is_near(time_s, level_s)
  replace(is_lone, 1, time_s[1] > 1.3 * max(time_s[2:3]) || time_s[1] > 2 * time_s[2])
}

# Of two values the lower one is the level, since a stall only slows.
low_median <- function(values) sort(values)[ceiling(length(values) / 2)]

without_outliers <- function(values) {
  values <- values[!is.na(values)]
  floored <- pmax(values, SHORTEST_TIME_S)
  values[inside_fences(floored / low_median(floored))]
}

# The mean without the outliers, since simulated times add up. Of few values the median stands in.
typical_mean <- function(values) {
  kept <- without_outliers(values)
  if (length(values) < FEWEST_FOR_MEAN) median(kept) else mean(kept)
}

# The 95% interval of a time whose standard error is the part `scatter` of it. A lone sample is
# taken to scatter slightly.
time_interval <- function(measured_s, scatter, samples) {
  scatter <- ifelse(samples > 1, scatter, SLOWDOWNS[["slight"]] - 1)
  reach <- exp(scatter * stats::qt(0.975, pmax(samples - 1, 2)))
  data.frame(samples, measured_s, scatter, low_s = measured_s / reach, high_s = measured_s * reach)
}

# A row for each vector of `times`: its typical mean, and how well that is known. The scatter of a
# median counts the outliers too, since so few samples may have outvoted the wrong ones.
typical_times <- function(times) {
  bind_rows(lapply(unname(times), function(times) {
    times <- pmax(times, SHORTEST_TIME_S)
    is_median <- length(times) < FEWEST_FOR_MEAN
    kept <- if (is_median) times else without_outliers(times)
    spread <- if (is_median) sqrt(pi / 2) * stats::mad(log(kept)) else stats::sd(kept) / mean(kept)
    time_interval(typical_mean(times), spread / sqrt(length(kept)), length(kept))
  }))
}

# From the differences between neighbours, which a misfit of the rough curve does not inflate.
local_noise <- function(ratio) {
  noise <- unlist(by_window(ratio, function(window) sqrt(mean(diff(window)^2) / 2)))
  rep(ifelse(is.na(noise), 0, noise), window_lengths(length(ratio)))
}

# One time for each size, in order.
by_size <- function(rows) {
  sizes <- sort(unique(rows$size_bytes))
  place <- match(rows$size_bytes, sizes)
  time_s <- rows$time_s[match(seq_along(sizes), place)]
  is_repeated <- place %in% place[duplicated(place)]
  time_s[sort(unique(place[is_repeated]))] <- vapply(
    split(rows$time_s[is_repeated], place[is_repeated]), typical_mean, 1
  )
  data.frame(size_bytes = sizes, time_s)
}
