# How a sweep scales. Each point is compared with the smallest layout on its own network.

EFFICIENT <- 0.7

network_of <- function(rows) paste(rows$latency_s, rows$bytes_per_s)

varies <- function(values) length(unique(values)) > 1

# What is added: ranks, or for a trace, whose ranks are fixed, nodes. NULL if only networks vary.
scaled_column <- function(rows) Find(\(column) varies(rows[[column]]), c("ranks", "nodes"))

# For each row, the one that it is compared with.
base_rows <- function(rows) {
  column <- scaled_column(rows)
  line <- if (is.null(column)) rep("", nrow(rows)) else network_of(rows)
  size <- if (is.null(column)) seq_len(nrow(rows)) else rows[[column]]
  ranked <- order(is.na(rows$predicted_s), size, rows$nodes)
  rows[ranked[match(line, line[ranked])], ]
}

# The power of the ranks with which all their computing grows: 0 for a fixed problem, and 1 for one
# that grows as they do. NA if nothing was timed.
work_exponent <- function(rows) {
  rows <- rows[(rows$computing_s > 0) %in% TRUE, ]
  if (!varies(rows$ranks)) {
    return(NA)
  }
  stats::cov(log(rows$ranks), log(rows$computing_s * rows$ranks)) / stats::var(log(rows$ranks))
}

# The column that the problem grows with, or NULL for strong scaling. A program may be told its
# ranks only to divide a fixed problem, which its computing then shows.
problem_growth <- function(rows, command, scaling = NULL) {
  named <- growing_with(command)
  if (!is.null(scaling)) {
    if (scaling == "weak") named %||% "ranks"
  } else if (!identical(named, "ranks") || !isTRUE(work_exponent(rows) < 0.25)) {
    named
  }
}

# Adds `speedup`, which counts the work of a problem that grows with the column `growth`; its
# `ideal_speedup`; the `efficiency`, which is their ratio; and `node_hours`.
with_scaling <- function(rows, growth = NULL) {
  base <- base_rows(rows)
  ratio <- function(column, otherwise) {
    if (is.null(column)) otherwise else rows[[column]] / base[[column]]
  }
  speedup <- ratio(growth, 1) * base$predicted_s / rows$predicted_s
  ideal <- ratio(scaled_column(rows), NA)
  added <- list(
    speedup = speedup, ideal_speedup = ideal, efficiency = speedup / ideal,
    node_hours = rows$nodes * rows$predicted_s / 3600
  )
  replace(rows, names(added), lapply(added, signif, 7))
}

# For each network, the row of the largest layout that is efficient; of equal ones, the cheapest.
largest_efficient <- function(rows) {
  rows <- rows[(rows$efficiency >= EFFICIENT) %in% TRUE, ]
  rows <- rows[order(-rows$ideal_speedup, rows$node_hours), ]
  best <- rows[!duplicated(network_of(rows)), ]
  best[order(as.numeric(rownames(best))), ]
}
