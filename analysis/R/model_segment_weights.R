# How much each observation counts in the search for pieces: its relative error, over its noise.

# However many samples there are, a twentieth of a decade is trusted no better than this. Without
# a floor, a long run would spend pieces on ripples that no simulation can notice.
TOLERANCE <- c(noise_free = 2e-4, noisy = 0.007)
BINS_PER_DECADE <- 20

# The last window of noise can span decades, and its few large messages are often far calmer than
# its many medium ones. With one noise for all, the medium ones would set the wire's rate. Noise
# may therefore fade or drop there, at these penalties (as -2 log likelihood).
CALM_PENALTY <- c(fading = 10, drop = 15)
FADING_SAMPLES <- 180
FADING_POWERS <- seq(0, 1, by = 0.25)
FEWEST_CALM_DIFFERENCES <- 3

# Whether most of the sizes crowd into the lowest third of their span.
is_thinned <- function(sizes) {
  scale <- log(sizes + 1)
  median(scale) < scale[1] + diff(range(scale)) / 3
}

faded_variance <- function(ratio, level_s, power) {
  shape <- (level_s / level_s[1])^(-2 * power)
  shape * mean(diff(ratio)^2 / (shape[-1] + shape[-length(shape)]))
}

# Relative noise fades as the time to the power 0 where all of a message is slowed alike, and 1
# where a stall costs the same at any size.
fading_power <- function(ratio, level_s, penalty) {
  costs <- vapply(FADING_POWERS, function(power) {
    variance <- faded_variance(ratio, level_s, power)
    sum(log(variance[-1] + variance[-length(variance)])) + penalty * (power > 0)
  }, 1)
  FADING_POWERS[which.min(costs)]
}

# How many of the last `ratio` lie above a drop of the noise, as where a second mode ends; else 0.
calm_count <- function(ratio) {
  squares <- rev(diff(log(pmax(ratio, 1e-6)))^2) + 1e-12
  count <- length(squares)
  calm <- seq(FEWEST_CALM_DIFFERENCES, count - FEWEST_CALM_DIFFERENCES)
  above <- cumsum(squares)[calm] / calm
  below <- (sum(squares) - calm * above) / (count - calm)
  gain <- count * log(mean(squares)) - calm * log(above) - (count - calm) * log(below)
  gain[above >= below] <- 0
  if (max(gain) > CALM_PENALTY[["drop"]]) calm[which.max(gain)] + 1 else 0
}

calmed_noise <- function(sizes, ratio, level_s) {
  noise <- local_noise(ratio)
  last <- function(count) utils::tail(seq_along(sizes), count)
  window <- last(utils::tail(window_lengths(length(sizes)), 1))
  largest <- last(FADING_SAMPLES)
  if (is_thinned(sizes[largest])) {
    power <- fading_power(ratio[largest], level_s[largest], CALM_PENALTY[["fading"]])
    noise[window] <- sqrt(faded_variance(ratio[window], level_s[window], power))
  }
  calm <- last(calm_count(ratio[last(FEWEST_PER_WINDOW)]))
  if (length(calm)) {
    power <- fading_power(ratio[calm], level_s[calm], penalty = 0)
    noise[calm] <- pmin(noise[calm], sqrt(faded_variance(ratio[calm], level_s[calm], power)))
  }
  noise
}

relative_weights <- function(sizes, time_s, level_s, may_calm) {
  ratio <- time_s / level_s
  has_room <- length(sizes) > 2 * FEWEST_CALM_DIFFERENCES
  noise <- if (may_calm && has_room) calmed_noise(sizes, ratio, level_s) else local_noise(ratio)
  crowd <- rle(floor(log10(sizes + 1) * BINS_PER_DECADE))$lengths
  tolerance <- clamp(noise / 2, TOLERANCE[["noise_free"]], TOLERANCE[["noisy"]])
  1 / (level_s^2 * (noise^2 + rep(crowd, crowd) * tolerance^2))
}
