# A spied program's trace as Paje: a container for each rank and thread, a state for each call and
# a link for each message.

MOST_PAJE_EVENTS <- 1e6
MOVING_ACTIONS <- c(
  "send", "receive", "collective", "put", "get", "accumulate", "get-accumulate", "fetch-and-op",
  "compare-and-swap"
)

# The start of each rank's trace, up to one moment. trace.csv holds the ranks one after another.
read_spy_trace <- function(log, most_events = MOST_PAJE_EVENTS) {
  counts <- log$ranks$events
  if (sum(counts) <= most_events) {
    return(read_spy_table(log$path, "trace"))
  }
  columns <- names(read_spy_table(log$path, "trace", nrows = 0))
  kept <- pmin(counts, ceiling(most_events / length(counts)))
  parts <- Map(function(skip, rows) {
    read_spy_table(
      log$path, "trace", skip = skip, nrows = rows, header = FALSE, col.names = columns
    )
  }, (1 + cumsum(counts) - counts)[kept > 0], kept[kept > 0])
  until_ns <- min(vapply(parts[(kept < counts)[kept > 0]], \(part) max(part$end_ns), 1))
  caution(
    "trace.paje holds the first %s, since the trace has over %s events; trace.csv holds them all",
    format_seconds(until_ns / 1e9), format_count(most_events)
  )
  events <- bind_rows(parts)
  events[events$end_ns <= until_ns, ]
}

# Messages of one pair, communicator and tag match their receives in the order of posting.
spy_links <- function(events) {
  # Numbers as keys, since strings are slow to make. Requests have 32 bits.
  own_request <- events$rank * 2^32 + events$request
  is_cancelled <- own_request %in% own_request[events$action == "cancelled"]
  posts <- which(events$action == "post-receive")
  sent <- which(events$action == "send" & !is_cancelled)
  received <- which(events$action == "receive")
  posted <- posts[match(own_request[received], own_request[posts])]
  received <- received[order(ifelse(is.na(posted), received, posted))]
  channel <- data.table::frankv(ties.method = "dense", list(
    c(events$rank[sent], events$peer[received]), c(events$peer[sent], events$rank[received]),
    events$communicator[c(sent, received)], events$tag[c(sent, received)]
  ))
  numbered <- function(channel) channel * 2^32 + data.table::rowid(channel)
  partner <- match(
    numbered(utils::head(channel, length(sent))), numbered(utils::tail(channel, length(received)))
  )
  sends <- take_rows(events, sent[!is.na(partner)])
  receives <- take_rows(events, received[partner[!is.na(partner)]])
  data.frame(
    type = rep("Message", nrow(sends)), value = sends$call, from = sends$container,
    to = receives$container, start_s = sends$start_ns / 1e9, end_s = receives$end_ns / 1e9,
    size_bytes = sends$bytes
  )
}

spy_states <- function(events) {
  call <- data.table::rleid(events$container, events$start_ns, events$call)
  moved_bytes <- as.numeric(events$bytes) * events$action %in% MOVING_ACTIONS
  first <- take_rows(events, !duplicated(call))
  data.frame(
    container = first$container, value = ifelse(first$action == "polls", "polling", first$call),
    start_s = first$start_ns / 1e9, end_s = pmax(first$end_ns, first$start_ns) / 1e9,
    size_bytes = diff(c(0, cumsum(moved_bytes)[!duplicated(call, fromLast = TRUE)]))
  )
}

write_spy_paje <- function(events, path) {
  caller <- data.table::frankv(events[c("rank", "thread")], ties.method = "dense")
  callers <- take_rows(events, match(seq_len(max(caller)), caller))
  threads <- ifelse(callers$thread > 0, paste0("-thread-", callers$thread), "")
  containers <- paste0("rank-", callers$rank, threads)
  events$container <- containers[caller]
  write_paje(path, containers, spy_states(events), spy_links(events))
}
