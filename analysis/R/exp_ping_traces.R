# Ping as states and links: for Paje viewers, and drawn for people who have none.

RANKS <- c("rank-0", "rank-1")
TRACED_SERIES_PER_CELL <- 2

ping_states <- function(messages) {
  state <- function(rank, value, start_s, end_s) {
    data.frame(container = RANKS[rank], value, start_s, end_s, size_bytes = messages$size_bytes)
  }
  sleeps <- state(1, "sleep", messages$send_end_s, messages$send_end_s + messages$slept_s)
  rbind(
    state(1, "send", messages$send_start_s, messages$send_end_s),
    sleeps[messages$slept_s > 0, ], state(2, "receive", messages$recv_start_s, messages$recv_end_s)
  )
}

# A capture sees a packet at one place. Its link ends when the first message in it is received.
ping_links <- function(samples, rows) {
  messages <- take_rows(samples$messages, rows)
  link <- function(type, value, start_s, end_s, size_bytes) {
    data.frame(
      type, value,
      from = RANKS[1], to = RANKS[2], start_s, end_s = pmax(start_s, end_s), size_bytes
    )
  }
  labels <- format_cell(samples$series$size_bytes, samples$series$sleep_latencies)
  links <- link(
    "message", labels[messages$series], messages$send_start_s, messages$recv_end_s,
    messages$size_bytes
  )
  inside <- which(samples$packets$series %in% messages$series)
  if (!length(inside)) {
    return(links)
  }
  packets <- take_rows(samples$packets, inside)
  series <- samples$series[packets$series, ]
  part <- pmax(packets$from - series$stream_from_bytes, 0) /
    (series$stream_to_bytes - series$stream_from_bytes)
  first <- series$first + floor(part * series$messages + 1e-9)
  carriers <- link(
    "packet", ifelse(packets$is_retransmission, "retransmission", "data"), packets$time_s,
    samples$messages$recv_end_s[first], packets$payload_bytes
  )
  rbind(links, carriers[first %in% rows, ])
}

# A few series of each size and sleep, those with packets first: viewers choke on more.
traced_series <- function(series) {
  order <- order(!series$is_covered)
  repeats <- data.table::rowid(
    series$kind[order], series$size_bytes[order], series$sleep_latencies[order]
  )
  sort(order[repeats <= ifelse(series$kind[order] == "grid", TRACED_SERIES_PER_CELL, 1)])
}

# Cats start where the model says, if ping has sizes on both sides of that.
write_ping_traces <- function(samples, folder, model = NULL) {
  traced <- traced_series(samples$series)
  sizes <- samples$series$size_bytes[traced]
  cats_from <- model$regimes$cats$from_bytes %||% Inf
  if (cats_from <= min(sizes) || cats_from > max(sizes)) cats_from <- LARGEST_MOUSE_BYTES + 1
  chosen <- list(mice = traced[sizes < cats_from], cats = traced[sizes >= cats_from])
  for (name in names(Filter(length, chosen))) {
    rows <- which(samples$messages$series %in% chosen[[name]])
    write_paje(
      file.path(folder, sprintf("ping-%s.paje", name)), RANKS,
      ping_states(take_rows(samples$messages, rows)), ping_links(samples, rows)
    )
  }
}

format_latencies <- function(count) {
  paste0(three_digits(count), ifelse(count == 0, "", ifelse(count == 1, " latency", " latencies")))
}

format_cell <- function(size_bytes, sleep_latencies) {
  sprintf("S = %s, T = %s", format_bytes(size_bytes), format_latencies(sleep_latencies))
}
