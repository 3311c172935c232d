# Whether large messages changed their rate for a lasting part of the run.

# Large messages spend nine tenths of their time on their bytes, and are beyond a shaper's burst.
BYTES_BOUND_RATIO <- 10
BEYOND_BURSTS_BYTES <- 3e4

RATE_STRETCHES <- 20
FEWEST_PER_RATE <- 6
SMALLEST_RATE_CHANGE <- 1.3

# Of a rank test. Low, since the oddest of many spans is tested.
RATE_CHANGE_P <- 1e-5

# The first and the last of the consecutive `residuals` that differ most from the others. Both
# they and the others hold a tenth at least.
oddest_span <- function(residuals) {
  count <- length(residuals)
  edges <- unique(round(seq(0, count, length.out = RATE_STRETCHES + 1)))
  spans <- expand.grid(before = edges, last = edges)
  inside <- spans$last - spans$before
  sums <- c(0, cumsum(rank(residuals) - (count + 1) / 2))
  excess <- (sums[spans$last + 1] - sums[spans$before + 1]) / sqrt(abs(inside * (count - inside)))
  is_lasting <- pmin(inside, count - inside) >= max(count / 10, FEWEST_PER_RATE)
  best <- which.max(ifelse(is_lasting, abs(excess), -1))
  c(spans$before[best] + 1, spans$last[best])
}

# The span (`from_s`, `to_s`), whether it `is_slower` than the rest, the `ratio` of the slower times
# to the faster, and the `small_ratio` of small messages; NULL if there is none.
find_rate_change <- function(observed, curve) {
  observed <- observed[order(observed$start_s, method = "radix"), ]
  residuals <- curve_residuals(observed, curve)
  level_s <- curve_time(curve, observed$size_bytes)
  is_large <- level_s > BYTES_BOUND_RATIO * min(level_s) & observed$size_bytes > BEYOND_BURSTS_BYTES
  large <- thin_rows(data.frame(observed["start_s"], residuals)[is_large, ], 5000)
  if (nrow(large) < 3 * FEWEST_PER_RATE || diff(range(large$start_s)) == 0) {
    return(NULL)
  }
  span_s <- large$start_s[oddest_span(large$residuals)]
  parts <- function(rows) {
    is_inside <- observed$start_s[rows] >= span_s[1] & observed$start_s[rows] <= span_s[2]
    list(residuals[rows][is_inside], residuals[rows][!is_inside])
  }
  shift <- function(parts) median(parts[[1]]) - median(parts[[2]])
  compared <- parts(is_large)
  change <- shift(compared)
  is_sure <- isTRUE(abs(change) >= log(SMALLEST_RATE_CHANGE)) &&
    stats::wilcox.test(compared[[1]], compared[[2]], exact = FALSE)$p.value < RATE_CHANGE_P
  if (is_sure) {
    is_small <- message_class(curve, observed$size_bytes) == MESSAGE_CLASSES[1]
    small <- sign(change) * shift(parts(is_small))
    list(
      from_s = span_s[1], to_s = span_s[2], is_slower = change > 0, ratio = exp(abs(change)),
      small_ratio = if (is.na(small)) 1 else exp(small)
    )
  }
}
