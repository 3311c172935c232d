# Splits one curve into affine pieces. docs/model.md gives the reasons for each step.

FEWEST_PER_PIECE <- 3
FIRST_CANDIDATES <- 700

# Times the log of the sample count: the BIC of a piece, which has a start and two coefficients.
PIECE_PENALTY <- 3

# However many samples there are, a twentieth of a decade is trusted no better than this. Without
# a floor, a long run would spend pieces on ripples that no simulation can notice.
TOLERANCE <- c(noise_free = 2e-4, noisy = 0.007)
BINS_PER_DECADE <- 20

# A breakpoint that another curve or a threshold has already paid for costs this part.
SHARED_BREAK_DISCOUNT <- 0.6

SLIVER_WIDTH <- 1.05

relative_weights <- function(size_bytes, time_s, level_s) {
  noise <- local_noise(time_s / level_s)
  crowd <- rle(floor(log10(size_bytes + 1) * BINS_PER_DECADE))$lengths
  tolerance <- clamp(noise / 2, TOLERANCE[["noise_free"]], TOLERANCE[["noisy"]])
  1 / (level_s^2 * (noise^2 + rep(crowd, crowd) * tolerance^2))
}

# The index of the first observation at or above each size.
first_at <- function(sizes, from_bytes) findInterval(from_bytes, sizes, left.open = TRUE) + 1L

first_candidates <- function(sizes) {
  distinct <- which(c(TRUE, diff(sizes) > 0))
  if (length(distinct) <= FIRST_CANDIDATES) {
    return(distinct)
  }
  ends <- log(range(sizes) + 1)
  unique(c(1L, first_at(sizes, exp(seq(ends[1], ends[2], length.out = FIRST_CANDIDATES)) - 1)))
}

# More candidates in the two cells around each chosen one.
finer_candidates <- function(sizes, starts, chosen) {
  bounds <- c(starts, length(sizes))
  unlist(lapply(chosen[chosen > 1], function(cell) {
    first_at(sizes, sizes[round(seq(bounds[cell - 1], bounds[cell + 1], length.out = 33))])
  }))
}

is_forbidden <- function(size_bytes, ranges) {
  inside <- lapply(ranges, function(ends) size_bytes >= ends[1] & size_bytes <= ends[2])
  Reduce(`|`, inside, logical(length(size_bytes)))
}

# Whether either end of the gap below each of these observations is free for a break.
may_start <- function(sizes, starts, forbidden) {
  starts == 1 | !is_forbidden(sizes[starts], forbidden) |
    !is_forbidden(sizes[pmax(starts - 1, 1)] + 1, forbidden)
}

# No sample says where in a gap a piece starts. Libraries like powers of two; else take the middle.
place_break <- function(below, above, hints) {
  in_gap <- function(breaks) breaks[breaks > below & breaks <= above]
  powers <- 2^(0:31)
  likely <- in_gap(c(
    hints$shared, powers[powers < above], floor(sqrt(below * above)) + 1, above, below + 1
  ))
  c(in_gap(hints$pinned), likely[!is_forbidden(likely, hints$forbidden)])[1]
}

search_pieces <- function(sizes, time_s, weights, hints) {
  penalty <- PIECE_PENALTY * log(min(length(sizes), 1000))
  inside <- function(breaks) first_at(sizes, breaks[breaks > sizes[1] & breaks <= max(sizes)])
  pinned <- inside(hints$pinned)
  shared <- inside(hints$shared)
  starts <- c(first_candidates(sizes), pinned, shared)
  allowed <- function(starts) {
    starts <- starts[starts <= length(sizes)]
    starts[starts %in% pinned | may_start(sizes, starts, hints$forbidden)]
  }
  repeat {
    starts <- sort(unique(allowed(starts)))
    penalties <- penalty * ifelse(starts %in% shared, SHARED_BREAK_DISCOUNT, 1)
    penalties[starts %in% pinned] <- -1
    found <- .Call(C_segment, sizes, time_s, weights, starts, penalties, FEWEST_PER_PIECE)
    finer <- setdiff(allowed(finer_candidates(sizes, starts, found[, 1])), starts)
    if (!length(finer) || length(starts) > 4 * FIRST_CANDIDATES) break
    starts <- c(starts, finer)
  }
  breaks <- vapply(starts[found[-1, 1]], function(first) {
    place_break(sizes[first - 1], sizes[first], hints)
  }, 1)
  new_curve(c(0, breaks), found[, 2], found[, 3])
}

# A few slow samples that happen to be neighbours can pay for a piece. It is a sliver: narrow,
# nearly empty, above both sides, and at no size that is known to matter.
in_sliver <- function(curve, sizes, hints) {
  piece <- piece_at(curve, sizes)
  from <- curve$from_bytes
  to <- c(from[-1], Inf)
  known <- c(hints$pinned, hints$shared)
  sides_s <- pmax(curve_time(curve, pmax(from - 1, 0)), curve_time(curve, to))
  is_sliver <- to < SLIVER_WIDTH * from & tabulate(piece, nrow(curve)) < 2 * FEWEST_PER_PIECE &
    curve_time(curve, to - 1) > sides_s & !from %in% known & !to %in% known
  is_sliver[piece]
}

# `observed` is sorted by size. `hints$pinned` sizes must start a piece, and `hints$shared` ones
# may do so cheaply. `hints$forbidden` is a list of c(from, to), both included, in which none but
# a pinned piece may start. Returns the curve, which observations it was fitted on, and their
# least-squares weights.
segment_curve <- function(observed, hints = list()) {
  level_s <- running_level(observed$time_s)
  slivers <- logical(nrow(observed))
  # The second pass judges outliers and weights by the first one's pieces. A third drops slivers.
  for (pass in 1:3) {
    kept <- is_typical(observed$time_s / level_s) & !slivers
    sizes <- observed$size_bytes[kept]
    time_s <- observed$time_s[kept]
    weights <- relative_weights(sizes, time_s, level_s[kept])
    curve <- search_pieces(sizes, time_s, weights, hints)
    level_s <- pmax(curve_time(curve, observed$size_bytes), SHORTEST_TIME_S)
    if (pass == 2) slivers <- in_sliver(curve, observed$size_bytes, hints)
    if (pass == 2 && !any(slivers)) break
  }
  curve <- with_own_tail(curve, sizes, time_s, weights, hints)
  tail <- missed_tail(curve, observed, hints)
  if (length(tail)) {
    curve <- with_missed_tail(curve, observed, tail, hints)
    kept[tail] <- TRUE
    level_s <- pmax(curve_time(curve, observed$size_bytes[kept]), SHORTEST_TIME_S)
    weights <- relative_weights(observed$size_bytes[kept], observed$time_s[kept], level_s)
  }
  list(curve = curve, kept = kept, weights = weights)
}
