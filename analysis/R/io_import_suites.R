# Benchmark suites print a title above each table. The tables look alike, so only the title tells
# what was timed. A suite has the pattern of its `title`, and `describe(title, lines)`, which gives
# the arguments of new_run(). Its `names(header, cells)` serve where a table has no header.

osu_kind <- function(title, lines) {
  pattern <- "(?i)^OSU MPI(-CUDA|-ROCM|-OPENACC|-SYCL)? (%s)Latency Test$"
  is <- function(words) grepl(sprintf(pattern, words), title, perl = TRUE)
  if (grepl("(?i)^OSU MPI Latency Test$", title, perl = TRUE)) {
    list(name = "osu_latency")
  } else if (is("")) {
    list(name = title, caveat = finding("gpu_buffers", "doubt"))
  } else if (is("Multi |Multi-threaded |Multi-process ")) {
    list(name = title, caveat = finding("several_pairs", "doubt"))
  } else if (is("Persistent ")) {
    list(name = title, caveat = other_calls("persistent requests"))
  } else if (grepl("(?i)bandwidth|message rate", title, perl = TRUE)) {
    list(name = title, unfit = "streams")
  } else {
    list(name = title, unfit = "other_call")
  }
}

imb_kind <- function(title, lines) {
  name <- paste("IMB", title)
  # IMB-P2P has the same title, and pairs up all its processes.
  pairs <- max(
    stated_number(lines, "# groups of"), stated_number(lines, "#processes\\W+#") %/% 2, 1,
    na.rm = TRUE
  )
  if (!grepl("(?i)^(Multi-)?PingPong(SpecificSource|AnySource)?$", title, perl = TRUE)) {
    list(name = name, unfit = "exchange")
  } else if (any(grepl("(?i)#bytes", lines, perl = TRUE))) {
    # Other programs borrow the title, but not the header.
    are_several <- pairs > 1 || grepl("(?i)^Multi-", title, perl = TRUE)
    list(
      name = name,
      caveat = if (are_several) finding("several_pairs", "doubt", pairs = if (pairs > 1) pairs)
    )
  }
}

other_calls <- function(calls) finding("other_calls", "doubt", calls = calls)

# perftest halves the round trip of a write or a send, but a read cannot be halved.
perftest_kind <- function(title, lines) {
  is <- function(pattern) grepl(pattern, title, ignore.case = TRUE)
  unfit <- if (is("BW Test")) "streams" else if (is("Read|Atomic")) "fetches"
  list(name = paste("perftest's", title), unfit = unfit, caveat = other_calls("InfiniBand verbs"))
}

# libfabric's tests of bandwidth print the same table, but send each size once in an iteration.
libfabric_kind <- function(title, lines) {
  row <- grep("^\\W*[0-9]", lines, value = TRUE, perl = TRUE)[1]
  values <- if (!is.na(row)) read_quantity(split_cells(row)[1, ], "size", "B", ".")
  streams <- grepl("(?i)iters", title, perl = TRUE) && isTRUE(values[3] < 1.5 * prod(values[1:2]))
  list(
    name = "libfabric's test", unfit = if (streams) "streams",
    caveat = other_calls("libfabric's calls")
  )
}

skampi_kind <- function(title, lines) {
  is <- function(pattern) grepl(pattern, title, ignore.case = TRUE)
  list(
    name = paste("SKaMPI", title), reading = new_reading(trips = 2),
    unfit = if (!is("ping.?pong") || is("sendrecv")) "other_call",
    caveat = if (!is("ping.?pong(.send.recv)?($|-)")) other_calls(paste("the calls of", title))
  )
}

# After the values of its loops, as in "count= 256", SKaMPI writes the bytes and the time.
skampi_names <- function(header, cells) {
  loops <- max(which(endsWith(cells[1, ], "=")) + 1, grep("=", cells[1, ], fixed = TRUE), 0)
  c(character(loops), "bytes", "time (us)")
}

SUITES <- list(
  OSU = list(
    title = "^[\\s#*]*(OSU\\s.*?\\b(Test|Benchmark))\\b.*", describe = osu_kind,
    names = function(header, cells) header %||% c("Size", "Latency (us)")
  ),
  IMB = list(title = "^#\\s*Benchmarking ([\\w-]+)$", describe = imb_kind),
  perftest = list(
    title = "^\\W*((RDMA_\\w+|Send|Atomic)[\\w ]* (Latency|BW) Test)\\W*$", describe = perftest_kind
  ),
  libfabric = list(
    title = "^\\W*(bytes\\W+(sent|iters))\\W.*usec/xfer.*", describe = libfabric_kind
  ),
  SKaMPI = list(
    title = "^begin result (.+)", describe = skampi_kind, names = skampi_names
  )
)
