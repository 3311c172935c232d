# The noise of each piece: the ratios of single samples to the curve. See docs/methods/model.md.

NOISE_PROBABILITIES <- c(0.001, 0.01, 0.025, 1:19 / 20, 0.975, 0.99, 0.995, 0.999)

LIGHTEST_MODE <- 0.02
MOST_DESCRIBED_SAMPLES <- 50000

# Noise changes inside a piece, so its quantiles are kept for narrower bands of sizes.
BANDS_PER_DECADE <- 6
FEWEST_PER_BAND <- 16

# A valley must lie this many standard errors below the lower of its two peaks, and below this
# part of it.
VALLEY_DEPTH <- 3
VALLEY_HEIGHT <- 0.75

# The values that separate the peaks of a density; `independent` of them count as such.
find_valleys <- function(values, independent) {
  if (length(values) < 20) {
    return(numeric())
  }
  bandwidth <- max(0.7 * stats::bw.nrd0(values), diff(range(values)) / 200, 0.004)
  density <- stats::density(values, bandwidth, n = 512)
  # About how many samples each height rests on. Its square root has a standard error of 1/2.
  count <- density$y * independent * 2 * sqrt(pi) * bandwidth
  valleys <- which(diff(sign(diff(round(count, 6)))) > 0) + 1
  while (length(valleys)) {
    between <- split(count, findInterval(seq_along(count), valleys))
    peaks <- vapply(between, max, 1)
    weights <- vapply(between, sum, 1) / sum(count)
    lower <- function(both) pmin(both[-1], both[-length(both)])
    depth <- 2 * (sqrt(lower(peaks)) - sqrt(count[valleys])) / sqrt(2)
    fails <- depth < VALLEY_DEPTH | count[valleys] > VALLEY_HEIGHT * lower(peaks) |
      lower(weights) < LIGHTEST_MODE
    if (!any(fails)) break
    valleys <- valleys[-which(fails)[which.min(depth[fails])]]
  }
  density$x[valleys]
}

describe_modes <- function(ratio, independent) {
  values <- log(ratio)
  modes <- split(values, findInterval(values, find_valleys(values, independent)))
  list(
    ratio = exp(vapply(modes, mean, 1)),
    weight = lengths(modes) / length(values),
    spread = vapply(modes, function(mode) sqrt(mean((mode - mean(mode))^2)), 1)
  )
}

# The tail is what is rare and far too slow. `alike` samples are worth one independent one.
describe_ratios <- function(ratio, alike) {
  is_tail <- !inside_fences(ratio) & ratio > median(ratio)
  body <- ratio[!is_tail]
  modes <- describe_modes(body, length(body) / alike)
  modes$weight <- modes$weight * mean(!is_tail)
  list(
    modes = modes,
    piece = list(
      spread = sqrt(mean((body - mean(body))^2)),
      tail_weight = mean(is_tail),
      tail_ratio = if (any(is_tail)) median(ratio[is_tail]) else NA_real_,
      tail_time_part = max(1 - mean(body) / mean(ratio), 0),
      largest_ratio = max(ratio)
    )
  )
}

# The positions in `sizes` at which a piece's bands start.
band_starts <- function(sizes, fewest) {
  cell <- floor(log10(pmax(sizes, 1)) * BANDS_PER_DECADE)
  starts <- 1
  for (start in which(diff(cell) > 0) + 1) {
    if (min(start - max(starts), length(sizes) + 1 - start) >= fewest) starts <- c(starts, start)
  }
  starts
}

# A row for each band: the size that it starts at, then its quantiles.
band_quantiles <- function(sizes, ratio, from_bytes, alike) {
  starts <- band_starts(sizes, FEWEST_PER_BAND * alike)
  bands <- split(ratio, findInterval(seq_along(ratio), starts))
  quantiles <- vapply(bands, function(band) {
    quantile(band, NOISE_PROBABILITIES, names = FALSE, type = 5)
  }, NOISE_PROBABILITIES)
  unname(cbind(c(from_bytes, sizes[starts[-1]]), t(signif(quantiles, 4))))
}

describe_piece <- function(samples, rows, line, alike) {
  count <- length(rows)
  rows <- rows[seq(1, count, length.out = min(count, MOST_DESCRIBED_SAMPLES))]
  sizes <- samples$size_bytes[rows]
  ratio <- if (count) pmax(samples$time_s[rows] / line_time(line, sizes), 0.01) else 1
  described <- rapply(describe_ratios(ratio, alike), signif, digits = 4, how = "list")
  list(
    piece = c(from_bytes = line$from_bytes, samples = count, described$piece),
    modes = c(from_bytes = line$from_bytes, described$modes),
    bands = band_quantiles(sizes, ratio, line$from_bytes, alike)
  )
}

# `samples` are single ones, sorted by size; `repeats` of them were taken in a row.
describe_noise <- function(samples, curve, repeats = 1) {
  alike <- sqrt(repeats) # ten in a row are worth about three
  described <- Map(function(rows, piece) {
    describe_piece(samples, rows, curve[piece, ], alike)
  }, piece_rows(curve, samples$size_bytes), seq_len(nrow(curve)))
  part <- function(name) lapply(described, `[[`, name)
  bands <- do.call(rbind, part("bands"))
  list(
    pieces = bind_rows(part("piece")), modes = bind_rows(part("modes")),
    bands = list(
      from_bytes = I(bands[, 1]), probabilities = NOISE_PROBABILITIES,
      quantiles = bands[, -1, drop = FALSE]
    )
  )
}

# A matrix of ratios, with a row for each band and a column for each probability.
noise_quantiles <- function(noise, probabilities) {
  ratios <- apply(noise$bands$quantiles, 1, function(stored) {
    stats::approx(noise$bands$probabilities, stored, probabilities, rule = 2)$y
  })
  matrix(ratios, ncol = length(probabilities), byrow = TRUE)
}

noise_of <- function(model, operation) {
  model$noise[[operation]] %||%
    refuse("the model describes no noise for %s: that takes single samples of it", operation)
}
