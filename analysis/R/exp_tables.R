# A campaign from a folder of IMB's and OSU's tables, taken at several numbers of ranks.

# What a table stands for among the full-node samples. Of several, the first one here serves.
TABLE_OPERATIONS <- c(
  stats::setNames(COLLECTIVES, COLLECTIVES),
  reduce_scatter_block = "reduce_scatter", gatherv = "gather", scatterv = "scatter",
  allgatherv = "allgather", alltoallv = "alltoall", sendrecv = "ring", exchange = "ring",
  pingpong = "pingpong", bw = "pairs"
)

smallest_time_s <- function(rows) median(rows$time_s[rank(rows$size_bytes) <= 3])

# Two ranks alone may have had a node each, whatever the other tables' ranks had. They did if their
# ping-pong is far slower than the quickest one, or than a ring inside a node.
has_crossed <- function(tables) {
  is_pair <- tables$benchmark == "pingpong" & tables$ranks == 2
  stayed <- tables[tables$nodes == 1 & (is_pair | tables$benchmark == "sendrecv"), ]
  latency_s <- vapply(split(stayed, stayed$table), smallest_time_s, 1)
  crossed <- names(latency_s)[exceeds(latency_s, min(latency_s, Inf), "marked")]
  is_pair & tables$table %in% crossed
}

# A job's own command says where its ranks were. Else they filled nodes of `per_node` in order,
# unless its first two were on different nodes: then they were dealt out in turn.
table_nodes <- function(tables, per_node) {
  per_node_stated <- data.table::fcoalesce(
    tables$job_per_node, ceiling(tables$job_ranks / tables$job_nodes)
  )
  per_node <- data.table::fcoalesce(per_node_stated, as.numeric(per_node))
  tables$nodes <- ceiling(tables$ranks / per_node)
  job <- paste(tables$file, tables$job)
  crossed <- has_crossed(tables) & is.na(per_node_stated)
  # Streams go between the two halves of the ranks. One pair's go where its ping-pong went.
  has_crossing <- any(crossed | tables$benchmark == "pingpong" & tables$ranks == 2 & per_node == 1)
  streams <- tables$benchmark == "bw" & tables$ranks == 2 & is.na(per_node_stated) & has_crossing
  is_apart <- job %in% job[crossed] | streams
  filled <- ceiling(tables$job_ranks / per_node)
  job_nodes <- pmax(filled, tables$job_nodes, 1 + is_apart, na.rm = TRUE)
  ifelse(is_apart | tables$is_cyclic, pmin(tables$ranks, job_nodes), tables$nodes)
}

# Adds each table's `operation`, `nodes` and `ranks_per_node`. A useless table's operation is NA.
placed_tables <- function(tables, per_node) {
  tables$table <- sprintf("%s, line %.0f", tables$file, tables$line)
  tables$operation <- unname(TABLE_OPERATIONS[tables$benchmark])
  is_placed <- !is.na(tables$ranks) & tables$groups == 1
  tables$ranks[!is_placed] <- 0
  tables$nodes <- table_nodes(tables, per_node)
  tables$ranks_per_node <- ceiling(tables$ranks / pmax(tables$nodes, 1))
  is_useless <- tables$ranks < 2 | (tables$benchmark == "bw" & tables$nodes != 2)
  tables$operation[is_useless | is.na(tables$is_block)] <- NA
  tables
}

# One time for each operation, layout and size, in the full-node experiment's terms.
table_samples <- function(tables) {
  tables <- tables[!is.na(tables$operation), ]
  choice <- match(tables$benchmark, names(TABLE_OPERATIONS))
  first <- stats::ave(choice, paste(tables$operation, layout_name(tables)), FUN = min)
  tables <- tables[choice == first, ]
  # An exchange is a ring in both directions.
  tables$time_s <- tables$time_s / ifelse(tables$benchmark == "exchange", 2, 1)
  is_split <- tables$operation == "reduce_scatter" & !tables$is_block
  tables$size_bytes[is_split] <- tables$size_bytes[is_split] %/% tables$ranks[is_split]
  # Libraries return at once from an empty collective.
  tables[!tables$operation %in% COLLECTIVES[-1] | tables$size_bytes >= 8, ]
}

# A shared machine stalls a row now and then. The ping-pong's own fit sets such rows aside.
is_stalled_row <- function(rows) {
  is_stalled <- logical(nrow(rows))
  for (own in split(seq_len(nrow(rows)), rows$table)) {
    own <- own[order(rows$size_bytes[own])]
    if (length(own) > 2 && rows$operation[own[1]] %in% c("ring", COLLECTIVES)) {
      is_stalled[own[-1]] <- is_lone_row(rows[own, ])[-1]
    }
  }
  is_stalled
}

# Past its best rate, a ring that is hardly slower than inside one node shows the memory's pace.
without_memory_bound <- function(ring, rows) {
  inside <- by_size(rows[rows$operation == "ring" & rows$nodes == 1 & ring$nodes[1] > 1, ])
  inside_s <- inside$time_s[match(ring$size_bytes, inside$size_bytes)]
  shows_links <- exceeds(ring$time_s, inside_s, "clear") %in% c(TRUE, NA)
  best_bytes <- ring$size_bytes[which.max(ring$size_bytes / ring$time_s)]
  ring[ring$size_bytes <= max(best_bytes, ring$size_bytes[shows_links]), ]
}

# The rows that give the time of a message between two nodes, or inside the only one: the ping-pong
# of the fewest pairs, or else the ring of the most nodes, in which one message leaves each node.
link_rows <- function(rows, path) {
  reached <- rows[(rows$nodes > 1) == any(rows$nodes > 1), ]
  pingpongs <- reached[reached$operation == "pingpong", ]
  rings <- reached[reached$operation == "ring", ]
  if (nrow(pingpongs)) {
    return(pingpongs[pingpongs$ranks == min(pingpongs$ranks), ])
  }
  if (!nrow(rings)) {
    refuse(
      "no table of %s shows what a message takes%s: add IMB's Sendrecv, or a ping-pong%s", path,
      if (any(rows$nodes > 1)) " between nodes" else "",
      if (any(rows$nodes > 1)) " between two nodes" else ""
    )
  }
  without_memory_bound(rings[rings$ranks == max(rings$ranks), ], rows)
}

# Which tables set which part of the model.
table_sources <- function(rows, links) {
  is_inside <- rows$nodes == 1
  of_nic <- c(intersect("pairs", rows$operation), "alltoall")[1]
  parts <- c(list(
    links = links, inside = rows[is_inside & rows$operation == "pingpong" & links$nodes[1] > 1, ],
    memory = rows[is_inside & rows$operation == "ring", ],
    card = rows[!is_inside & rows$operation == of_nic, ]
  ), split(rows, factor(rows$operation, COLLECTIVES)))
  parts <- Filter(nrow, parts)
  do.call(c, unname(Map(function(part, rows) {
    finding("table_source", "note", part = part, files = unique(rows$file))
  }, names(parts), parts)))
}

# Tables of one operation and layout are pooled. If they are far apart, their ranks were not where
# we take them to be. Ping-pongs set every other time, so theirs is refused.
disagreement_findings <- function(rows) {
  do.call(c, unname(lapply(split(rows, paste(rows$operation, layout_name(rows))), function(rows) {
    runs <- lapply(split(rows, rows$table), function(table) list(rows = table))
    ratios <- run_ratios(runs)
    apart <- names(runs)[arrayInd(which.max(ratios), dim(ratios))]
    if (max(ratios) <= RUN_SPREAD[["largest"]]) {
      return(NULL)
    }
    if (rows$operation[1] == "pingpong") {
      refuse(
        "the ping-pongs of %s and of %s are %.1f times apart. %s", apart[2], apart[1], max(ratios),
        "Put each one's command above it, such as `srun -N 2 -n 2`, or take one out of the folder"
      )
    }
    finding("tables_disagree", "doubt", tables = apart, factor = max(ratios))
  })))
}

folder_findings <- function(tables, rows, links, stalled) {
  unplaced <- unique(tables$table[tables$ranks == 0 & tables$groups == 1])
  unsized <- unique(tables$table[is.na(tables$is_block)])
  unused <- setdiff(tables$table, c(rows$table, unplaced, unsized))
  means <- unique(rows$table[!rows$slowest & rows$operation %in% COLLECTIVES])
  c(
    attr(tables, "findings"), table_sources(rows, links), disagreement_findings(rows),
    if (length(unplaced)) finding("tables_unplaced", "doubt", tables = unplaced),
    if (length(unsized)) finding("tables_unsized", "doubt", tables = unsized),
    if (length(unused)) finding("tables_unused", "note", tables = unused),
    if (nrow(stalled)) {
      finding("table_rows_stalled", "note", files = stalled$file, size_bytes = stalled$size_bytes)
    },
    if (length(means)) finding("tables_of_means", "doubt", tables = means)
  )
}

tables_campaign <- function(path, per_node) {
  if (!dir.exists(path)) refuse_usage("--table-ranks-per-node takes a folder, not %s", path)
  tables <- placed_tables(read_benchmark_tables(path), per_node)
  rows <- table_samples(tables)
  is_stalled <- is_stalled_row(rows)
  stalled <- rows[is_stalled, ]
  rows <- rows[!is_stalled, ]
  links <- link_rows(rows, path)
  zoo <- data.frame(
    operation = "pingpong", size_bytes = links$size_bytes, start_s = 0,
    duration_s = signif(2 * links$time_s, 10)
  )
  campaign <- imported_campaign(toString(unique(rows$suite)), path, zoo, no_calls(), c(
    list(Operations = "pingpong", Summary = "yes"),
    findings_as_metadata(folder_findings(tables, rows, links, stalled))
  ))
  if (links$nodes[1] == 1) campaign$metadata$zoo$Hosts <- "node-1, node-1"
  campaign$metadata$fullnode <- list(
    "Format-Version" = as.character(CAMPAIGN_FORMAT), "Links-From" = links$operation[1],
    Finished = "yes"
  )
  campaign$fullnode <- data.frame(
    rows[c("operation", "nodes", "ranks_per_node", "size_bytes")],
    steps = 1, start_s = 0, notice_s = 0, duration_s = signif(rows$time_s, 10), row.names = NULL
  )
  campaign
}
