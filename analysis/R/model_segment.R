# Splits one curve into affine pieces. docs/methods/model.md gives the reasons for each step.

# Two passes do, unless a few samples of several modes have misled the running median.
MOST_PASSES <- 8
SETTLED_CHANGE <- 0.05

# A shaper lets some messages through at once. Were their time taken for the level, their relative
# errors would outweigh all others. So no level lies this far below that of a smaller size.
DEEPEST_DIP <- 2

# The samples of one size come in the order of time, so neighbours would share the machine's drift,
# and seem calmer than they are. Steps of the golden ratio put them far apart.
unrelated_neighbours <- function(sizes) order(sizes, (seq_along(sizes) * (sqrt(5) - 1) / 2) %% 1)

# Each pass judges outliers and weights by the curve of the one before, which `fit` makes of the
# samples. The first goes by `fitted_s`: a running median, unless it `is_curve`.
settled_fit <- function(observed, fitted_s, lowest_s, hints, is_curve, fit) {
  for (pass in seq_len(MOST_PASSES)) {
    level_s <- pmax(fitted_s, lowest_s)
    kept <- is_typical(observed$time_s / level_s)
    samples <- lapply(observed[c("size_bytes", "time_s")], `[`, kept)
    # A running median goes through sparse samples, which would look free of noise.
    may_calm <- is_curve && !isTRUE(hints$is_call)
    samples$weights <- relative_weights(samples$size_bytes, samples$time_s, level_s[kept], may_calm)
    curve <- fit(samples)
    before_s <- fitted_s
    fitted_s <- fitted_times(curve, observed)
    if (is_curve && mean(abs(log(fitted_s / before_s))) < SETTLED_CHANGE) break
    is_curve <- TRUE
  }
  list(curve = curve, kept = kept, samples = samples)
}

# `observed` is sorted by size. `hints$pinned` sizes must start a piece, and `hints$shared` ones
# may do so cheaply. `hints$forbidden` is a list of c(from, to), both included, in which none but
# a pinned piece may start. `hints$is_call` says that these are no one-way times. Returns the curve,
# which observations it was fitted on, and their least-squares weights.
segment_curve <- function(observed, hints = list()) {
  rows <- unrelated_neighbours(observed$size_bytes)
  observed <- lapply(observed[names(observed) %in% TESTED_COLUMNS], `[`, rows)
  rough_s <- running_level(observed$time_s)
  lowest_s <- if (isTRUE(hints$is_call)) 0 else cummax(rough_s) / DEEPEST_DIP
  found <- settled_fit(observed, rough_s, lowest_s, hints, FALSE, function(samples) {
    search_pieces(samples$size_bytes, samples$time_s, samples$weights, hints)
  })
  needed <- needed_pieces(found$curve, observed, found$samples, hints)
  if (nrow(needed) < nrow(found$curve)) {
    rough_s <- fitted_times(needed, observed)
    found <- settled_fit(observed, rough_s, lowest_s, hints, TRUE, function(samples) {
      fit_pieces(samples, needed$from_bytes, hints)
    })
  }
  list(
    curve = found$curve, kept = replace(found$kept, rows, found$kept),
    weights = found$samples$weights[order(rows[found$kept])]
  )
}
