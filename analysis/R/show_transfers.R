# What is said of one-sided calls, non-blocking collectives, packing and buffers.

TRANSFER_WORDS <- c(
  put = "MPI_Put and a flush", get = "MPI_Get and a flush",
  accumulate = "MPI_Accumulate and a flush", train = "a train of puts",
  put_duplex = "a put in each direction", train_duplex = "a train of puts in each direction",
  atomic = "MPI_Fetch_and_op and a flush", put_away = "a put while its target computes",
  lock = "a put under an exclusive lock", fence = "MPI_Win_fence", put_fence = "a put and a fence",
  pscw = "post, start, complete and wait", allreduce = "MPI_Allreduce",
  iallreduce = "MPI_Iallreduce", alltoall = "MPI_Alltoall", ialltoall = "MPI_Ialltoall",
  iallreduce_away = "the wait for MPI_Iallreduce after computing", round_trip = "a ping-pong",
  isend_exchange = "an exchange by MPI_Isend", neighbours = "MPI_Neighbor_allgather",
  exchange = "an exchange", bsend = "MPI_Bsend",
  flood = "an eager send to a late receiver"
)

name_transfers <- function(rows) {
  shape <- sprintf(
    " of %s blocks, %s apart", format_bytes(rows$block_bytes), format_bytes(rows$stride_bytes)
  )
  sprintf(
    "%s%s (transfers: %s, %s)", TRANSFER_WORDS[rows$test], ifelse(rows$block_bytes > 0, shape, ""),
    PATH_WORDS[rows$path], name_sizes(rows)
  )
}

ASSUMED_WORDS <- c(
  window = "one-sided calls are timed as messages",
  nonblocking = "non-blocking collectives are timed as blocking ones",
  packing = "packing a non-contiguous datatype is timed as a copy of its cache lines",
  buffered = "a buffered send is timed as a plain copy",
  eager_buffer = "eager sends block behind 4 MiB that the receiver has not taken",
  storage = "MPI-IO uses storage of 1 GB/s for all ranks together, and 200 us for each access",
  traffic = "computing has a third of a triad's memory traffic, which only Linux 5.4 lets us probe"
)

transfers_wordings <- function() {
  list(assumed_costs = \(found) {
    sprintf(
      "this program has costs that were not measured, or are switched off. Assumed instead: %s",
      paste(ASSUMED_WORDS[found$mechanisms], collapse = "; ")
    )
  })
}

# One path's figures by name, with NULL for what was not measured.
transfers_figures <- function(path) {
  window <- path$window
  seconds <- function(time_s) if (length(time_s)) format_seconds(time_s)
  access <- function(curve) if (length(curve)) format_seconds(curve_time(curve, 8))
  span <- function(values, format) {
    if (length(values)) paste(unique(format(range(values))), collapse = " to ")
  }
  shapes <- path$packing$shapes
  doubles <- shapes[shapes$block_bytes == 8, ]
  copy <- utils::tail(path$buffered$copies, 1)
  limits <- c(
    sprintf("%.0f messages", path$eager_buffer$messages),
    if (length(path$eager_buffer$bytes)) format_bytes(path$eager_buffer$bytes)
  )
  list(
    "MPI_Put of 8 B and a flush" = access(window$put),
    "MPI_Get of 8 B and a flush" = access(window$get),
    "MPI_Accumulate of 8 B and a flush" = access(window$accumulate),
    "Lock and unlock add" = seconds(window$lock_s), "MPI_Win_fence" = seconds(window$fence_s),
    "Post, start, complete and wait" = seconds(window$pscw_s),
    "A put waits for its target to call MPI" = c("no", "yes")[window$needs_target + 1],
    "MPI_Iallreduce over MPI_Allreduce" = span(path$nonblocking$allreduce$factor, three_digits),
    "Of a collective, advances while ranks compute" =
      span(path$nonblocking$progress_share, format_percent),
    "A neighbourhood collective adds to its messages" = seconds(path$neighbourhood$setup_s),
    "Packing and unpacking a strided double" =
      span(8 * doubles$work_s / doubles$size_bytes, format_seconds),
    "MPI_Bsend copies a megabyte in" = seconds(1e6 * copy$time_s / copy$size_bytes),
    "Eager sends block behind" = if (length(limits)) paste(limits, collapse = " or ")
  )
}

report_transfers <- function(model) {
  paths <- model_paths(model)
  if (is_one_node(model)) paths <- paths["inside"]
  figures <- Filter(\(path) any(lengths(path)), lapply(paths, transfers_figures))
  page_section("Windows, progress and packing", if (length(figures)) {
    columns <- lapply(figures, vapply, \(text) c(text, "not measured")[1], "")
    table <- data.frame(names(columns[[1]]), columns, row.names = NULL)
    list(
      page_text("Only smpi-zoo simulate uses these. It derives what is missing, and says so."),
      page_table(stats::setNames(table, c("what", PATH_WORDS[names(figures)])))
    )
  })
}
