# Whether a table of sizes and times can be a ping-pong, in the units that it claims.

FEWEST_TABLE_SIZES <- 5

# No network lies outside `possible`. Outside `usual`, a unit that is off by 1000 is the likelier
# explanation, though a wide-area link or a GPU's can be there.
PLAUSIBLE <- list(
  possible = list(latency_s = c(1e-8, 0.5), bytes_per_s = c(2e4, 5e12)),
  usual = list(latency_s = c(6e-8, 3e-4), bytes_per_s = c(3e7, 1e11))
)

require_long_enough <- function(table, path) {
  ends <- range(table$size_bytes)
  if (nrow(table) < FEWEST_TABLE_SIZES || ends[2] < max(1000, 16 * ends[1])) {
    refuse(
      "%s is too short: it has %d sizes, from %s to %s. %s", path, nrow(table),
      format_bytes(ends[1]), format_bytes(ends[2]), sprintf(
        "To tell latency from bandwidth takes %d sizes that reach 1 kB and span a factor of 16",
        FEWEST_TABLE_SIZES
      )
    )
  }
  if (ends[2] > LARGEST_THRESHOLD) {
    refuse(
      "%s has a size of %s, beyond the 2 GiB that one message can hold: is the size's unit right?",
      path, format_bytes(ends[2])
    )
  }
}

# A time starts flat and then grows with the size. A bandwidth does the opposite.
require_time_shape <- function(table, path) {
  table <- table[table$size_bytes > 0, ]
  position <- log(table$size_bytes) - log(table$size_bytes[1])
  growth <- function(rows) {
    stats::cov(position[rows], log(table$time_s[rows])) / stats::var(position[rows])
  }
  first <- growth(position <= max(position) / 3)
  last <- growth(position >= max(position) * 3 / 4)
  if (isTRUE(first > 0.6 && last < 0.4) || isTRUE(growth(position >= 0) < -0.1)) {
    refuse(
      "%s is no ping-pong: its values %s, as a rate does; a time starts flat and then grows",
      path, if (isTRUE(first > 0.6)) "grow and then level off" else "fall as the size grows"
    )
  }
}

is_plausible <- function(latency_s, bytes_per_s, largest_bytes, limits) {
  # Small messages never reach the bandwidth, and large ones hide the latency.
  slowest <- limits$bytes_per_s[1] * min(largest_bytes / 1e5, 1)
  latency_s[1] >= limits$latency_s[1] && latency_s[2] <= limits$latency_s[2] &&
    bytes_per_s >= slowest && bytes_per_s <= limits$bytes_per_s[2]
}

unit_caveat <- function(table, path, readings) {
  shortest_s <- min(table$time_s)
  latency_s <- c(shortest_s, shortest_s * min(1e4 / table$size_bytes[1], 1))
  rate <- max(table$size_bytes / table$time_s)
  plausible <- vapply(PLAUSIBLE, is_plausible, TRUE,
    latency_s = latency_s, bytes_per_s = rate, largest_bytes = max(table$size_bytes)
  )
  if (!plausible[["possible"]]) {
    refuse(
      "%s: the shortest time is %s and the highest rate %s, which no network gives. %s", path,
      format_seconds(shortest_s), format_rate(rate), "A unit is wrong"
    )
  }
  is_assumed <- anyNA(readings$size_unit) && max(table$size_bytes) < 1e5
  if (!plausible[["usual"]] || is_assumed) {
    finding("odd_units", "doubt", shortest_s = shortest_s, bytes_per_s = rate)
  }
}

range_caveats <- function(table) {
  ends <- table[c(1, nrow(table)), ]
  level_s <- stats::runmed(table$time_s, 3, endrule = "constant")
  fall <- which(level_s < cummax(level_s) / 10)[1]
  at <- function(code, size_bytes) finding(code, "doubt", size_bytes = size_bytes)
  stops_early <- ends$size_bytes[2] < 5e5 || ends$time_s[2] < 4 * min(table$time_s)
  c(
    if (stops_early) at("stops_early", ends$size_bytes[2]),
    if (ends$size_bytes[1] > 1024) at("starts_late", ends$size_bytes[1]),
    if (!is.na(fall)) at("time_falls", table$size_bytes[fall])
  )
}

# The ratio across an empty gap in the times of one size, with a fifth of the rows or more on each
# side. It is the median over the small, the middle or the large sizes, whichever is widest.
population_gap <- function(rows) {
  bins <- split(log(rows$time_s), round(8 * log2(rows$size_bytes + 1)))
  gaps <- vapply(bins[lengths(bins) > 1], function(times) {
    below <- seq_along(times[-1]) / length(times)
    max(diff(sort(times))[below >= 0.2 & below <= 0.8])
  }, 1)
  if (length(gaps) < FEWEST_TABLE_SIZES) {
    return(1)
  }
  parts <- clamp(length(gaps) %/% FEWEST_TABLE_SIZES, 1, 3)
  exp(max(tapply(gaps, ceiling(parts * seq_along(gaps) / length(gaps)), median)))
}

# Refuses what cannot be a ping-pong, and returns the doubts about what can.
table_caveats <- function(rows, path, readings) {
  table <- by_size(rows)
  require_long_enough(table, path)
  require_time_shape(table, path)
  c(unit_caveat(table, path, readings), range_caveats(table))
}
