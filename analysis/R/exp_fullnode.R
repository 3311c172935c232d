# Full nodes: what the ranks of a node share, and what collectives take.

COLLECTIVES <- c(
  "barrier", "bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "alltoall",
  "reduce_scatter"
)

# Only other tools' tables bring a ping-pong.
FULLNODE_OPERATIONS <- c("ring", "pairs", "copy", "sum", "pingpong", COLLECTIVES)

fullnode_experiment <- function() {
  list(
    tables = list(fullnode = list(
      operation = FULLNODE_OPERATIONS, nodes = "count", ranks_per_node = "count",
      size_bytes = "size", steps = "count", start_s = "number", notice_s = "seconds",
      duration_s = "seconds"
    )),
    summarise = summarise_fullnode,
    write = function(summary, campaign, folder) {
      summary$is_repeated <- NULL
      write_table(summary, file.path(folder, "fullnode-summary.csv"))
    },
    derived = "fullnode-summary.csv",
    fit = function(campaign, summary, model) {
      if (!is.null(summary)) fit_fullnode(campaign, summary, model)
    },
    findings = function(model) {
      left_out <- model$fullnode$left_out
      if (length(left_out)) finding("layouts_left_out", "note", layouts = left_out)
    }
  )
}

# Power-of-two bins: libraries change their ways just above a power of two.
size_bin <- function(size_bytes) ceiling(log2(pmax(size_bytes, 0.5)))

# On logarithmic axes, straight between the points and flat beyond them.
log_interpolate <- function(x, y, at) {
  if (length(x) == 1) {
    return(rep(y, length(at)))
  }
  exp(stats::approx(log1p(x), log(y), log1p(at), rule = 2)$y)
}

# One time for each size bin of one operation on one layout, and its relative standard `error`. The
# medians of size and time lie on the curve, but miss a second mode; the typical mean adds it.
# A time `is_repeated` if its samples agree, as stalls hardly do.
summarise_bins <- function(rows) {
  bin <- size_bin(rows$size_bytes)
  each <- function(values, summarise) as.vector(tapply(values, bin, summarise))
  middle <- function(values) exp(median(log(pmax(values, SHORTEST_TIME_S))))
  size_bytes <- round(each(rows$size_bytes, middle))
  rough_s <- each(rows$time_s, middle)
  ratio <- rows$time_s / log_interpolate(size_bytes, rough_s, rows$size_bytes)
  samples <- each(ratio, length)
  scatter <- if (any(samples > 1)) stats::mad(log(ratio), 0) else 0
  data.frame(
    rows[1, c("operation", "nodes", "ranks_per_node")],
    size_bytes,
    time_s = rough_s * each(ratio, typical_mean),
    error = scatter / sqrt(pmax(samples - 1, 1)), samples, notice_s = each(rows$notice_s, median),
    is_repeated = samples > 1 & !exceeds(each(ratio, max), each(ratio, min), "slight"),
    row.names = NULL
  )
}

# A ring's or a stream's `time_s` is that of one step.
fullnode_samples <- function(campaign) {
  rows <- campaign$fullnode
  metadata <- campaign$metadata$fullnode
  rows$operation <- as.character(rows$operation)
  timer_s <- metadata_number(metadata, "Timer-Cost-Seconds", 0)
  rows$time_s <- pmax(rows$duration_s - timer_s, SHORTEST_TIME_S) / rows$steps
  rows$is_oversubscribed <- oversubscribed_rows(campaign, "fullnode", rows)
  rows
}

summarise_fullnode <- function(campaign) {
  if (!NROW(campaign$fullnode)) {
    return(NULL)
  }
  rows <- fullnode_samples(campaign)
  cells <- bind_rows(lapply(split(rows, paste(rows$operation, layout_name(rows))), function(rows) {
    cells <- summarise_bins(rows)
    cells <- cells[!times_the_scheduler(cells$time_s, rows$is_oversubscribed[1]), ]
    if (is_summary(campaign) || sum(cells$samples) >= FEWEST_TO_OUTVOTE) cells
  }))
  if (nrow(cells)) take_rows(cells, order(cells$operation, cells$nodes, cells$ranks_per_node))
}

# A curve through every point. Between two points it is a straight line if that has no negative
# coefficient, and else flat or proportional, with a jump halfway.
curve_through <- function(size_bytes, time_s) {
  last <- length(size_bytes)
  held <- function(at, is_flat) {
    new_curve(0, time_s[at] * is_flat, if (is_flat) 0 else time_s[at] / size_bytes[at])
  }
  pieces <- lapply(seq_len(last - 1), function(at) {
    line <- line_through(size_bytes[at + 0:1], time_s[at + 0:1])
    if (all(line >= 0)) {
      return(new_curve(size_bytes[at], line[1], line[2]))
    }
    halves <- rbind(held(at, line[2] < 0), held(at + 1, line[2] < 0))
    replace(halves, "from_bytes", c(size_bytes[at], floor(sqrt(prod(size_bytes[at + 0:1] + 1)))))
  })
  end <- replace(held(last, size_bytes[last] == 0), "from_bytes", size_bytes[last])
  curve <- bind_rows(c(pieces, list(end)))
  curve$from_bytes[1] <- 0
  simplify_curve(curve[!duplicated(curve$from_bytes, fromLast = TRUE), ])
}

cells_curve <- function(cells) if (nrow(cells)) curve_through(cells$size_bytes, cells$time_s)

# Work on memory grows with the size, so a size that stands out from both neighbours stalled.
work_curve <- function(cells) {
  cells_curve(if (nrow(cells) > 2) cells[!is_lone_row(cells), ] else cells)
}

# The rate of messages that left the first node in each stream, without the first one's way.
stream_rates <- function(rows, model) {
  rows <- rows[rows$operation == "pairs", ]
  latency_s <- pmin(curve_time(model$curves$pingpong, 0), rows$duration_s / 2) * (rows$steps > 1)
  rows$messages_per_s <- rows$ranks_per_node * rows$steps / (rows$duration_s - latency_s)
  rows
}

# The rate of the most pairs. A short campaign has a sample or two of those, so until there are
# `enough`, fewer pairs count too, as long as they reach about the same rate.
saturated_rate <- function(per_s, pairs, enough) {
  rate_of <- function(values) 1 / typical_mean(1 / values)
  kept <- NULL
  for (own in rev(split(per_s, pairs))) {
    rates <- c(rate_of(own), rate_of(kept %||% own))
    if (length(kept) >= enough || exceeds(max(rates), min(rates), "clear")) break
    kept <- c(kept, own)
  }
  if (length(kept)) rate_of(kept) else NA_real_
}

# The rate of messages is a limit only if pairs hinder each other, and the bytes do not explain it.
fit_nic <- function(rows, model, enough) {
  rows <- stream_rates(rows, model)
  if (max(rows$ranks_per_node, 0) < 2) {
    return(NULL)
  }
  pairs <- range(rows$ranks_per_node)
  large <- rows[rows$size_bytes > max(rows$size_bytes[rows$ranks_per_node == pairs[2]]) / 4, ]
  small <- rows[rows$size_bytes <= 64, ]
  small_per_s <- vapply(pairs, function(count) {
    own <- small[small$ranks_per_node <= count, ]
    saturated_rate(own$messages_per_s, own$ranks_per_node, enough)
  }, 1)
  bytes_per_s <- saturated_rate(
    large$messages_per_s * large$size_bytes, large$ranks_per_node, enough
  )
  each_per_s <- small_per_s / c(pairs[1], max(small$ranks_per_node, 1))
  is_limit <- pairs[1] == pairs[2] || exceeds(each_per_s[1], each_per_s[2], "clear")
  list(
    nic_bytes_per_s = bytes_per_s,
    nic_messages_per_s = if (isTRUE(is_limit && 128 * small_per_s[2] < bytes_per_s)) small_per_s[2]
  )
}

# For how long a message of each size holds its node's memory: its part of a full node's ring, where
# that is slower than the emptiest node's.
fit_memory <- function(cells) {
  inside <- cells[cells$nodes == 1 & cells$operation %in% c("ring", "pingpong"), ]
  most <- max(inside$ranks_per_node[inside$operation == "ring"], 0)
  if (most <= min(inside$ranks_per_node, Inf)) {
    return(NULL)
  }
  full <- inside[inside$operation == "ring" & inside$ranks_per_node == most, ]
  alone <- inside[inside$ranks_per_node == min(inside$ranks_per_node), ]
  alone <- alone[alone$operation == alone$operation[1], ]
  alone_s <- log_interpolate(alone$size_bytes, alone$time_s, full$size_bytes)
  is_hindered <- exceeds(stats::runmed(full$time_s / alone_s, 1 + 2 * (nrow(full) > 2)), 1, "clear")
  if (!any(is_hindered)) {
    return(NULL)
  }
  large <- utils::tail(full[is_hindered, ], 3)
  bytes_per_s <- most * median(large$size_bytes / large$time_s)
  held_s <- pmin(full$time_s / most, ifelse(is_hindered, Inf, full$size_bytes / bytes_per_s))
  list(memory = curve_through(full$size_bytes, held_s), memory_bytes_per_s = bytes_per_s)
}

fit_fullnode <- function(campaign, cells, model) {
  layouts <- unique(cells[c("nodes", "ranks_per_node")])
  enough <- if (is_summary(campaign)) 1 else FEWEST_FOR_MEAN # a table's row is a mean already
  nic <- fit_nic(fullnode_samples(campaign), model, enough)
  fields <- lapply(FUN = Filter, f = length, list(
    fullnode = list(
      layouts = take_rows(layouts, order(layouts$nodes, layouts$ranks_per_node)),
      left_out = metadata_list(campaign$metadata$fullnode, "Left-Out")
    ),
    collectives = list(
      copying = work_curve(cells[cells$operation == "copy", ]),
      reducing = work_curve(cells[cells$operation == "sum", ])
    ),
    sharing = c(model$sharing, nic, fit_memory(cells))
  ))
  links_from <- campaign$metadata$fullnode[["Links-From"]]
  if (is.null(links_from)) fields else fit_from_tables(fields, model, cells, links_from)
}

# An alltoall is the one table that shows what a NIC can carry, where none has many pairs.
alltoall_bytes_per_s <- function(cells) {
  cells <- cells[cells$operation == "alltoall" & cells$nodes > 1, ]
  if (nrow(cells)) max(cells$ranks_per_node^2 * (cells$nodes - 1) * cells$size_bytes / cells$time_s)
}

# A row of a table stays only if the curve through the others misses it. Among messages of less than
# a double, only noise differs.
needed_rows <- function(rows) {
  rows <- rows[rows$size_bytes >= 8, ]
  all <- rows
  while (nrow(rows) > 2) {
    misfits <- vapply(seq_len(nrow(rows) - 2) + 1, function(row) {
      others <- curve_through(rows$size_bytes[-row], rows$time_s[-row])
      max(abs(curve_time(others, all$size_bytes) / all$time_s - 1))
    }, 1)
    if (min(misfits) > SUMMARY_TOLERANCE) break
    rows <- rows[-(which.min(misfits) + 1), ]
  }
  rows
}

# The fields that only tables leave to the full nodes. A ring of small messages goes at the pace at
# which a rank can send them, so its time is the sender's. Nothing times a copy or a sum: they take
# as long as the quickest bytes inside a node.
fit_from_tables <- function(fields, model, cells, links_from) {
  fields$fullnode$is_from_tables <- TRUE
  inside <- cells[cells$operation == "pingpong" & cells$nodes == 1, ]
  inside <- inside[inside$ranks_per_node == min(inside$ranks_per_node, Inf), ]
  if (nrow(inside)) {
    fields$collectives$copying <- new_curve(0, 0, min(inside$time_s / inside$size_bytes))
    fields$collectives$reducing <- fields$collectives$copying
  }
  if (nrow(inside) > 2 && max(cells$nodes) > 1) {
    fields$inside <- list(range_bytes = range(inside$size_bytes), pingpong = summary_curve(inside))
  }
  fields$sharing$nic_bytes_per_s <- fields$sharing$nic_bytes_per_s %||% alltoall_bytes_per_s(cells)
  if (links_from == "ring") {
    rings <- cells[cells$operation == "ring", ]
    ranks <- rings$nodes * rings$ranks_per_node
    rings <- rings[ranks == max(ranks) & rings$size_bytes <= model$range_bytes[2], ]
    rings <- needed_rows(rings)
    ring <- cells_curve(rings)
    # Large messages keep the summary's pieces, which grow no more slowly than the wire.
    large <- model$curves$send[-1, ]
    fields$curves <- assumed_curves(rbind(ring[ring$from_bytes < large$from_bytes[1], ], large))
    # That rank also receives from inside its node.
    inside_s <- curve_time(fields$inside$pingpong %||% new_curve(0, 0, 0), rings$size_bytes)
    rings$time_s <- pmax(rings$time_s - ASSUMED_OVERHEAD_PART * inside_s, rings$time_s / 2)
    eager <- cells_curve(rings)
    eager <- eager[eager$from_bytes < ASSUMED_SYNCHRONOUS_BYTES, ]
    waiting <- new_curve(ASSUMED_SYNCHRONOUS_BYTES, ring$intercept_s[1], 0)
    fields$curves$isend <- rbind(eager, waiting)
  }
  fields
}
