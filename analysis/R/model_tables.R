# The model of a campaign that holds only ping-pongs, as other tools' tables do. Most are summaries:
# a few dozen sizes, each with a mean. None can be spared for validation, and none shows the noise.

MOST_SUMMARY_PIECES <- 8

# A piece must explain at least this relative error of one size.
SUMMARY_TOLERANCE <- 0.03

# SMPI's own default. It is at or above most libraries', so that no working program deadlocks.
ASSUMED_SYNCHRONOUS_BYTES <- 65536

# Where only the ping-pong was measured inside a node, the sender and the receiver each take this
# part of a small message's time.
ASSUMED_OVERHEAD_PART <- 1 / 3

# Where two lines cross inside their gap, the curve bends there. Else it jumps, nobody knows where.
summary_break <- function(below, above, lines) {
  crossing <- ceiling(-diff(lines[, 1]) / diff(lines[, 2]))
  if (isTRUE(crossing > below && crossing <= above)) crossing else place_break(below, above, NULL)
}

# Sizes count SMPI's envelope, so that each line has a latency that SMPI can take. The last piece is
# extrapolated, so it must span a good range of sizes.
segment_summary <- function(table, most_pieces, wire_s_per_byte) {
  sizes <- table$size_bytes
  padded <- sizes + ENVELOPE_BYTES
  starts <- which(sizes <= max(sizes) / 1.9 | seq_along(sizes) == 1)
  # Sizes that lie a few bytes apart, as NetPIPE's do, cannot give a slope on their own.
  fewest <- if (median(diff(log(sizes + 1))) < 0.05) 4 else 2
  # Among the very first sizes, a step is mostly a benchmark warming up.
  penalties <- SUMMARY_TOLERANCE^2 * ifelse(sizes[starts] <= ENVELOPE_BYTES, 20, 1)
  repeat {
    found <- best_partition(
      padded, table$time_s - wire_s_per_byte * padded, 1 / table$time_s^2, starts, penalties,
      shortest_ends = starts + fewest - 1
    )
    if (nrow(found) <= most_pieces) break
    penalties <- 1.1 * penalties
  }
  latency_s <- pmax(found[, 2], 1e-3 * table$time_s[1])
  slope <- found[, 3] + wire_s_per_byte
  lines <- cbind(latency_s + ENVELOPE_BYTES * slope, slope, deparse.level = 0)
  breaks <- vapply(seq_len(nrow(found))[-1], function(piece) {
    first <- starts[found[piece, 1]]
    summary_break(sizes[first - 1], sizes[first], lines[piece - 1:0, ])
  }, 1)
  new_curve(c(0, breaks), lines[, 1], lines[, 2])
}

# An empty message touches no buffer, and can be far quicker than one byte.
pieces_of_summary <- function(table, wire_s_per_byte) {
  if (table$size_bytes[1] > 0 || table$time_s[1] > 0.8 * table$time_s[2]) {
    return(segment_summary(table, MOST_SUMMARY_PIECES, wire_s_per_byte))
  }
  others <- segment_summary(table[-1, ], MOST_SUMMARY_PIECES - 1, wire_s_per_byte)
  others$from_bytes[1] <- 1
  bind_rows(list(new_curve(0, table$time_s[1], 0), others))
}

# A table gives no overheads that could make up for it, so no piece may grow more slowly than the
# wire does. A first fit finds the wire's rate.
summary_curve <- function(table) {
  range_bytes <- range(table$size_bytes)
  free <- pieces_of_summary(table, 0)
  wire <- 1 / link_rate(free, range_bytes, 0)
  is_sound <- all(free$slope_s_per_byte > 0.999 * wire) || curve_burst_bytes(free, range_bytes) > 0
  if (is_sound) free else pieces_of_summary(table, wire)
}

# Without overheads, a send or a late receive takes no time until it has to wait for the transfer.
assumed_curves <- function(pingpong) {
  waits <- pingpong[piece_at(pingpong, ASSUMED_SYNCHRONOUS_BYTES):nrow(pingpong), ]
  waits$from_bytes[1] <- ASSUMED_SYNCHRONOUS_BYTES
  free <- new_curve(0, 0, 0)
  waits <- bind_rows(list(free, waits))
  list(pingpong = pingpong, send = waits, isend = free, recv = waits)
}

# What fit_curves() gives, and the thresholds.
fit_pingpong_only <- function(campaign, constraints = NULL) {
  observed <- observations(campaign, "pingpong", held_out = FALSE)
  if (is_summary(campaign)) {
    if (!is.null(constraints)) refuse("--pin and --forbid need raw samples, not a table of means")
    require_long_enough(observed, campaign$path %||% "the table")
    kept <- !is_lone_row(observed)
    if (!all(kept)) {
      caution(
        "set aside the row of %s B: its time is far from both of its neighbours'",
        list_some(format_whole(observed$size_bytes[!kept]))
      )
    }
    parts <- list(
      curves = summary_curve(observed[kept, ]),
      samples = list(fitted = sum(kept), outliers = sum(!kept))
    )
  } else {
    require_enough(observed, "pingpong")
    parts <- fit_operation(campaign, "pingpong", observed, list(), constraints)
  }
  c(lapply(parts[names(parts) != "curves"], function(part) list(pingpong = part)), list(
    curves = assumed_curves(parts$curves),
    steadiness = if (!is_summary(campaign)) judge_steadiness(observed, parts$curves),
    range_bytes = range(observed$size_bytes),
    regimes = summarise_regimes(parts$curves, observed),
    thresholds = list(
      detached_from_bytes = ASSUMED_SYNCHRONOUS_BYTES,
      synchronous_from_bytes = ASSUMED_SYNCHRONOUS_BYTES, source = "assumed"
    )
  ))
}
