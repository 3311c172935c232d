# Which messages the sender aggregated, and what made them leave.

# Pushing a packet through a network stack costs at least this much more than keeping it.
CHEAPEST_PUSH_S <- 5e-7

# Below this share of mice that travel with the one before, aggregation is an accident of load.
AGGREGATING_SHARE <- 0.1

# A shorter wait may be an acknowledgement's round trip.
SHORTEST_TIMEOUT_LATENCIES <- 4

COLD_AFTER_S <- 3e-4

# Shorter bursts give the buffer's size too coarsely.
SHORTEST_FULL_BURST <- 4
LARGEST_ENVELOPE_BYTES <- 200
TELLING_LENGTH_RATIO <- 2

# An exchange's send surely pushed a packet, since its answer came. A call that takes much less
# cannot have, and two messages that arrive closer together did not travel apart.
push_threshold_s <- function(exchanges) {
  push_s <- quantile(exchanges$send_end_s - exchanges$send_start_s, 0.25, names = FALSE)
  min(push_s / 2, push_s - CHEAPEST_PUSH_S)
}

# Whether each message came in a far longer run than is usual for its size and sleep: the receiver
# had stalled, and its times say nothing of the sender.
is_backlog <- function(samples, is_near_previous) {
  run <- cumsum(!is_near_previous)
  lengths <- tabulate(run)
  cell <- cell_numbers(samples$series)[samples$messages$series[!is_near_previous]]
  usual <- vapply(split(lengths, cell), quantile, 1, probs = 0.75)
  (lengths > 1.5 * usual[cell])[run]
}

split_bursts <- function(samples, is_cold) {
  messages <- samples$messages
  threshold_s <- push_threshold_s(samples$exchanges)
  has_next <- following(messages$position, 1) > 1
  is_short <- messages$send_end_s - messages$send_start_s < threshold_s
  is_near_next <- has_next & following(messages$recv_end_s, Inf) - messages$recv_end_s < threshold_s
  is_near_previous <- previous(is_near_next, FALSE)
  # An interrupt or a cold cache lengthens a send too, but then nothing reaches the receiver.
  is_unheard <- messages$position > 1 &
    messages$recv_end_s - messages$send_end_s > SHORTEST_TIMEOUT_LATENCIES * samples$latency_s
  is_interrupted <- (previous(is_short, FALSE) | following(is_short, FALSE)) &
    is_near_previous & is_near_next & !is_backlog(samples, is_near_previous)
  is_held <- is_short | is_unheard & (is_interrupted | is_cold & (is_near_previous | is_near_next))
  # A send that fills the buffer leaves its own last bytes behind, to start the next burst.
  leaves_rest <- following(is_held, FALSE) & !is_near_previous & messages$position > 1
  joins_next <- is_near_next & (is_held | leaves_rest)
  samples$messages$is_held <- is_held
  samples$messages$burst <- cumsum(!previous(joins_next, FALSE))
  samples$bursts <- list_bursts(samples$messages, has_next, samples$latency_s)
  samples
}

# The share of mice that needed no packet of their own, by the capture or else by the RDMA ports'
# counters. NULL if neither counted.
counted_share <- function(samples) {
  packet <- samples$messages$last_packet[mouse_rows(samples)]
  packet <- packet[!is.na(packet)]
  if (length(packet)) {
    mean(duplicated(packet))
  } else if (is.finite(samples$port_packets_per_mouse)) {
    max(1 - samples$port_packets_per_mouse, 0)
  }
}

# Cheap sends may only have queued for a busy NIC. So it takes fewer packets than messages or, where
# nothing counted them, the mark of a timer or a buffer.
has_evidence <- function(samples) {
  counted <- counted_share(samples)
  if (!is.null(counted)) {
    return(counted >= AGGREGATING_SHARE)
  }
  is_known(find_timeout(samples)) || is_known(find_buffer(samples))
}

# Each message on its own; `cheap_share` keeps what the timings alone had suggested.
without_bursts <- function(samples) {
  messages <- samples$messages
  samples$cheap_share <- aggregated_share(samples)
  messages$is_held <- FALSE
  messages$burst <- seq_len(nrow(messages))
  samples$messages <- messages
  samples$bursts <- list_bursts(messages, following(messages$position, 1) > 1, samples$latency_s)
  samples
}

# Adds `bursts`, and `is_held` (the send pushed nothing) and `burst` to the messages. After a long
# sleep no send is short, so the receiver's side must do; but a stalled receiver looks the same, so
# only for a sender that is known to aggregate.
mark_bursts <- function(samples) {
  samples <- split_bursts(samples, is_cold = FALSE)
  if (aggregated_share(samples)$value < AGGREGATING_SHARE) {
    return(samples)
  }
  marked <- split_bursts(samples, (samples$series$sleep_s > COLD_AFTER_S)[samples$messages$series])
  if (has_evidence(marked)) marked else without_bursts(samples)
}

# `pushed_s` is when the send that made a burst leave began; NA if it left by itself.
list_bursts <- function(messages, has_next, latency_s) {
  first <- which(!duplicated(messages$burst))
  last <- following(first, nrow(messages) + 1) - 1
  arrival_s <- messages$recv_end_s[first]
  pusher <- ifelse(messages$is_held[last] & has_next[last], last + 1, last)
  is_pushed <- !messages$is_held[pusher] & messages$send_start_s[pusher] < arrival_s
  data.frame(
    series = messages$series[first], first = first, size_bytes = messages$size_bytes[first],
    messages = last - first + 1, pushed_s = ifelse(is_pushed, messages$send_start_s[pusher], NA),
    waited_s = arrival_s - messages$send_start_s[first] - latency_s
  )
}

aggregated_share <- function(samples) {
  rows <- mouse_rows(samples)
  is_joined <- duplicated(samples$messages$burst)
  estimate(is_joined[rows], samples$messages$series[rows], mean)
}

# The timer may start up to one sleep before the first message that it holds, so long sleeps count
# only where there are no others.
estimate_timeout <- function(waited_s, series, samples) {
  kept <- waited_s > SHORTEST_TIMEOUT_LATENCIES * samples$latency_s
  kept[kept] <- dominant_cluster(waited_s[kept], waited_s[kept], series[kept])
  is_sharp <- kept & samples$series$sleep_s[series] < waited_s / 20
  if (any(is_sharp)) kept <- is_sharp
  estimate(waited_s[kept], series[kept])
}

trigger_bursts <- function(samples) {
  bursts <- samples$bursts
  bursts[bursts$first %in% mouse_rows(samples, setdiff(PING_KINDS, "late")), ]
}

find_timeout <- function(samples) {
  bursts <- trigger_bursts(samples)
  bursts <- bursts[is.na(bursts$pushed_s), ]
  estimate_timeout(bursts$waited_s, bursts$series, samples)
}

# What MPI adds to each message: counted on a TCP connection, else the value that makes the full
# bursts of all sizes most alike.
find_envelope_bytes <- function(samples, full) {
  series <- samples$series[unique(full$series), ]
  counted <- (series$stream_to_bytes - series$stream_from_bytes) / series$messages -
    series$size_bytes
  if (any(counted >= 0 & series$stream_from_bytes >= 0)) {
    return(median(counted[counted >= 0]))
  }
  lengths <- tapply(full$messages, full$size_bytes, median) + 0.5
  spread <- vapply(0:LARGEST_ENVELOPE_BYTES, function(envelope) {
    bytes <- log(lengths * pmax(as.numeric(names(lengths)) + envelope, 1))
    sum(sqrt(lengths) * abs(bytes - median(bytes)))
  }, 1)
  which.min(spread) - 1
}

# A buffer shows as the same number of bytes at different sizes. n messages fit and n + 1 do not,
# hence the half.
find_buffer <- function(samples) {
  full <- trigger_bursts(samples)
  full <- full[!is.na(full$pushed_s) & full$messages >= SHORTEST_FULL_BURST, ]
  envelope_bytes <- if (nrow(full)) find_envelope_bytes(samples, full) else NA
  each_bytes <- pmax(full$size_bytes + envelope_bytes, 1)
  bytes <- (full$messages + 0.5) * each_bytes
  kept <- dominant_cluster(bytes, full$messages, full$series)
  # A queue holds the same number of messages at all sizes, which a large envelope makes look alike.
  lengths <- tapply(full$messages[kept], full$size_bytes[kept], median)
  kept <- kept & max(lengths, 0) >= TELLING_LENGTH_RATIO * min(lengths, Inf)
  # The smallest messages measure it most finely.
  kept <- kept & each_bytes <= 2 * min(each_bytes[kept], Inf)
  buffer <- estimate(bytes[kept], full$series[kept])
  buffer$error <- max(buffer$error, min(each_bytes[kept], Inf) / 2, na.rm = TRUE)
  c(buffer, envelope_bytes = envelope_bytes)
}

find_triggers <- function(samples) {
  share <- aggregated_share(samples)
  if (share$value < AGGREGATING_SHARE) {
    return(Filter(length, list(
      aggregates = FALSE, aggregated_share = share, cheap_share = samples$cheap_share,
      counted_share = counted_share(samples)
    )))
  }
  list(
    aggregates = TRUE, aggregated_share = share, timeout_s = find_timeout(samples),
    buffer_bytes = find_buffer(samples)
  )
}

# At the grid's smallest size and shortest sleep, where bursts are longest.
describe_bursts <- function(samples) {
  rows <- samples$cells$rows[[1]]
  messages <- samples$messages
  per_burst <- function(rows) length(rows) / length(unique(messages$burst[rows]))
  lengths <- samples$bursts$messages[messages$burst[rows]]
  list(
    size_bytes = samples$cells$size_bytes[1], sleep_latencies = samples$cells$sleep_latencies[1],
    mean_messages = estimate(rows, messages$series[rows], per_burst),
    typical_messages = estimate(lengths, messages$series[rows]), most_messages = max(lengths)
  )
}
