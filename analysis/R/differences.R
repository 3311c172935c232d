# Whether the levels of two groups of launches differ by more than their noise.
# docs/compare.md gives the reasons.

# Hundreds of overlapping ranges are tried, so the limit is far out.
NOISE_DEVIATIONS <- 4

# No two launches are trusted to agree better than this.
SMALLEST_LAUNCH_NOISE <- 0.005

# A machine's speed can jump between launches: by this many times its wander within them, and by
# this much at most.
SPEED_JUMP_WANDERS <- 20
LARGEST_SPEED_JUMP <- log(1.6)

# Messages that take up to this many times the smallest one's time follow that speed in full.
SPEED_REACH <- 5

WIDEST_BUMP_CELLS <- 9
NEIGHBOUR_CELLS <- c(1, 3)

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

column_medians <- function(values) apply(values, 2, median, na.rm = TRUE)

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

# Also each launch's `speed`, which the smallest messages show; how far it can `jump` by itself;
# the part of it that each probe may `follow`; and the time that a value of 0 stands for.
read_probes <- function(levels, probes) {
  weights <- probe_weights(probes, nrow(levels$cells))
  inside <- pmax(weights, 0)
  fixed_part <- levels$cells$reference_s[1] / levels$cells$reference_s
  is_small <- cumprod(fixed_part > 2 / 3)
  small <- read_sums(levels, cbind(is_small / sum(is_small)))
  follows <- pmin(SPEED_REACH * fixed_part, 1)
  c(read_sums(levels, weights), list(
    speed = as.vector(small$value),
    jump = min(SPEED_JUMP_WANDERS * small$wander, LARGEST_SPEED_JUMP, na.rm = TRUE),
    follow = as.vector(pmax(abs(follows %*% weights), follows %*% inside / 6)),
    reference_s = as.vector(exp(log(levels$cells$reference_s) %*% inside))
  ))
}

# The weighted mean of some launches and its variance; and their `excess` variance, which nothing
# within them explains (DerSimonian and Laird's estimator).
combine_launches <- function(readings, launches) {
  value <- readings$value[launches, , drop = FALSE]
  weight <- ifelse(is.na(value), 0, 1 / readings$variance[launches, , drop = FALSE])
  count <- colSums(!is.na(value))
  total <- colSums(weight)
  mean <- colSums(weight * value, na.rm = TRUE) / total
  misfit <- colSums(weight * (value - rep(mean, each = nrow(value)))^2, na.rm = TRUE)
  excess <- ifelse(count > 1, (misfit - count + 1) / (total - colSums(weight^2) / total), 0)
  list(mean = mean, variance = 1 / total, excess = pmax(excess, 0), count = count)
}

# For each probe: the baseline's time, the `shift` of the `judged` launches, and the largest shift
# that `noise` explains.
shift_between <- function(readings, baseline, judged) {
  before <- combine_launches(readings, baseline)
  after <- combine_launches(readings, judged)
  freedom <- pmax(before$count + after$count - 2, 1)
  excess <- (before$excess * (before$count - 1) + after$excess * (after$count - 1)) / freedom
  # The spread of two or three launches is itself unsure.
  deviations <- clamp(stats::qt(0.98, freedom), NOISE_DEVIATIONS, 1.5 * NOISE_DEVIATIONS)
  scatter <- sqrt(
    NOISE_DEVIATIONS^2 * (before$variance + after$variance) +
      deviations^2 * excess * (1 / before$count + 1 / after$count)
  )
  # The more launches there are, the less is taken on trust.
  speed <- abs(mean(readings$speed[judged]) - mean(readings$speed[baseline]))
  jump <- pmin(speed, readings$jump * pmin(sqrt(2 / freedom), 1), na.rm = TRUE)
  list(
    baseline_s = readings$reference_s * exp(before$mean), shift = after$mean - before$mean,
    noise = scatter + jump * readings$follow
  )
}

is_beyond <- function(shifts, tolerance) {
  (abs(shifts$shift) > pmax(shifts$noise, log1p(tolerance))) %in% TRUE
}

# Whether a probe against neighbours speaks of its own range: a bump must rise from both sides, and
# a step at an end is put down to the side that moved more.
stands_out <- function(probes, cell_count) {
  shift_of <- function(first, last) {
    probes$shift[find_probes(probes, pmax(first, 1), pmin(last, cell_count))]
  }
  own <- shift_of(probes$first, probes$last)
  left <- shift_of(probes$first - probes$reach, probes$first - 1)
  right <- shift_of(probes$last + 1, probes$last + probes$reach)
  is_bump <- pmin((own - left) / probes$shift, (own - right) / probes$shift) > 1 / 2
  is_step <- abs(own) > abs(own - probes$shift)
  (probes$reach == 0 | ifelse(is.na(is_bump), is_step, is_bump)) %in% TRUE
}

# Of the probes that are beyond their limits: the plain ones first, the clearest first, and none
# whose cells an earlier one has explained.
clearest_probes <- function(probes) {
  chosen <- probes[0, ]
  for (i in order(probes$reach > 0, -abs(probes$shift) / probes$noise)) {
    reach <- probes$reach[i] + chosen$reach * (probes$reach[i] > 0)
    overlaps <- probes$first[i] - reach <= chosen$last & probes$last[i] + reach >= chosen$first
    if (!any(overlaps)) chosen <- rbind(chosen, probes[i, ])
  }
  chosen[order(chosen$first), ]
}

# Ranges that touch and moved alike become one, if the whole is beyond its noise too.
join_ranges <- function(found, probes) {
  Reduce(function(joined, i) {
    before <- joined[nrow(joined), ]
    whole <- probes[find_probes(probes, before$first, found$last[i]), ]
    ratio <- found$shift[i] / before$shift
    continues <- found$first[i] == before$last + 1 && found$reach[i] + before$reach == 0 &&
      ratio > 1 / 2 && ratio < 2 && isTRUE(whole$differs)
    if (continues) rbind(joined[-nrow(joined), ], whole) else rbind(joined, found[i, ])
  }, seq_len(nrow(found))[-1], found[1, ])
}

# Every probe, with its shift and noise, and whether it `differs`.
judge_probes <- function(levels, baseline, judged, tolerance) {
  probes <- list_probes(nrow(levels$cells), c(0, NEIGHBOUR_CELLS))
  probes <- cbind(probes, shift_between(read_probes(levels, probes), baseline, judged))
  probes$differs <- is_beyond(probes, tolerance) & stands_out(probes, nrow(levels$cells))
  probes
}

# The few probes that say where the differences lie.
telling_probes <- function(probes) {
  found <- clearest_probes(probes[probes$differs, ])
  if (nrow(found)) join_ranges(found, probes) else found
}

# Some of `probes` in the reader's terms: sizes, times, and ratios less one.
describe_probes <- function(chosen, probes, cells) {
  plain <- probes[find_probes(probes, chosen$first, chosen$last), ]
  data.frame(
    from_bytes = cells$from_bytes[chosen$first], to_bytes = cells$to_bytes[chosen$last],
    baseline_s = plain$baseline_s, time_s = plain$baseline_s * exp(plain$shift),
    against = c("baseline", "neighbours")[1 + (chosen$reach > 0)], change = expm1(chosen$shift),
    noise = abs(expm1(ifelse(chosen$shift < 0, -1, 1) * chosen$noise))
  )
}
