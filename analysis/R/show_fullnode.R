# What is said of full nodes, of collectives, and of the tables that they came from.

TABLE_PARTS <- c(
  links = "A message's time", inside = "A message's time inside a node",
  memory = "What a node's memory carries", card = "The NIC's rates"
)

fullnode_wordings <- function() {
  list(
    layouts_left_out = \(found) {
      sprintf(
        "%s (nodes x ranks per node) was not measured: the cores would be oversubscribed",
        toString(found$layouts)
      )
    },
    collectives_untuned =
      "collectives are not calibrated, since that takes SimGrid: fit again where it is installed",
    collectives_estimated = paste(
      "collectives are calibrated on estimates, which SimGrid would refine: fit again where it is",
      "installed"
    ),
    collectives_corrected = \(found) {
      sprintf(
        paste(
          "no algorithm explains %s within a factor of two, so other layouts may be far off: %s of",
          "%s on %s (nodes x ranks per node) took %.2g times the modelled time"
        ),
        list_some(mpi_name(found$operations)), mpi_name(found$operation),
        format_bytes(found$size_bytes), found$layout, found$factor
      )
    },
    table_source = \(found) {
      part <- c(TABLE_PARTS, stats::setNames(mpi_name(COLLECTIVES), COLLECTIVES))[[found$part]]
      sprintf("%s: from %s", part, list_some(found$files))
    },
    tables_unused = \(found) sprintf("no parameter comes from %s", list_some(found$tables)),
    tables_unplaced = \(found) {
      sprintf(
        "left out %s: nothing says how many ranks ran. Put a line such as `ranks: 64` above each",
        list_some(found$tables)
      )
    },
    table_rows_stalled = \(found) {
      rows <- sprintf("%s at %s B", found$files, format_whole(found$size_bytes))
      sprintf("set aside %s: far from the times of both neighbouring sizes", list_some(rows))
    },
    tables_of_means = \(found) {
      sprintf(
        "only the ranks' mean time is in %s, so the slowest rank's is underrated: run OSU with -f",
        list_some(found$tables)
      )
    }
  )
}

mpi_name <- function(operation) sub("^(.)", "MPI_\\U\\1", operation, perl = TRUE)

say_shared_rates <- function(sharing) {
  rates <- c(
    if (!is.null(sharing$nic_bytes_per_s)) {
      sprintf("the NIC's %s", format_rate(sharing$nic_bytes_per_s))
    },
    if (!is.null(sharing$nic_messages_per_s)) {
      sprintf("its %s million messages/s", three_digits(sharing$nic_messages_per_s / 1e6))
    },
    if (!is.null(sharing$memory_bytes_per_s)) {
      sprintf("the memory's %s", format_rate(sharing$memory_bytes_per_s))
    }
  )
  if (length(rates)) sprintf("A node's ranks share %s.", toString(rates))
}

largest_layout <- function(rows) {
  rows <- rows[rows$nodes == max(rows$nodes), ]
  rows[rows$ranks_per_node == max(rows$ranks_per_node), ]
}

algorithm_starts <- function(rows) {
  rows[c(TRUE, rows$algorithm[-1] != rows$algorithm[-nrow(rows)]), ]
}

algorithm_titles <- function(rows) {
  titles <- algorithm_rows(rows$operation, rows$algorithm)$title
  ifelse(is.na(titles), rows$algorithm, titles)
}

# A row for each operation, on its largest layout.
collective_summary <- function(collectives) {
  bind_rows(lapply(split(collectives$table, collectives$table$operation), function(rows) {
    rows <- largest_layout(rows)
    starts <- algorithm_starts(rows)
    from <- c("", sprintf(" above %s", format_bytes(starts$from_bytes - 1))[-1])
    error <- collectives$held_out$error[collectives$held_out$operation == rows$operation[1]]
    data.frame(
      collective = rows$operation[1], layout = layout_name(rows)[1],
      correction = paste(unique(sprintf("%.2f", range(rows$factor))), collapse = " to "),
      "held out" = if (length(error)) format_percent(error) else "-",
      algorithms = toString(paste0(algorithm_titles(starts), from)), check.names = FALSE
    )
  }))
}

say_collectives <- function(collectives) {
  if (is.null(collectives$table)) {
    return(NULL)
  }
  table <- collectives$table
  errors <- collectives$held_out$error
  sprintf(
    "%d collectives are calibrated, on up to %s (nodes x ranks per node)%s.",
    length(unique(table$operation)), layout_name(largest_layout(table))[1],
    if (length(errors)) {
      sprintf("; cross-validation error on the largest layout: %s", format_percent(mean(errors)))
    } else {
      ""
    }
  )
}

format_fullnode <- function(model, is_verbose) {
  sentences <- c(say_shared_rates(model$sharing), say_collectives(model$collectives))
  details <- if (is_verbose && NROW(model$collectives$table)) collective_summary(model$collectives)
  c(
    if (length(sentences)) format_paragraph(paste(sentences, collapse = " "), indent = 0),
    if (!is.null(details)) format_table(details, c("collective", "algorithms"))
  )
}
