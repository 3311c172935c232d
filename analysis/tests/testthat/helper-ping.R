# Ping campaigns and captures from a sender whose buffer, timer and overheads are known.

PLANTED_SENDER <- list(
  buffer_bytes = 3000, timeout_s = 0.02, envelope_bytes = 20, latency_s = 1e-5, held_s = 8e-7,
  flush_s = 6e-6, copy_s = 8e-8, os_s = 3e-6, offset_s = 5, drift = 3e-5, segment_bytes = 1448,
  stall_share = 0, stall_s = 4e-3, tail_index = Inf, on_tcp = TRUE
)
PLANTED_EPOCH_S <- 1.7e9

jitter_of <- function(count) exp(stats::rnorm(count, 0, 0.05))

# The calls of one series, and its packets: when each left, and the last message in it.
plant_sends <- function(truth, size_bytes, sleep_s, count) {
  fitting <- max(truth$buffer_bytes %/% (size_bytes + truth$envelope_bytes), 1)
  start_s <- end_s <- left_s <- numeric(count)
  noise <- jitter_of(count)
  oldest <- 1
  for (i in seq_len(count)) {
    if (i > 1) start_s[i] <- end_s[i - 1] + sleep_s
    if (oldest < i && start_s[i] > start_s[oldest] + truth$timeout_s) {
      left_s[oldest:(i - 1)] <- start_s[oldest] + truth$timeout_s
      oldest <- i
    }
    is_full <- i - oldest + 1 == fitting
    end_s[i] <- start_s[i] + noise[i] * if (is_full) truth$flush_s else truth$held_s
    if (is_full) {
      left_s[oldest:i] <- start_s[i] + truth$held_s
      oldest <- i + 1
    }
  }
  if (oldest <= count) left_s[oldest:count] <- start_s[oldest] + truth$timeout_s
  list(start_s = start_s, end_s = end_s, left_s = left_s)
}

# From the moment a packet leaves to the end of the receive that finds it.
plant_delays <- function(truth, count) {
  tail <- stats::runif(count)^(-1 / truth$tail_index)
  (truth$latency_s - truth$held_s) * jitter_of(count) * tail +
    truth$stall_s * (stats::runif(count) < truth$stall_share)
}

plant_receives <- function(truth, left_s) {
  count <- length(left_s)
  is_first <- !duplicated(left_s)
  cost_s <- ifelse(is_first, truth$os_s, truth$copy_s) * jitter_of(count)
  earliest_s <- ifelse(is_first, left_s + plant_delays(truth, count), 0)
  cumsum(cost_s) + cummax(pmax(earliest_s - cumsum(cost_s), 0))
}

plant_exchanges <- function(truth, count = 12) {
  there_s <- truth$latency_s * jitter_of(count)
  back_s <- truth$latency_s * jitter_of(count)
  end_s <- cumsum(there_s + back_s) - sum(there_s + back_s) - 1e-6
  start_s <- end_s - there_s - back_s
  data.frame(
    send_start_s = start_s, send_end_s = start_s + truth$flush_s * jitter_of(count),
    peer_recv_end_s = start_s + there_s, peer_send_start_s = start_s + there_s, recv_end_s = end_s
  )
}

planted_orders <- function(truth, rounds, sizes = c(2, 200, 2000)) {
  orders <- rbind(
    expand.grid(kind = "grid", size_bytes = sizes, sleep_latencies = c(0, 1, 10)),
    data.frame(kind = "timeout", size_bytes = 2, sleep_latencies = 4^(2:6)),
    data.frame(kind = "buffer", size_bytes = 2^(2:12), sleep_latencies = 0)
  )
  orders <- orders[c(replicate(rounds, sample(nrow(orders)))), ]
  orders$messages <- ifelse(orders$kind == "timeout", 40, 256)
  orders
}

# A campaign as read_campaign returns it. Its attribute `packets` is what a capture would show.
planted_ping <- function(..., rounds = 3, seed = 1, orders = planted_orders(truth, rounds)) {
  set.seed(seed)
  truth <- utils::modifyList(PLANTED_SENDER, list(...))
  series <- data.frame(series = seq_len(nrow(orders)), orders, captured = "yes", row.names = NULL)
  series$sleep_s <- series$sleep_latencies * truth$latency_s
  series$wall_offset_s <- 0.25
  each_bytes <- series$size_bytes + truth$envelope_bytes
  series$stream_to_bytes <- cumsum(each_bytes * series$messages + 300)
  series$stream_from_bytes <- series$stream_to_bytes - each_bytes * series$messages
  peer <- function(time_s) truth$offset_s + time_s * (1 + truth$drift)
  parts <- vector("list", nrow(series))
  now_s <- 1
  for (i in series$series) {
    sends <- plant_sends(truth, series$size_bytes[i], series$sleep_s[i], series$messages[i])
    received_s <- plant_receives(truth, sends$left_s)
    exchanges <- plant_exchanges(truth) + now_s
    exchanges[3:4] <- peer(exchanges[3:4])
    lengths <- rle(sends$left_s)
    before <- cumsum(lengths$lengths) - lengths$lengths
    parts[[i]] <- list(
      ping = list(
        series = i, size_bytes = series$size_bytes[i], slept_s = series$sleep_s[i],
        send_start_s = now_s + sends$start_s, send_end_s = now_s + sends$end_s,
        recv_start_s = peer(now_s + c(0, utils::head(received_s, -1))),
        recv_end_s = peer(now_s + received_s)
      ),
      exchanges = c(series = i, exchanges),
      packets = list(
        series = i, time_s = 0.25 + now_s + lengths$values,
        from = series$stream_from_bytes[i] + each_bytes[i] * before,
        payload_bytes = each_bytes[i] * lengths$lengths
      )
    )
    now_s <- now_s + max(received_s, sends$end_s) + 2e-3 + 50 * truth$latency_s
  }
  stack <- function(name) {
    as.data.frame(data.table::rbindlist(lapply(parts, function(part) {
      data.table::as.data.table(part[[name]])
    })))
  }
  if (!truth$on_tcp) series[c("stream_from_bytes", "stream_to_bytes")] <- -1
  metadata <- lapply(format, digits = 15, scientific = FALSE, X = list(
    "Format-Version" = 1, Finished = "yes", "Latency-Seconds" = truth$latency_s,
    "Sender-Clock-Origin-Seconds" = 100, "Receiver-Clock-Origin-Seconds" = 100,
    "Epoch-Seconds" = PLANTED_EPOCH_S, "TCP-Addresses" = "10.0.0.1, 10.0.0.2",
    "TCP-Ports" = "40001, 40002", "TCP-Segment-Bytes" = truth$segment_bytes
  ))
  structure(
    list(
      metadata = list(ping = metadata), ping = stack("ping"), "ping-exchanges" = stack("exchanges"),
      "ping-series" = series
    ),
    class = "smpizoo_campaign", packets = stack("packets"), truth = truth
  )
}

# As a sender without segmentation offload would send them.
cut_into_frames <- function(packets, segment_bytes = 1448) {
  counts <- ceiling(packets$payload_bytes / segment_bytes)
  frames <- as.data.frame(lapply(packets, rep, counts))
  before <- (sequence(counts) - 1) * segment_bytes
  frames$from <- frames$from + before
  frames$payload_bytes <- pmin(frames$payload_bytes - before, segment_bytes)
  frames
}

# A matrix of bytes with a column for each of `count` records. A field is list(values, width).
pack_fields <- function(count, big_endian, ...) {
  do.call(rbind, lapply(list(...), function(field) {
    shifts <- 256^(seq_len(field[[2]]) - 1)
    if (big_endian) shifts <- rev(shifts)
    values <- rep(rep_len(field[[1]], count), each = field[[2]])
    matrix(as.raw(values %/% shifts %% 256), field[[2]])
  }))
}

LINK_HEADERS <- list(
  ethernet = list(type = 1, bytes = c(1:12, 8, 0)),
  vlan = list(type = 1, bytes = c(1:12, 0x81, 0, 0, 7, 8, 0)),
  cooked = list(type = 113, bytes = c(rep(0, 14), 8, 0)),
  cooked2 = list(type = 276, bytes = c(8, 0, rep(0, 18))),
  raw = list(type = 101, bytes = integer())
)

# IPv4 and TCP headers behind `link`, without their payload.
pack_frames <- function(packets, origin, link) {
  count <- nrow(packets)
  identifier <- if (is.null(packets$identifier)) seq_len(count) else packets$identifier
  rbind(
    matrix(as.raw(link$bytes), length(link$bytes), count),
    pack_fields(
      count, TRUE, list(0x4500, 2), list((40 + packets$payload_bytes) %% 65536, 2),
      list(identifier, 2), list(0x40004006, 4), list(0, 2),
      list(0x0a000001, 4), list(0x0a000002, 4), list(40001, 2), list(40002, 2),
      list((origin + packets$from) %% 2^32, 4), list(0, 4), list(0x5018ffff, 4), list(0, 4)
    )
  )
}

# `origin` is the sequence number of the stream's first byte. Returns the file's path.
write_planted_capture <- function(packets, origin = 1e6, format = "pcap", link = "ethernet",
                                  big_endian = FALSE, digits = 9,
                                  path = tempfile(fileext = ".pcap")) {
  link <- LINK_HEADERS[[link]]
  frames <- pack_frames(packets, origin, link)
  kept <- nrow(frames)
  each <- function(...) pack_fields(nrow(packets), big_endian, ...)
  once <- function(...) pack_fields(1, big_endian, ...)
  words <- function(...) lapply(list(...), list, 4)
  halves <- function(...) lapply(list(...), list, 2)
  ticks <- round(packets$time_s * 10^digits)
  if (format == "pcap") {
    magic <- if (digits == 9) 0xa1b23c4d else 0xa1b2c3d4
    header <- do.call(once, c(words(magic), halves(2, 4), words(0, 0, 128, link$type)))
    records <- rbind(do.call(each, words(
      PLANTED_EPOCH_S + ticks %/% 10^digits, ticks %% 10^digits, kept, kept + packets$payload_bytes
    )), frames)
  } else {
    padding <- -kept %% 4
    header <- c(
      do.call(once, c(words(0x0a0d0d0a, 28, 0x1a2b3c4d), halves(1, 0), words(0, 0, 28))),
      do.call(once, c(words(1, 44), halves(link$type, 0), words(128), halves(9, 1))),
      as.raw(c(digits, 0, 0, 0)),
      do.call(once, c(halves(14, 8), list(list(PLANTED_EPOCH_S, 8)), words(0, 44)))
    )
    bytes <- 32 + kept + padding
    records <- rbind(
      do.call(each, words(6, bytes, 0, ticks %/% 2^32, ticks, kept, kept + packets$payload_bytes)),
      frames, matrix(as.raw(0), padding, nrow(packets)), each(list(bytes, 4))
    )
  }
  writeBin(c(header, records), path)
  path
}
