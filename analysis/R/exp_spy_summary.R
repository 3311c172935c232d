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
  busiest <- largest_row(ranks, work_s)
  idlest <- largest_row(ranks, ranks$mpi_s)
  share <- function(row) paste(format_percent(row$mpi_s / row$span_s), "in MPI")
  if (diff(range(work_s)) < BALANCED_SHARE * max(ranks$span_s)) {
    return(sprintf(
      "Rank: all have about the same work, so none holds the rest up. Rank %d waits most (%s).",
      idlest$rank, share(idlest)
    ))
  }
  sprintf(
    "Rank: %d has the most work, %s outside MPI against a mean of %s. Rank %d waits most (%s).",
    busiest$rank, format_seconds(max(work_s)), format_seconds(mean(work_s)), idlest$rank,
    share(idlest)
  )
}

pair_bottleneck <- function(messages) {
  pair <- largest_row(messages, messages$send_s + messages$receive_s)
  sprintf(
    "Pair: %d to %d, with %s messages (%s). The sender spent %s on them, and the receiver %s.",
    pair$source, pair$destination, format_count(pair$messages), format_bytes(pair$bytes),
    format_seconds(pair$send_s), format_seconds(pair$receive_s)
  )
}

size_bottleneck <- function(sizes, regimes) {
  regime <- largest_row(regimes, regimes$duration_s)
  class <- largest_row(sizes, sizes$duration_s)
  share <- function(row) format_percent(row$duration_s / sum(sizes$duration_s))
  sprintf(
    "Sizes: %s take %s of the time spent on messages; %s of %s alone take %s.", regime$name,
    share(regime), ifelse(class$kind == "collective", "collectives", "messages"),
    format_size_range(class$smallest_bytes, class$largest_bytes), share(class)
  )
}

spy_bottleneck <- function(log, regimes) {
  c(
    if (nrow(log$ranks) > 1) rank_bottleneck(log$ranks),
    if (nrow(log$messages)) pair_bottleneck(log$messages),
    if (nrow(log$sizes)) size_bottleneck(log$sizes, regimes)
  )
}

# An empty message is as good as one of 1 byte.
unmeasured_sizes <- function(sizes, range_bytes) {
  describe <- function(rows, side, extreme_bytes) {
    if (nrow(rows)) {
      sprintf(
        "sizes %s %s lie outside the campaign's range of %s: up to %s messages, %s of the time",
        side, format_bytes(extreme_bytes), format_size_range(range_bytes[1], range_bytes[2]),
        format_count(sum(rows$messages)),
        format_percent(sum(rows$duration_s) / sum(sizes$duration_s))
      )
    }
  }
  c(
    describe(sizes[sizes$largest_bytes > range_bytes[2], ], "up to", max(sizes$largest_bytes)),
    describe(
      sizes[sizes$smallest_bytes + 1 < range_bytes[1], ], "down to", min(sizes$smallest_bytes)
    )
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
    warnings = c(
      if (!is_finished(log$metadata)) "the log is partial: the command was not seen to end",
      metadata_warnings(log$metadata),
      if (!is.null(model) && nrow(log$sizes)) unmeasured_sizes(log$sizes, model$range_bytes)
    )
  )
}
