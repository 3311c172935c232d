# The search for the affine pieces that fit weighted samples best.

FEWEST_PER_PIECE <- 3
FIRST_CANDIDATES <- 700

# Times the log of the sample count: the BIC of a piece, which has a start and two coefficients.
PIECE_PENALTY <- 3

# A breakpoint that another curve or a threshold has already paid for costs this part.
SHARED_BREAK_DISCOUNT <- 0.6

# The least part of the sizes' log scale that a piece covers. That is 5% of its size over seven
# decades, so that a few slow neighbours buy none.
NARROWEST_PIECE <- 0.003

# The last piece of a one-way curve is the wire, and gives the rate of all larger sizes. It must be
# wide enough for that. A token bucket or a cache may let a part of the bytes through for free, so
# its line may start below 0 s. The time of a call has no such piece, and may step anywhere.
ONE_WAY_RULES <- list(most_free_part = 0.5, narrowest_last = 0.06)
CALL_RULES <- list(most_free_part = 0, narrowest_last = 0)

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

# A row for each piece: its first cell, its intercept and its slope. src/segment.h has the rest.
best_partition <- function(x, y, weights, starts, penalties, shortest_ends, roots = 0 * starts) {
  .Call(C_segment, x, y, weights, starts, penalties, as.integer(shortest_ends), roots)
}

# The ratio of two sizes that lie a `part` of the log scale apart.
span_of <- function(sizes, part) ((max(sizes) + 1) / (sizes[1] + 1))^part

# The first observation that can end a piece, for each of its `starts`.
shortest_ends <- function(sizes, starts) {
  next_bytes <- (sizes[starts] + 1) * span_of(sizes, NARROWEST_PIECE) - 1
  pmax(starts + FEWEST_PER_PIECE, first_at(sizes, next_bytes)) - 1
}

rules_of <- function(hints) if (isTRUE(hints$is_call)) CALL_RULES else ONE_WAY_RULES

search_pieces <- function(sizes, time_s, weights, hints) {
  penalty <- PIECE_PENALTY * log(min(length(sizes), 1000))
  inside <- function(breaks) first_at(sizes, breaks[breaks > sizes[1] & breaks <= max(sizes)])
  pinned <- inside(hints$pinned)
  shared <- inside(hints$shared)
  starts <- c(first_candidates(sizes), pinned, shared)
  rules <- rules_of(hints)
  latest <- first_at(sizes, (max(sizes) + 1) / span_of(sizes, rules$narrowest_last) - 1)
  allowed <- function(starts) {
    starts <- starts[starts <= latest | starts %in% c(pinned, shared)]
    starts[starts %in% pinned | may_start(sizes, starts, hints$forbidden)]
  }
  repeat {
    starts <- sort(unique(allowed(starts)))
    penalties <- penalty * ifelse(starts %in% shared, SHARED_BREAK_DISCOUNT, 1)
    penalties[starts %in% pinned] <- -1
    roots <- rules$most_free_part * c(0, sizes[starts[-1] - 1])
    found <- best_partition(
      sizes, time_s, weights, starts, penalties, shortest_ends(sizes, starts), roots
    )
    finer <- setdiff(allowed(finer_candidates(sizes, starts, found[, 1])), starts)
    if (!length(finer) || length(starts) > 4 * FIRST_CANDIDATES) break
    starts <- c(starts, finer)
  }
  breaks <- vapply(starts[found[-1, 1]], function(first) {
    place_break(sizes[first - 1], sizes[first], hints)
  }, 1)
  new_curve(c(0, breaks), found[, 2], found[, 3])
}
