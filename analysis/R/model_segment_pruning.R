# Keeps a breakpoint only if samples that its lines were not fitted on need it. The search takes its
# observations for independent and their noise for known; this test takes neither on trust.

# What the test reads. Follow-ups have a `round`, and other tools' samples may lack a `start_s`.
TESTED_COLUMNS <- c("size_bytes", "time_s", "start_s", "round")

# By this many standard errors, two lines must predict the left-out samples better than one.
LEAST_GAIN <- 1.45

# Few samples prove little, and to lose a marked change costs more than to keep a false one. So the
# gain of a breakpoint that changes several samples' times markedly counts this many times.
MARKED_CREDIT <- 3

# Frequent stalls would drown any step, so a sample is at most this many times its neighbours.
SLOWEST_TESTED <- 3

# These show any step that matters, and bound the cost.
MOST_TESTED_PER_PIECE <- 5000

fitted_times <- function(curve, samples) {
  pmax(curve_time(curve, samples$size_bytes), SHORTEST_TIME_S)
}

# The best curve for `samples` whose pieces start at `from_bytes`. A last piece may start below 0 s,
# down to its root.
fit_lines <- function(samples, from_bytes, root_bytes) {
  starts <- first_at(samples$size_bytes, from_bytes)
  has_samples <- diff(c(starts, length(samples$size_bytes) + 1)) > 0
  starts <- starts[has_samples]
  found <- best_partition(
    samples$size_bytes, samples$time_s, samples$weights, starts, rep(-1, length(starts)), starts,
    rep(root_bytes, length(starts))
  )
  list(
    from_bytes = c(0, from_bytes[has_samples][-1]), intercept_s = found[, 2],
    slope_s_per_byte = found[, 3]
  )
}

# The machine drifts, and follow-ups crowd a few sizes at one time. So each of the samples' `groups`
# gets the level that suits these pieces best, and shows only their shape.
levelled_times <- function(samples, from_bytes, root_bytes, groups) {
  is_in <- function(values, kinds) outer(values, kinds, \(a, b) !is.na(a) & a == b)
  sizes <- samples$size_bytes
  pieces <- is_in(findInterval(sizes, from_bytes), seq_along(from_bytes))
  levels <- is_in(groups, unique(groups[!is.na(groups)])) *
    curve_time(fit_lines(samples, from_bytes, root_bytes), sizes)
  shifts <- stats::lm.wfit(cbind(pieces, pieces * sizes, levels), samples$time_s, samples$weights)
  shifts <- shifts$coefficients[-seq_len(2 * length(from_bytes))]
  samples$time_s - as.vector(levels %*% replace(shifts, is.na(shifts), 0))
}

# Each sample's weighted error, from the lines of the other periods.
left_out_errors <- function(samples, from_bytes, root_bytes, periods) {
  groups <- data.table::fcoalesce(-as.numeric(samples$round %||% NA) + 0 * periods, periods + 0)
  is_small <- stats::ave(groups, groups, FUN = length) < FEWEST_FOR_MEAN
  samples$time_s <- levelled_times(samples, from_bytes, root_bytes, replace(groups, is_small, NA))
  errors_s <- samples$time_s
  for (rows in split(seq_along(periods), periods)) {
    others <- lapply(samples[c("size_bytes", "time_s", "weights")], `[`, -rows)
    lines <- fit_lines(others, from_bytes, root_bytes)
    errors_s[rows] <- errors_s[rows] - curve_time(lines, samples$size_bytes[rows])
  }
  errors_s * sqrt(samples$weights)
}

# The samples of two neighbouring pieces. A rare mode lies inside the fences of some windows and
# outside those of others, which looks like steps. So here one pair of fences holds for all, samples
# beyond them are moved onto them, and a piece has one noise.
tested_samples <- function(samples, curve, pieces) {
  pieces <- lapply(pieces, function(rows) {
    rows[unique(round(seq(1, length(rows), length.out = min(length(rows), MOST_TESTED_PER_PIECE))))]
  })
  samples <- lapply(samples, `[`, unlist(pieces))
  level_s <- fitted_times(curve, samples)
  ratio <- pmin(samples$time_s, SLOWEST_TESTED * running_level(samples$time_s)) / level_s
  fences <- range(1, ratio[inside_fences(ratio)])
  ratio <- clamp(ratio, fences[1], fences[2])
  squares <- (ratio - 1)^2 + TOLERANCE[["noise_free"]]^2
  variance <- stats::ave(squares, rep(1:2, lengths(pieces)), FUN = function(own) {
    (sum(own) + mean(squares)) / (length(own) + 1)
  })
  samples$time_s <- ratio * level_s
  samples$weights <- 1 / (variance * level_s^2)
  samples
}

# Where the last piece of a curve may reach 0 s, if it starts at `from_bytes`.
root_of <- function(sizes, from_bytes, hints) {
  rules_of(hints)$most_free_part * c(0, sizes)[first_at(sizes, from_bytes)]
}

fit_pieces <- function(samples, from_bytes, hints) {
  root_bytes <- root_of(samples$size_bytes, max(from_bytes), hints)
  do.call(new_curve, fit_lines(samples, from_bytes, root_bytes))
}

# What the start of `piece` gains, in standard errors. These come from the samples themselves: each
# on its own, or each period as one, whichever scatter more.
breakpoint_gain <- function(samples, curve, piece, hints) {
  from_bytes <- curve$from_bytes
  is_last <- piece == length(from_bytes)
  roots <- is_last * root_of(samples$size_bytes, from_bytes[piece - 1:0], hints)
  own <- piece_rows(curve, samples$size_bytes)[piece - 1:0]
  if (min(lengths(own)) == 0) {
    return(-Inf)
  }
  samples <- tested_samples(samples, curve, own)
  periods <- time_blocks(samples$start_s %||% (0 * samples$time_s))
  if (all(periods == periods[1])) periods <- time_blocks(0 * periods)
  apart <- left_out_errors(samples, from_bytes[piece - 1:0], roots[2], periods)
  joined <- left_out_errors(samples, from_bytes[piece - 1], roots[1], periods)
  luck <- 2 * apart * (joined - apart)
  gain <- sum(joined^2 - apart^2) / sqrt(max(sum(luck^2), sum(rowsum(luck, periods)^2), 1e-300))
  change <- fitted_times(fit_lines(samples, from_bytes[piece - 1], roots[1]), samples) /
    fitted_times(curve, samples)
  is_marked <- sum(exceeds(pmax(change, 1 / change), 1, "marked")) > FEWEST_PER_PIECE
  if (is_marked) MARKED_CREDIT * gain else gain
}

# `curve` without its needless breakpoints, which go one by one, the weakest first. It was `fitted`
# on some of the `observed` samples, with their `weights`.
needed_pieces <- function(curve, observed, fitted, hints) {
  need <- function(piece) {
    at_bytes <- curve$from_bytes[piece]
    if (piece == 1 || at_bytes %in% hints$pinned) {
      return(Inf)
    }
    discount <- if (at_bytes %in% hints$shared) SHARED_BREAK_DISCOUNT else 1
    breakpoint_gain(observed, curve, piece, hints) / (LEAST_GAIN * discount)
  }
  needs <- vapply(seq_len(nrow(curve)), need, 1)
  while (min(needs) < 1) {
    weakest <- which.min(needs)
    curve <- fit_pieces(fitted, curve$from_bytes[-weakest], hints)
    needs <- needs[-weakest]
    beside <- intersect(weakest - 1:0, seq_along(needs))
    needs[beside] <- vapply(beside, need, 1)
  }
  curve
}
