# Whether the levels of two groups of launches differ by more than their noise.
# docs/methods/comparing.md gives the reasons.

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
  # A narrow probe is too noisy to show the spread that its surroundings have on both sides.
  around <- pmin(excess[readings$leftwards], excess[readings$rightwards], na.rm = TRUE)
  excess <- pmax(excess, around, na.rm = TRUE)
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
    noise = readings$margin * (scatter + jump * readings$follow)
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

# A plain probe takes in the `free` cells beside it that moved alike, while the whole still differs.
widen_probe <- function(probe, probes, free) {
  for (cell in intersect(c(probe$first - 1, probe$last + 1), free)) {
    ratio <- probes$shift[find_probes(probes, cell, cell)] / probe$shift
    whole <- probes[find_probes(probes, min(probe$first, cell), max(probe$last, cell)), ]
    if (isTRUE(ratio > 1 / 2 && ratio < 2 && whole$differs)) {
      return(widen_probe(whole, probes, free))
    }
  }
  probe
}

# The few probes that say where the differences lie: plain ones first, the clearest first, and none
# that sees a cell which an earlier one has explained.
telling_probes <- function(probes) {
  found <- which(probes$differs)
  found <- found[order(probes$reach[found] > 0, -abs(probes$shift / probes$noise)[found])]
  chosen <- probes[0, ]
  explained <- integer()
  for (i in found) {
    margin <- (probes$reach[i] > 0) * (max(NEIGHBOUR_CELLS) + 1)
    if (!any(explained >= probes$first[i] - margin & explained <= probes$last[i] + margin)) {
      free <- if (probes$reach[i] == 0) setdiff(probes$first, explained)
      probe <- widen_probe(probes[i, ], probes, free)
      chosen <- rbind(chosen, probe)
      explained <- c(explained, probe$first:probe$last)
    }
  }
  chosen[order(chosen$first), ]
}

# Every probe, with its shift and noise, and whether it `differs`.
judge_probes <- function(levels, baseline, judged, tolerance) {
  probes <- list_probes(nrow(levels$cells), c(0, NEIGHBOUR_CELLS))
  probes <- cbind(probes, shift_between(read_probes(levels, probes), baseline, judged))
  probes$differs <- is_beyond(probes, tolerance) & stands_out(probes, nrow(levels$cells))
  probes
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
