# Maps ping's messages to packets. The benchmark recorded where each series lies in the TCP stream;
# the sequence numbers differ from those places by one constant, which is found here without
# trusting the capture's clock.

MOST_PIVOTS <- 24
MOST_CANDIDATES <- 500

is_among <- function(values, sorted) sorted[pmax(findInterval(values, sorted), 1)] == values

# Round trips enclose each series, so packets start and end exactly where it does.
find_stream_origin <- function(packets, series) {
  starts <- sort(packets$sequence, method = "radix")
  ends <- sort((packets$sequence + packets$payload_bytes) %% SEQUENCE_SPAN, method = "radix")
  fits <- function(origin, rows) {
    is_among((origin + series$stream_from_bytes[rows]) %% SEQUENCE_SPAN, starts) &
      is_among((origin + series$stream_to_bytes[rows]) %% SEQUENCE_SPAN, ends)
  }
  all <- seq_len(nrow(series))
  best <- list(origin = NA, score = 0)
  for (pivot in unique(round(seq(1, max(length(all) - 2, 1), length.out = MOST_PIVOTS)))) {
    origins <- starts - series$stream_from_bytes[pivot]
    for (row in intersect(pivot + 0:2, all)) origins <- origins[fits(origins, row)]
    origins <- utils::head(unique(origins), MOST_CANDIDATES)
    scores <- colSums(matrix(fits(rep(origins, each = length(all)), all), length(all)))
    if (max(scores, 0) > best$score) {
      best <- list(origin = origins[which.max(scores)], score = max(scores))
    }
    if (best$score > length(all) / 2) break
  }
  best$origin
}

# Gives each packet its `series` and its `from` in the stream, and drops those outside all series.
# Sequence numbers repeat every 4 GiB: the series that is nearest in time says which lap it is.
place_packets <- function(packets, series, origin) {
  between_s <- (series$start_s[-1] + series$end_s[-nrow(series)]) / 2
  near_bytes <- series$stream_from_bytes[findInterval(packets$time_s, between_s) + 1]
  packets$from <- near_bytes + sequence_distance(packets$sequence, origin + near_bytes)
  row <- pmax(findInterval(packets$from + packets$payload_bytes - 1, series$stream_from_bytes), 1)
  packets$series <- series$row[row]
  take_rows(packets, which(
    packets$from + packets$payload_bytes > series$stream_from_bytes[row] &
      packets$from < series$stream_to_bytes[row] &
      packets$time_s > series$start_s[row] - 1 & packets$time_s < series$end_s[row] + 1
  ))
}

# The capture's clock less the sender's wall clock, roughly, from each series' first packet.
rough_clock_shift_s <- function(packets, series, origin) {
  first <- match((origin + series$stream_from_bytes) %% SEQUENCE_SPAN, packets$sequence)
  median(packets$time_s[first] - series$start_s, na.rm = TRUE)
}

# The series whose every byte is in some packet.
covered_series <- function(packets, series) {
  order <- order(packets$from, method = "radix")
  row <- packets$series[order]
  to <- pmin(packets$from[order] + packets$payload_bytes[order], series$stream_to_bytes[row])
  from <- pmax(packets$from[order], series$stream_from_bytes[row], previous(cummax(to), 0))
  bytes <- sum_by(pmax(to - from, 0), row, nrow(series))
  bytes > 0 & bytes == series$stream_to_bytes - series$stream_from_bytes
}

sum_by <- function(values, groups, count) {
  sums <- numeric(count)
  if (length(groups)) sums[sort(unique(groups))] <- rowsum(as.numeric(values), groups)
  sums
}

# The packet that first carried each byte. Where the capture missed that one, a later copy.
packet_holding <- function(bytes, packets) {
  to <- packets$from + packets$payload_bytes
  fresh <- which(to > previous(cummax(to), 0))
  found <- fresh[findInterval(bytes, to[fresh]) + 1]
  missed <- which(packets$from[found] > bytes)
  if (length(missed)) {
    order <- order(packets$from)
    found[missed] <- order[findInterval(bytes[missed], cummax(to[order])) + 1]
  }
  found
}

# All messages of a series are alike, so they take equal parts of its bytes.
mark_packets <- function(samples, packets) {
  series <- samples$series
  messages <- samples$messages
  rows <- which(series$is_covered[messages$series])
  row <- messages$series[rows]
  each_bytes <- ((series$stream_to_bytes - series$stream_from_bytes) / series$messages)[row]
  end <- series$stream_from_bytes[row] + round(messages$position[rows] * each_bytes)
  messages$first_packet <- messages$last_packet <- NA_integer_
  messages$first_packet[rows] <- packet_holding(end - round(each_bytes), packets)
  messages$last_packet[rows] <- packet_holding(end - 1, packets)
  messages
}

# On the sender's clock a series' first packet lies between the call and the receive. Stamps from
# another clock are moved, series by series, so that it lies at the call.
align_packets <- function(samples, packets) {
  first <- take_rows(samples$messages, samples$series$first)
  time_s <- packets$time_s - samples$series$wall_offset_s[packets$series]
  delay_s <- time_s[first$first_packet] - first$send_start_s
  latest_s <- first$recv_end_s - first$send_start_s + samples$clock$alignment_bound_s
  is_same_clock <- mean(delay_s > -1e-6 & delay_s < latest_s, na.rm = TRUE) > 0.8
  packets$time_s <- if (is_same_clock) time_s else time_s - delay_s[packets$series]
  list(packets = packets, is_same_clock = is_same_clock)
}

mappable_series <- function(samples, path) {
  series <- samples$series
  series$row <- seq_len(nrow(series))
  series$start_s <- samples$messages$send_start_s[series$first] + series$wall_offset_s
  series$end_s <- samples$messages$recv_end_s[series$first + series$messages - 1] +
    series$wall_offset_s
  bytes <- series$stream_to_bytes - series$stream_from_bytes
  is_expected <- series$captured | basename(path) != "ping.pcap"
  series[is_expected & bytes > 0 & bytes >= series$messages * series$size_bytes, ]
}

# Adds `packets` and `capture` to the samples, `is_covered` to the series, and `first_packet` and
# `last_packet` to the messages.
map_capture <- function(samples, path, metadata) {
  packets <- read_packets(path, metadata)
  packets <- take_rows(
    packets[c("time_s", "sequence", "header_bytes", "payload_bytes")],
    which(is_on_carrier(packets, metadata))
  )
  series <- mappable_series(samples, path)
  origin <- if (nrow(packets) && nrow(series)) find_stream_origin(packets, series) else NA
  if (!is.na(origin)) {
    shift_s <- rough_clock_shift_s(packets, series, origin)
    series[c("start_s", "end_s")] <- series[c("start_s", "end_s")] + shift_s
    packets <- place_packets(packets, series, origin)
    samples$series$is_covered <- covered_series(packets, samples$series)
  }
  if (!any(samples$series$is_covered)) {
    refuse(
      "%s holds no whole series of this ping (ports %s): is it from another run, or too short?",
      path, excerpt(metadata[["TCP-Ports"]])
    )
  }
  packets <- take_rows(packets, which(samples$series$is_covered[packets$series]))
  packets$is_retransmission <- packets$from <
    previous(cummax(packets$from + packets$payload_bytes), 0)
  packets$frames <- count_frames(packets$payload_bytes, metadata)
  packets$wire_bytes <- packets$payload_bytes + packets$frames * packets$header_bytes
  samples$messages <- mark_packets(samples, packets)
  aligned <- align_packets(samples, packets)
  samples$packets <- aligned$packets
  samples$capture <- list(
    file = basename(path), is_same_clock = aligned$is_same_clock,
    series = sum(samples$series$is_covered), expected_series = nrow(series)
  )
  samples
}
