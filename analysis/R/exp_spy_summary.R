# Where a spied program's time in MPI went.

# Without a campaign, sizes are divided as on most networks.
USUAL_REGIMES_FROM_BYTES <- c(mice = 0, cats = 1e3, elephants = 64e3)

# Ranks whose own work differs by less than this share of the run count as balanced.
BALANCED_SHARE <- 0.1

totals_by <- function(table, columns, group) {
  sums <- rowsum(table[columns], group)
  cbind(name = rownames(sums), sums, row.names = NULL)
}

spy_regimes <- function(sizes, model = NULL) {
  from_bytes <- vapply(model$regimes, `[[`, 1, "from_bytes")
  if (!length(from_bytes)) from_bytes <- USUAL_REGIMES_FROM_BYTES
  from_bytes[1] <- 0
  regime <- findInterval(sizes$bytes / sizes$messages, from_bytes)
  total <- function(column) vapply(seq_along(from_bytes), \(i) sum(sizes[[column]][regime == i]), 1)
  data.frame(
    name = names(from_bytes), from_bytes = unname(from_bytes), messages = total("messages"),
    bytes = total("bytes"), duration_s = total("duration_s")
  )
}

largest_row <- function(table, values) table[which.max(values), ]

rank_bottleneck <- function(ranks) {
  work_s <- ranks$span_s - ranks$mpi_s
  idlest <- largest_row(ranks, ranks$mpi_s)
  finding(
    "rank_bottleneck", "note",
    is_balanced = diff(range(work_s)) < BALANCED_SHARE * max(ranks$span_s),
    busiest = largest_row(ranks, work_s)$rank, work_s = max(work_s), mean_work_s = mean(work_s),
    idlest = idlest$rank, mpi_share = idlest$mpi_s / idlest$span_s
  )
}

size_bottleneck <- function(sizes, regimes) {
  regime <- largest_row(regimes, regimes$duration_s)
  class <- largest_row(sizes, sizes$duration_s)
  finding(
    "size_bottleneck", "note",
    regime = regime$name, regime_share = regime$duration_s / sum(sizes$duration_s),
    is_collective = class$kind == "collective", from_bytes = class$smallest_bytes,
    to_bytes = class$largest_bytes, share = class$duration_s / sum(sizes$duration_s)
  )
}

spy_bottleneck <- function(log, regimes) {
  pair <- largest_row(log$messages, log$messages$send_s + log$messages$receive_s)
  c(
    if (nrow(log$ranks) > 1) rank_bottleneck(log$ranks),
    finding_per_row("pair_bottleneck", "note", pair),
    if (nrow(log$sizes)) size_bottleneck(log$sizes, regimes)
  )
}

# An empty message is as good as one of 1 byte.
unmeasured_sizes <- function(sizes, range_bytes) {
  outside <- function(rows, size_bytes) {
    if (nrow(rows)) {
      finding(
        "unmeasured_sizes", "doubt",
        size_bytes = size_bytes, from_bytes = range_bytes[1], to_bytes = range_bytes[2],
        messages = sum(rows$messages), share = sum(rows$duration_s) / sum(sizes$duration_s)
      )
    }
  }
  c(
    outside(sizes[sizes$largest_bytes > range_bytes[2], ], max(sizes$largest_bytes)),
    outside(sizes[sizes$smallest_bytes + 1 < range_bytes[1], ], min(sizes$smallest_bytes))
  )
}

# The load of all ranks in equal steps. Each rank's totals grow evenly between its points.
spy_load <- function(load, steps = 120) {
  edges_s <- seq(0, max(load$to_s), length.out = min(steps, max(table(load$rank))) + 1)
  in_steps <- function(column) {
    Reduce(`+`, lapply(split(load, load$rank), function(own) {
      own <- own[order(own$from_s), ]
      after <- cumsum(own[[column]])
      totals <- stats::approx(
        c(own$from_s, own$to_s), c(after - own[[column]], after), edges_s,
        rule = 2, ties = mean
      )
      diff(totals$y)
    })) / diff(edges_s)
  }
  data.frame(
    time_s = edges_s[-1] - diff(edges_s) / 2, messages_per_s = in_steps("messages"),
    bytes_per_s = in_steps("bytes"), collective_bytes_per_s = in_steps("collective_bytes"),
    mpi_share = in_steps("mpi_s") / length(unique(load$rank))
  )
}

summarise_spy_log <- function(log, model = NULL) {
  regimes <- spy_regimes(log$sizes, model)
  calls <- if (nrow(log$calls)) {
    totals_by(log$calls, c("calls", "bytes", "duration_s"), log$calls$call)
  }
  list(
    log = log, regimes = regimes, has_own_regimes = length(model$regimes) > 0,
    calls = if (!is.null(calls)) calls[order(-calls$duration_s), ],
    bottleneck = spy_bottleneck(log, regimes),
    findings = c(
      if (!is_finished(log$metadata)) finding("partial_log", "doubt"),
      finding_per_row("warning", "doubt", data.frame(text = metadata_warnings(log$metadata))),
      if (!is.null(model) && nrow(log$sizes)) unmeasured_sizes(log$sizes, model$range_bytes)
    )
  )
}
