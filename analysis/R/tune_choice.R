# Which algorithm explains a collective's times, and the correction that is left. `cells` are one
# operation's rows of the full-node summary, and `modelled` has each algorithm's times in a column.
# `link_s` has, in the same way, what a node's link needs for the algorithm's bytes.

# A correction removes an error that all layouts share, so it counts this much less than the others.
COMMON_ERROR_WEIGHT <- 0.25
# Inside one node, libraries often go through shared memory by ways of their own.
ONE_NODE_WEIGHT <- 0.5
# What a switch of algorithm must gain, in error summed over size bins.
SWITCH_COST <- 0.1
# The library's rules hold at every scale, so another algorithm must leave this part of their error.
LIBRARY_PREFERENCE <- 0.6
# An algorithm's error counts this many times at sizes where libraries do not use it. On a few nodes
# a ring is hard to tell from a tree, and on many it is far slower.
UNUSUAL_SIZE_WEIGHT <- 4
# The part of the correction's last step that goes on with each doubling of the nodes.
TREND_WEIGHT <- 0.25

# A difference within this many standard errors is noise.
TELLING_ERRORS <- 3

# Where the data grow with the ranks, an error that grew is traffic that the model lacks. Elsewhere
# it is a further switch, which is crossed once.
GROWING_COLLECTIVES <- c("gather", "scatter", "allgather", "alltoall", "reduce_scatter")

# From and to which size libraries use an algorithm. They choose an alltoall's by the size of a
# block, and a leader's holds those of all the pairs of two nodes' ranks.
usual_bytes <- function(algorithm, cells) {
  row <- algorithm_rows(cells$operation[1], algorithm)
  bytes <- c(row$usual_from_bytes, row$usual_to_bytes)
  if (!row$has_two_levels) {
    return(bytes)
  }
  blocks <- if (row$operation == "alltoall") max(cells$ranks_per_node)^2 else 1
  pmin(bytes / blocks, row$two_levels_to_bytes)
}

# How much an algorithm's error counts in each size bin.
error_weights <- function(algorithm, cells, bins) {
  if (algorithm == LIBRARY_RULES) {
    return(rep(LIBRARY_PREFERENCE, length(bins)))
  }
  usual <- size_bin(usual_bytes(algorithm, cells))
  ifelse(bins < usual[1] | bins > usual[2], UNUSUAL_SIZE_WEIGHT, 1)
}

# A row for each size bin, and a column for each algorithm. Inf where one has no time. No correction
# takes bytes off a link, so what they need beyond the measured time counts in full.
algorithm_errors <- function(cells, modelled, link_s) {
  bin <- size_bin(cells$size_bytes)
  weight <- ifelse(cells$nodes == 1, ONE_NODE_WEIGHT, 1)
  mean_of <- function(values) rowsum(values * weight, bin) / c(rowsum(weight, bin))
  error <- log(cells$time_s / modelled)
  common <- mean_of(error)
  apart <- abs(error - common[as.character(bin), , drop = FALSE])
  beyond <- pmax(log(link_s[, colnames(modelled), drop = FALSE] / cells$time_s), 0)
  errors <- mean_of(apart + beyond) + COMMON_ERROR_WEIGHT * abs(common)
  weights <- lapply(colnames(errors), error_weights, cells, sort(unique(bin)))
  replace(errors * unlist(weights), is.na(errors), Inf)
}

# The column of each row, with the least sum of errors and switches.
cheapest_path <- function(errors, switch_cost) {
  total <- errors
  for (row in seq_len(nrow(errors))[-1]) {
    total[row, ] <- errors[row, ] + pmin(total[row - 1, ], min(total[row - 1, ]) + switch_cost)
  }
  path <- integer(nrow(errors))
  for (row in rev(seq_along(path))) {
    stays <- seq_len(ncol(errors)) == c(path, 0)[row + 1]
    path[row] <- which.min(total[row, ] + switch_cost * !stays)
  }
  path
}

# The algorithm of each cell. Where the best ones fit closely, a smaller gain is worth a switch.
choose_algorithms <- function(cells, modelled, link_s) {
  errors <- algorithm_errors(cells, modelled, link_s)
  path <- cheapest_path(errors, min(SWITCH_COST, 2 * median(apply(errors, 1, min))))
  colnames(modelled)[path[match(size_bin(cells$size_bytes), rownames(errors))]]
}

chosen_times <- function(modelled, algorithms) {
  modelled[cbind(seq_along(algorithms), match(algorithms, colnames(modelled)))]
}

neighbours_median <- function(values) {
  width <- min(7, length(values) - (length(values) + 1) %% 2)
  as.vector(stats::runmed(values, width, "constant"))
}

# A sample or two show no scatter of their own, but the steps between size bins do.
bin_scatter <- function(logs) {
  if (length(logs) > 2) stats::mad(diff(logs), center = 0) / sqrt(2) else 0
}

# Measured over modelled. A cell keeps to its neighbours as far as its noise explains the
# difference; or if its few samples stalled.
correction_factors <- function(cells, modelled_s) {
  logs <- log(cells$time_s / modelled_s)
  level <- stats::ave(logs, layout_name(cells), FUN = neighbours_median)
  own <- logs - level
  is_repeated <- cells$is_repeated %||% FALSE
  is_few <- cells$notice_s > 0 & cells$samples < FEWEST_TO_OUTVOTE & !is_repeated
  is_stalled <- is_few & own > 0 & !is_near(exp(own), 1)
  scatter <- stats::ave(logs, layout_name(cells), FUN = bin_scatter)
  noise <- TELLING_ERRORS * pmax(cells$error, is_few * scatter)
  is_noise <- abs(own) <= noise
  bin <- size_bin(cells$size_bytes)
  layout <- layout_name(cells)
  pooled <- vapply(seq_along(logs), function(cell) {
    agrees <- abs(logs - level[cell]) <= noise[cell]
    mean(c(level[cell], logs[agrees & layout == layout[cell] & abs(bin - bin[cell]) <= 3]))
  }, 1)
  exp(ifelse(is_stalled | is_noise, pooled, logs))
}

# The power of the nodes by which each factor goes on. Only the layouts of most nodes have one, and
# a step that the noise explains is none.
factor_growth <- function(cells, factors) {
  key <- function(nodes) paste(nodes, cells$ranks_per_node, size_bin(cells$size_bytes))
  fewer <- max(cells$nodes[cells$nodes < max(cells$nodes)], 0)
  before <- match(key(fewer), key(cells$nodes))
  step <- log(factors / factors[before])
  noise <- TELLING_ERRORS * sqrt(cells$error^2 + cells$error[before]^2)
  step <- sign(step) * pmax(abs(step) - noise, 0)
  has_trend <- fewer > 1 & cells$nodes > fewer & cells$operation %in% GROWING_COLLECTIVES
  power <- clamp(step / log(max(cells$nodes) / fewer), -1, 1)
  ifelse(has_trend & !is.na(power), TREND_WEIGHT * power, 0)
}

# As the runtime measures it.
layout_distance <- function(rows, nodes, ranks_per_node) {
  100 * ((rows$nodes > 1) != (nodes > 1)) + abs(log(rows$nodes / nodes)) +
    2 * abs(log(rows$ranks_per_node / ranks_per_node))
}

# The typical error on the largest layouts, when only the others choose and correct. NA if there are
# no such others.
held_out_error <- function(cells, modelled, link_s) {
  if (!nrow(cells)) {
    return(NA_real_)
  }
  nodes <- cells$nodes
  is_held <- nodes == max(nodes) &
    (length(unique(nodes[nodes > 1])) > 1 | cells$ranks_per_node == max(cells$ranks_per_node))
  bin <- size_bin(cells$size_bytes)
  is_kept <- !is_held & (nodes > 1 | max(nodes) == 1)
  is_held <- is_held & bin %in% bin[is_kept]
  if (!any(is_held)) {
    return(NA_real_)
  }
  kept <- cells[is_kept, ]
  kept_s <- modelled[is_kept, , drop = FALSE]
  algorithms <- choose_algorithms(kept, kept_s, link_s[is_kept, , drop = FALSE])
  factors <- correction_factors(kept, chosen_times(kept_s, algorithms))
  errors <- vapply(which(is_held), function(cell) {
    distance <- layout_distance(kept, nodes[cell], cells$ranks_per_node[cell])
    nearest <- which.min(ifelse(bin[is_kept] == bin[cell], distance, Inf))
    log(modelled[cell, algorithms[nearest]] * factors[nearest] / cells$time_s[cell])
  }, 1)
  expm1(mean(abs(errors)))
}
