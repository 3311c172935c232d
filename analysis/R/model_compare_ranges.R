# What the levels of some launches say of each range of sizes, and how surely.
# docs/methods/comparing.md gives the reasons.

# No two launches are trusted to agree better than this.
SMALLEST_LAUNCH_NOISE <- 0.005

# A machine's speed can jump between launches: by this many times its wander within them, and by
# this much at most.
SPEED_JUMP_WANDERS <- 20
LARGEST_SPEED_JUMP <- log(1.6)

# Messages that take up to this many times the smallest one's time follow that speed in full.
SPEED_REACH <- 5

# How much of a transfer is done when a late receive starts varies between launches, unseen within.
LATE_RECEIVE_MARGIN <- 1.5

WIDEST_BUMP_CELLS <- 9
NEIGHBOUR_CELLS <- c(1, 3)

# Hundreds of overlapping ranges are tried, so the limit is far out.
NOISE_DEVIATIONS <- 4

# A probe is a weighted sum of levels: the mean of the cells from `first` to `last`, less the mean
# of `reach` cells on each side. Launch noise moves neighbours together, and cancels in the latter.
list_probes <- function(cell_count, reaches = 0) {
  probes <- expand.grid(first = seq_len(cell_count), last = seq_len(cell_count), reach = reaches)
  width <- probes$last - probes$first + 1
  probes[width >= 1 & (probes$reach == 0 | width <= min(WIDEST_BUMP_CELLS, cell_count - 1)), ]
}

# The plain probe of each range of cells, or NA.
find_probes <- function(probes, first, last) {
  match(sprintf("%g %g 0", first, last), paste(probes$first, probes$last, probes$reach))
}

# For each plain probe, the one that goes a decade further in a `direction`, -1 or 1. At the end of
# the sizes, the one that goes a cell further inwards.
widened_probes <- function(probes, direction) {
  cell_count <- max(probes$last)
  is_at_end <- if (direction < 0) probes$first == 1 else probes$last == cell_count
  step <- ifelse(is_at_end, -direction, 3 * direction)
  first <- clamp(probes$first + step, 1, probes$first)
  last <- clamp(probes$last + step, probes$last, cell_count)
  replace(find_probes(probes, first, last), probes$reach > 0, NA)
}

decade_probes <- function(cells) {
  decade <- floor(log10(cells$from_bytes) + 1e-9)
  first <- which(!duplicated(decade))
  data.frame(first, last = c(first[-1] - 1, length(decade)), reach = 0)
}

# A matrix with a row for each cell and a column for each probe.
probe_weights <- function(probes, cell_count) {
  cell <- seq_len(cell_count)
  matrix(nrow = cell_count, mapply(function(first, last, reach) {
    inside <- cell >= first & cell <= last
    beside <- !inside & cell >= first - reach & cell <= last + reach
    inside / sum(inside) - beside / max(sum(beside), 1)
  }, probes$first, probes$last, probes$reach))
}

# NA where a probe touches a cell that the launch did not measure.
weigh <- function(values, weights) {
  sums <- replace(values, is.na(values), 0) %*% weights
  replace(sums, is.na(values) %*% (weights != 0) > 0, NA)
}

# Of the values that are not NA. One sort serves all columns, of which there are hundreds.
column_medians <- function(values) {
  sorted <- matrix(values[order(col(values), values)], nrow(values))
  middle <- (pmax(colSums(!is.na(values)), 1) + 1) / 2
  columns <- seq_len(ncol(values))
  (sorted[cbind(floor(middle), columns)] + sorted[cbind(ceiling(middle), columns)]) / 2
}

# A few samples can agree by luck: they get the usual scatter of their cell at least, and
# Student's allowance for how little is known of it.
cautious_variance <- function(levels) {
  by_cell <- function(values) rep(values, each = nrow(levels$count))
  usual <- by_cell(column_medians(levels$variance * levels$count)) / levels$count
  freedom <- pmax(colSums(pmax(levels$count * (1 - 2 * LEVEL_TRIM) - 1, 0)), 2)
  allowance <- stats::qt(stats::pnorm(NOISE_DEVIATIONS), freedom) / NOISE_DEVIATIONS
  pmax(levels$variance, usual) * by_cell(allowance^2)
}

# Each launch's `value` of each weighted sum, and the `variance` to expect of it. What `wander`s
# between the blocks of a launch is taken to move as much between launches.
read_sums <- function(levels, weights) {
  independent <- weigh(levels$variance, weights^2)
  by_block <- do.call(rbind, lapply(levels$blocks, function(blocks) {
    colSums((blocks %*% weights)^2) * LAUNCH_BLOCKS / (LAUNCH_BLOCKS - 1)
  }))
  by_luck <- 1 + sqrt(2 / (LAUNCH_BLOCKS - 1))
  wander <- sqrt(LAUNCH_BLOCKS * pmax(column_medians(by_block - independent * by_luck), 0))
  own <- pmax(weigh(cautious_variance(levels), weights^2), by_block)
  list(
    value = weigh(levels$level, weights), wander = wander,
    variance = own + rep(wander^2, each = nrow(own)) + SMALLEST_LAUNCH_NOISE^2
  )
}

# Also a `margin` on the noise; each launch's `speed`, shown by the mice; how far it can `jump`;
# the part of it that each probe may `follow`; the time that a value of 0 stands for; and the plain
# probes that go further `leftwards` and `rightwards`.
read_probes <- function(levels, probes) {
  weights <- probe_weights(probes, nrow(levels$cells))
  inside <- pmax(weights, 0)
  fixed_part <- levels$cells$reference_s[1] / levels$cells$reference_s
  is_small <- cumprod(fixed_part > 2 / 3)
  small <- read_sums(levels, cbind(is_small / sum(is_small)))
  follows <- pmin(SPEED_REACH * fixed_part, 1)
  # Beyond the mice, the speed changes a curve's shape too: most where a call races its transfer.
  bends <- follows * ifelse(is_small, 1 / 8, if (levels$operation == "pingpong") 1 / 3 else 1)
  c(read_sums(levels, weights), list(
    margin = if (levels$operation == "recv") LATE_RECEIVE_MARGIN else 1,
    speed = as.vector(small$value),
    jump = min(SPEED_JUMP_WANDERS * small$wander, LARGEST_SPEED_JUMP, na.rm = TRUE),
    follow = as.vector(pmax(abs(follows %*% weights), bends %*% inside)),
    reference_s = as.vector(exp(log(levels$cells$reference_s) %*% inside)),
    leftwards = widened_probes(probes, -1), rightwards = widened_probes(probes, 1)
  ))
}
