# Ping's analysis from end to end. docs/methods/ping.md gives the method and its reasons.

PING_FORMAT <- 1

ping_experiment <- function() {
  list(
    tables = ping_tables(),
    summarise = function(campaign) summarise_ping(campaign, campaign[["given_capture"]]),
    write = write_ping, derived = "ping-summary.csv"
  )
}

# The grid's cells, by size and then sleep, each with the rows of its messages.
list_cells <- function(samples) {
  series <- samples$series
  grid <- series[series$kind == "grid", c("size_bytes", "sleep_latencies", "sleep_s")]
  cells <- unique(grid[order(grid$size_bytes, grid$sleep_latencies), ])
  cells$rows <- Map(function(size, sleep) {
    is_inside <- series$kind == "grid" & series$size_bytes == size & series$sleep_latencies == sleep
    which(is_inside[samples$messages$series])
  }, cells$size_bytes, cells$sleep_latencies)
  cells
}

count_packets <- function(samples, rows) {
  names <- c("packets", "packet_bursts", "frames", "retransmissions", "wire_bytes")
  series <- unique(samples$messages$series[rows])
  if (!any(samples$series$is_covered[series])) {
    return(as.list(stats::setNames(rep(NA_real_, 6), c(names, "call_to_packet_s"))))
  }
  inside <- which(samples$packets$series %in% series)
  total <- function(column) sum(samples$packets[[column]][inside])
  counts <- list(
    length(inside), length(unique(samples$messages$last_packet[rows])), total("frames"),
    total("is_retransmission"), total("wire_bytes")
  )
  c(stats::setNames(counts, names), call_to_packet_s = call_to_packet_s(samples, rows))
}

# Counts rest on the series that the capture holds, so that they can be compared. Times rest on
# those that it did not slow down.
summarise_cell <- function(samples, cell) {
  messages <- samples$messages
  rows <- samples$cells$rows[[cell]]
  covered <- rows[samples$series$is_covered[messages$series[rows]]]
  counted <- if (length(covered)) covered else rows
  timed <- take_rows(messages, undisturbed(samples, rows))
  middle <- function(times_s) signif(median(times_s, na.rm = TRUE), 4)
  data.frame(
    samples$cells[cell, c("size_bytes", "sleep_latencies")],
    messages = length(counted), bursts = length(unique(messages$burst[counted])),
    lapply(count_packets(samples, counted), round, digits = 9),
    series = length(unique(messages$series[counted])), sleep_s = samples$cells$sleep_s[cell],
    slept_s = middle(timed$slept_s), send_aggregated_s = middle(timed$send_s[timed$is_held]),
    send_flush_s = middle(timed$send_s[!timed$is_held]),
    recv_copy_s = middle(timed$recv_s[timed$is_copy]),
    recv_os_s = middle(timed$recv_s[!timed$is_copy]), one_way_s = middle(timed$one_way_s)
  )
}

add_capture <- function(samples, campaign, capture) {
  metadata <- campaign$metadata$ping
  samples$series$is_covered <- FALSE
  if (!is.null(capture)) {
    return(map_capture(samples, capture, metadata))
  }
  found <- find_capture(campaign$path)
  if (is.na(found)) {
    return(samples)
  }
  or_caution(map_capture(samples, found, metadata), "ping goes on from the timings alone", samples)
}

ping_findings <- function(samples, campaign) {
  metadata <- campaign$metadata$ping
  triggers <- find_triggers(samples)
  groups <- overhead_groups(samples, campaign)
  list(
    format_version = PING_FORMAT, messages = nrow(samples$messages), series = nrow(samples$series),
    latency_s = samples$latency_s, clock = samples$clock, triggers = triggers,
    bursts = describe_bursts(samples), sends = describe_sends(samples),
    receives = describe_receives(samples), physical_latency = describe_latency(samples),
    overheads = tabulate_overheads(groups), ratios = compare_overheads(groups, samples$cells),
    capture = if (!is.null(samples$capture)) {
      describe_capture(samples, metadata, triggers$aggregates)
    },
    capture_absence = if (is.null(samples$capture)) {
      metadata[["Capture-Absence"]] %||% "the capture's file is missing or cannot be used"
    },
    capture_cost = capture_cost(samples),
    shares_a_core = identical(metadata[["Waiting"]], "yielding"),
    missing_cells = metadata_number(metadata, "Grid-Cells", 0) - nrow(samples$cells)
  )
}

summarise_ping <- function(campaign, capture = NULL) {
  if (!any(campaign[["ping-series"]]$kind == "grid")) {
    if (!is.null(capture)) refuse("%s is of no use here: ping did not run", capture)
    return(NULL)
  }
  samples <- ping_samples(campaign)
  samples$cells <- list_cells(samples)
  samples <- mark_overheads(mark_bursts(add_capture(samples, campaign, capture)))
  list(
    findings = ping_findings(samples, campaign),
    summary = bind_rows(lapply(seq_len(nrow(samples$cells)), summarise_cell, samples = samples)),
    samples = samples
  )
}

# Refuses a file that is no capture of this run, before anything is written.
with_given_capture <- function(campaign, capture) {
  if (!is.null(capture)) suppressWarnings(summarise_ping(campaign, capture))
  campaign$given_capture <- capture
  campaign
}

# In the campaign, where `report` and the next `fit` find it.
keep_capture <- function(capture, origin, folder) {
  is_own <- !is.null(origin) && same_folder(dirname(capture), origin)
  if (is_own && identical(find_capture(dirname(capture)), capture)) {
    return(invisible())
  }
  is_pcapng <- identical(readBin(capture, "raw", 4), as.raw(c(10, 13, 13, 10)))
  copy <- file.path(folder, if (is_pcapng) "given.pcapng" else "given.pcap")
  copy_file(capture, copy)
}

write_ping <- function(ping, campaign, folder) {
  path <- function(name) file.path(folder, name)
  capture <- campaign[["given_capture"]]
  if (!is.null(capture)) keep_capture(capture, campaign$path, folder)
  write_table(ping$summary, path("ping-summary.csv"))
  findings <- Filter(Negate(is.null), ping$findings)
  write_text(
    jsonlite::toJSON(findings, auto_unbox = TRUE, digits = NA, na = "null", pretty = TRUE),
    path("ping.json")
  )
  model <- if (file.exists(path("model.json"))) load_model(folder)
  write_ping_traces(ping$samples, folder, model)
}
