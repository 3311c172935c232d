# What the packets say of ping's messages, found apart from the timings so as to check them.

# For each packet that completes messages: how many, and how long the oldest had waited.
packet_bursts <- function(samples) {
  messages <- samples$messages
  rows <- mouse_rows(samples, setdiff(PING_KINDS, "late"))
  rows <- rows[!is.na(messages$last_packet[rows])]
  packet <- messages$last_packet[rows]
  oldest <- rows[!duplicated(packet)]
  newest <- rows[!duplicated(packet, fromLast = TRUE)]
  packets <- take_rows(samples$packets, unique(packet))
  # The send that was under way when it left, if any: the newest, or the one that did not fit.
  during <- function(row) {
    row <- pmin(row, nrow(messages))
    packets$time_s >= messages$send_start_s[row] - samples$latency_s &
      packets$time_s <= messages$send_end_s[row] + samples$latency_s
  }
  data.frame(
    series = packets$series, size_bytes = messages$size_bytes[oldest],
    messages = newest - oldest + 1, payload_bytes = packets$payload_bytes,
    waited_s = packets$time_s - messages$send_start_s[oldest],
    is_pushed = during(newest) | during(newest + 1)
  )
}

packet_triggers <- function(samples) {
  bursts <- packet_bursts(samples)
  waiting <- bursts[!bursts$is_pushed, ]
  full <- bursts[bursts$is_pushed & bursts$messages > 1, ]
  kept <- dominant_cluster(full$payload_bytes, full$messages, full$series)
  kept <- kept & length(unique(full$size_bytes[kept])) > 1
  list(
    timeout_s = estimate_timeout(waiting$waited_s, waiting$series, samples),
    # A sender that never splits a message leaves its buffer short of full.
    buffer_bytes = estimate(full$payload_bytes[kept], full$series[kept], function(bytes) {
      quantile(bytes, 0.9, names = FALSE)
    })
  )
}

# The share of neighbouring mice that timings and packets both put together, or both apart.
burst_agreement <- function(samples) {
  messages <- samples$messages
  rows <- mouse_rows(samples)
  rows <- rows[messages$position[rows] > 1 & !is.na(messages$last_packet[rows])]
  agrees <- (messages$burst[rows] == messages$burst[rows - 1]) ==
    (messages$last_packet[rows] == messages$last_packet[rows - 1])
  estimate(agrees, messages$series[rows], mean)
}

call_to_packet_s <- function(samples, rows) {
  messages <- samples$messages
  delay_s <- samples$packets$time_s[messages$first_packet[rows]] - messages$send_start_s[rows]
  if (samples$capture$is_same_clock) median(delay_s) else NA_real_
}

describe_capture <- function(samples, metadata, aggregates) {
  is_own <- samples$capture$file == "ping.pcap"
  c(
    samples$capture,
    list(
      packets = nrow(samples$packets), retransmissions = sum(samples$packets$is_retransmission),
      drops = if (is_own) metadata_number(metadata, "Capture-Drops", NA) else NA,
      agreement = burst_agreement(samples)
    ),
    if (aggregates) packet_triggers(samples)
  )
}
