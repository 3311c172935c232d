# Where each breakpoint may lie. Its likelihood is constant between two neighbouring sampled sizes;
# with a prior that is flat on the log scale, that gives a distribution, whose quantiles are the
# interval. docs/methods/model.md gives the reasons.

BREAKPOINT_LEVELS <- c(0.9, 0.95, 0.99)

# The noise at a breakpoint is that of this many observations on each side.
NEAREST_OBSERVATIONS <- 300

# The sides are taken as equally noisy, unless one is this much noisier.
DISTINCT_NOISE_RATIO <- 1.5

# Before any sample, a jump is expected to be about this large on the log scale.
USUAL_JUMP <- 0.3

# Follow-ups move a breakpoint past at most this part of the smaller piece's observations.
LARGEST_MOVE <- 0.1

# Follow-ups may find a step that differs from the pieces' by about this part.
STEP_DOUBT <- 0.5

line_time <- function(line, size_bytes) {
  pmax(line$intercept_s + line$slope_s_per_byte * size_bytes, SHORTEST_TIME_S)
}

log_ratio <- function(time_s, level_s) log(pmax(time_s / level_s, 0.01))

# The standard deviation of `residuals` (in the order of sizes), inflated where neighbours err
# together, as they do when the true curve bends inside a piece; and the range of the typical ones.
side_noise <- function(residuals) {
  if (length(residuals) == 0) {
    return(c(sd = NA, low = 0, high = 0))
  }
  typical <- residuals[inside_fences(exp(residuals))]
  variance <- mean(typical^2) * length(typical) / max(length(typical) - 2, 1)
  batches <- length(typical) %/% 10
  if (batches >= 5) {
    means <- colMeans(matrix(typical[seq_len(10 * batches)], 10))
    variance <- max(variance, 10 * mean(means^2) / (1 + 2 * sqrt(2 / batches)))
  }
  sd <- max(sqrt(variance), 1e-6)
  c(sd = sd, low = min(typical, -3 * sd) - sd, high = max(typical, 3 * sd) + sd)
}

# `residuals` has a column for each side's line. Returns the noise, with a column for each side.
breakpoint_noise <- function(residuals, below) {
  count <- nrow(residuals)
  left <- seq.int(to = below, length.out = min(below, NEAREST_OBSERVATIONS))
  right <- seq.int(below + 1, length.out = min(count - below, NEAREST_OBSERVATIONS))
  noise <- cbind(side_noise(residuals[left, 1]), side_noise(residuals[right, 2]))
  counts <- c(length(left), length(right))
  is_distinct <- min(counts) >= 20 &&
    max(noise["sd", ]) > DISTINCT_NOISE_RATIO * min(noise["sd", ])
  if (!is_distinct) {
    noise["sd", ] <- sqrt(stats::weighted.mean(noise["sd", ]^2, counts))
    noise["low", ] <- min(noise["low", ])
    noise["high", ] <- max(noise["high", ])
  }
  noise
}

side_residuals <- function(samples, lines) {
  cbind(
    log_ratio(samples$time_s, line_time(lines[1, ], samples$size_bytes)),
    log_ratio(samples$time_s, line_time(lines[2, ], samples$size_bytes))
  )
}

# An outlier is one for both lines: judged by its own side alone, it would confirm the breakpoint.
fits_a_side <- function(residuals, noise) {
  fits <- function(side) {
    residuals[, side] >= noise["low", side] & residuals[, side] <= noise["high", side]
  }
  fits(1) | fits(2)
}

running_sum <- function(values, counts) c(0, cumsum(values))[counts + 1]

# Corrects a line to fit the first `counts` residuals. Returns the sum of squares that is left, and
# the new line's log time at `at_bytes` with its variance for noise of 1.
refit_line <- function(line, sizes, residuals, counts, at_bytes) {
  total <- function(values) running_sum(values, counts)
  first <- 1 / line_time(line, sizes)
  second <- (sizes - at_bytes[1]) * first
  weight <- total(first^2)
  centre <- total(first * second) / weight
  level <- total(first * residuals) / weight
  spread <- total(second^2) - weight * centre^2
  spread[spread <= 1e-10 * weight * centre^2] <- Inf
  slope <- (total(second * residuals) - weight * centre * level) / spread
  offset <- at_bytes - at_bytes[1] - centre
  time_s <- line_time(line, at_bytes)
  list(
    squares = total(residuals^2) - weight * level^2 - ifelse(slope == 0, 0, spread * slope^2),
    log_time = log(time_s) + (level + slope * offset) / time_s,
    variance = (1 / weight + offset^2 / spread) / time_s^2
  )
}

# For each gap between `edges`: how well two lines explain the observations, if the second starts
# there. They are as likely to meet there as to jump, and meeting says much more about the place.
split_likelihood <- function(sizes, residuals, lines, noise, edges) {
  below <- first_at(sizes, edges[-1]) - 1
  above <- length(sizes) - below
  middles <- edges[-1] - diff(edges) / 2
  left <- refit_line(lines[1, ], sizes, residuals[, 1], below, middles)
  right <- refit_line(lines[2, ], rev(sizes), rev(residuals[, 2]), above, middles)
  sd <- noise["sd", ]
  across_gap <- diff(log(line_time(lines[2, ], edges) / line_time(lines[1, ], edges)))
  jump_error <- sqrt(left$variance * sd[1]^2 + right$variance * sd[2]^2 + across_gap^2 / 4)
  meeting_odds <- stats::dnorm(right$log_time - left$log_time, sd = jump_error) /
    stats::dnorm(0, sd = USUAL_JUMP)
  log1p(meeting_odds) - left$squares / (2 * sd[1]^2) - right$squares / (2 * sd[2]^2) -
    below * log(sd[1]) - above * log(sd[2])
}

# The same for follow-ups. Each round has a level of its own, so a change of the machine's speed
# says nothing, and the step's height is integrated out.
step_likelihood <- function(focus, lines, noise, candidates) {
  residuals <- side_residuals(focus, lines)
  step <- residuals[, 1] - residuals[, 2]
  is_above <- focus$size_bytes >= lines$from_bytes[2]
  square <- moment <- variances <- counts <- 0
  for (rows in split(seq_len(nrow(focus)), focus$round)) {
    level <- median(residuals[rows, 1] - step[rows] * is_above[rows])
    # Either side may hold most of a round, which moves its median by the step.
    slack <- noise + outer(c(0, -1, 1), rep(max(abs(step[rows])), 2))
    rows <- rows[fits_a_side(residuals[rows, , drop = FALSE] - level, slack)]
    if (length(rows) < 2) next
    centred <- residuals[rows, 1] - mean(residuals[rows, 1])
    above <- length(rows) + 1 - first_at(focus$size_bytes[rows], candidates)
    total <- function(values) running_sum(rev(values), above)
    square <- square + total(step[rows]^2) - total(step[rows])^2 / length(rows)
    moment <- moment + total(step[rows] * centred)
    variances <- variances + sum(centred^2)
    counts <- counts + length(rows) - 1
  }
  # What the best step leaves unexplained, weighed against the noise of the random samples.
  left <- variances - max(ifelse(square > 1e-12, moment^2 / square, 0))
  variance <- (max(left, 0) + 10 * mean(noise["sd", ]^2)) / (counts + 10)
  weight <- pmax(square, 0) / variance + 1 / STEP_DOUBT^2
  (moment / variance + 1 / STEP_DOUBT^2)^2 / (2 * weight) - log(weight) / 2
}

# Sampled sizes: all of those near the breakpoint, and ever fewer further away.
gap_edges <- function(sizes, at_bytes, more) {
  fewest <- min(FEWEST_PER_PIECE, length(sizes) %/% 2)
  ends <- c(fewest, length(sizes) + 1 - fewest)
  reach <- unique(c(0:300, round(300 * 1.01^(1:1200))))
  rows <- clamp(first_at(sizes, at_bytes) + c(-reach, reach), ends[1], ends[2])
  edges <- c(sizes[rows], more[more > sizes[ends[1]] & more < sizes[ends[2]]])
  sort(unique(edges))
}

# A piece that starts in gap i starts above edges[i], and at edges[i + 1] at the latest.
gap_quantiles <- function(edges, likelihood, probabilities) {
  scale <- log(edges + 1)
  mass <- exp(likelihood - max(likelihood)) * diff(scale)
  reached <- c(0, cumsum(mass)) / sum(mass)
  gap <- findInterval(probabilities, reached, left.open = TRUE)
  part <- (probabilities - reached[gap]) / (reached[gap + 1] - reached[gap])
  size <- ceiling(exp(scale[gap] + part * diff(scale)[gap]) - 1)
  clamp(size, edges[gap] + 1, edges[gap + 1])
}

# The sizes below which the second of two `lines` starts with these probabilities. `observed` holds
# both pieces, and `focus` the follow-ups among them.
breakpoint_quantiles <- function(observed, focus, lines, probabilities) {
  at_bytes <- lines$from_bytes[2]
  residuals <- side_residuals(observed, lines)
  noise <- breakpoint_noise(residuals, first_at(observed$size_bytes, at_bytes) - 1)
  usable <- fits_a_side(residuals, noise)
  sizes <- observed$size_bytes[usable]
  edges <- if (length(sizes) > 1) gap_edges(sizes, at_bytes, focus$size_bytes)
  if (length(edges) < 2) {
    return(rep(at_bytes, length(probabilities)))
  }
  likelihood <- split_likelihood(sizes, residuals[usable, , drop = FALSE], lines, noise, edges)
  if (NROW(focus)) likelihood <- likelihood + step_likelihood(focus, lines, noise, edges[-1])
  gap_quantiles(edges, likelihood, probabilities)
}

# Where the follow-ups put a breakpoint: the median, unless a narrow interval holds a size that a
# library would choose.
settle_breakpoint <- function(low, middle, high, hints) {
  likely <- if (high < 1.1 * low) c(hints$shared, 2^(0:31))
  likely <- c(likely[likely >= low & likely <= high], middle)
  likely[!is_forbidden(likely, hints$forbidden)][1]
}

# The lines are not fitted again, so neither may be stretched over many of the other's sizes.
is_small_move <- function(sizes, from_bytes, to_bytes) {
  below <- first_at(sizes, c(from_bytes, to_bytes)) - 1
  isTRUE(abs(diff(below)) <= LARGEST_MOVE * min(below[1], length(sizes) - below[1]))
}

# The rows of `samples`, which are sorted, in the two pieces that meet where `piece` starts.
rows_around <- function(samples, curve, piece) {
  span <- list(from_bytes = c(curve$from_bytes, Inf)[piece + c(-1, 1)])
  list2DF(lapply(samples, `[`, piece_rows(span, samples$size_bytes)[[1]]))
}

# A row for each of BREAKPOINT_LEVELS. `from_bytes` is where the follow-ups put the breakpoint.
locate_breakpoint <- function(observed, focus, lines, hints) {
  tails <- (1 - BREAKPOINT_LEVELS) / 2
  at_bytes <- low <- high <- lines$from_bytes[2]
  if (!at_bytes %in% hints$pinned) {
    found <- breakpoint_quantiles(observed, focus, lines, c(0.5, tails, 1 - tails))
    low <- found[1 + seq_along(tails)]
    high <- found[1 + length(tails) + seq_along(tails)]
    if (any(focus$size_bytes >= min(low) - 1 & focus$size_bytes <= max(high))) {
      settled <- settle_breakpoint(low[2], found[1], high[2], hints)
      if (is_small_move(observed$size_bytes, at_bytes, settled)) at_bytes <- settled
    }
  }
  list(
    from_bytes = at_bytes, level = BREAKPOINT_LEVELS, low_bytes = pmin(low, at_bytes),
    high_bytes = pmax(high, at_bytes)
  )
}

# Returns the curve, with the breakpoints moved to where `focus` puts them, and their intervals.
locate_breakpoints <- function(observed, focus, curve, hints) {
  intervals <- list(data.frame(
    from_bytes = numeric(), level = numeric(), low_bytes = numeric(), high_bytes = numeric()
  ))
  for (piece in seq_len(nrow(curve))[-1]) {
    intervals[[piece]] <- locate_breakpoint(
      rows_around(observed[c("size_bytes", "time_s")], curve, piece),
      if (NROW(focus)) rows_around(focus, curve, piece), curve[piece - 1:0, ], hints
    )
    curve$from_bytes[piece] <- intervals[[piece]]$from_bytes
  }
  list(curve = curve, intervals = bind_rows(intervals))
}
