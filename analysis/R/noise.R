# The noise of each piece: the ratios of single samples to the curve. docs/noise.md has the format.

NOISE_PROBABILITIES <- c(0.001, 0.01, 0.025, 1:19 / 20, 0.975, 0.99, 0.995, 0.999)

LIGHTEST_MODE <- 0.02
MOST_DESCRIBED_SAMPLES <- 50000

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

# The tail is what the fit sets aside as rare and far too slow.
describe_ratios <- function(ratio, repeats) {
  is_tail <- !inside_fences(ratio) & ratio > median(ratio)
  body <- ratio[!is_tail]
  modes <- describe_modes(body, length(body) / sqrt(repeats))
  modes$weight <- modes$weight * mean(!is_tail)
  list(
    modes = modes,
    piece = list(
      spread = sqrt(mean((body - mean(body))^2)),
      tail_weight = mean(is_tail),
      tail_ratio = if (any(is_tail)) median(ratio[is_tail]) else NA_real_,
      tail_time_part = max(1 - mean(body) / mean(ratio), 0),
      largest_ratio = max(ratio)
    ),
    quantiles = quantile(ratio, NOISE_PROBABILITIES, names = FALSE, type = 5)
  )
}

# `samples` are single ones, sorted by size; `repeats` of them were taken in a row.
describe_noise <- function(samples, curve, repeats = 1) {
  rows <- piece_rows(curve, samples$size_bytes)
  described <- Map(function(rows, piece) {
    rows <- rows[seq(1, length(rows), length.out = min(length(rows), MOST_DESCRIBED_SAMPLES))]
    level_s <- line_time(curve[piece, ], samples$size_bytes[rows])
    ratio <- if (length(rows)) pmax(samples$time_s[rows] / level_s, 0.01) else 1
    rapply(describe_ratios(ratio, repeats), signif, digits = 4, how = "list")
  }, rows, seq_along(rows))
  table <- function(name) {
    bind_rows(Map(function(from, one) c(from_bytes = from, one[[name]]), curve$from_bytes, described))
  }
  list(
    pieces = data.frame(table("piece")[1], samples = lengths(rows), table("piece")[-1]),
    modes = table("modes"),
    probabilities = NOISE_PROBABILITIES,
    quantiles = do.call(rbind, lapply(described, `[[`, "quantiles"))
  )
}

# A matrix of ratios, with a row for each piece and a column for each probability.
noise_quantiles <- function(noise, probabilities) {
  ratios <- apply(noise$quantiles, 1, function(stored) {
    stats::approx(noise$probabilities, stored, probabilities, rule = 2)$y
  })
  matrix(ratios, ncol = length(probabilities), byrow = TRUE)
}

noise_of <- function(model, operation) {
  model$noise[[operation]] %||%
    refuse("the model describes no noise for %s: that takes single samples of it", operation)
}
