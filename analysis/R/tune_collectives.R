# Calibrates the collectives. Estimates make a short list of algorithms, and simulations choose
# from it and set the correction. An estimate stands in only where simulating is too slow, or
# SimGrid is not installed.

SHORT_LIST <- 3
MOST_TUNING_MESSAGES <- 5e5
MOST_ESTIMATED_MESSAGES <- 3e5
# Above this many messages in a call, only every other size bin is simulated.
MANY_MESSAGES <- 3000
# Up to here algorithms are hard to tell apart, and cheap to simulate.
FEW_RANKS <- 32

# Beyond the measured nodes lie switches whose links a large alltoall loads ever more unevenly: its
# time is assumed to grow by this further power of the nodes.
UNSEEN_CONTENTION <- 0.25

# A larger correction, either way, stands for something that the model lacks.
LARGEST_CORRECTION <- 2

cell_ranks <- function(cells) cells$nodes * cells$ranks_per_node

# The `time_s` and the `messages` of each row of `cells`, which names its `algorithm`; and `link_s`,
# which the busiest node's link needs for its bytes.
estimate_collectives <- function(model, cells) {
  nic_bytes_per_s <- max(model$sharing$nic_bytes_per_s, nominal_link(model)$bandwidth_bytes_per_s)
  found <- with_work_folder(function(work) {
    path <- file.path(work, "parameters.txt")
    write_parameters(model_mechanisms(model), path)
    .Call(
      C_estimate_schedules, path, nic_bytes_per_s, cells$operation, cells$algorithm,
      as.integer(cells$nodes), as.integer(cells$ranks_per_node), as.numeric(cells$size_bytes)
    )
  })
  link_s <- (found[3, ] - (burst_bytes(model) %||% 0)) / nic_bytes_per_s
  data.frame(
    time_s = pmax(found[1, ], SHORTEST_TIME_S), messages = found[2, ],
    link_s = pmax(link_s, SHORTEST_TIME_S)
  )
}

# The same, in order of size. Where an algorithm has very many messages, only every fourth size and
# the last are estimated, and the others lie between them.
thinned_estimates <- function(model, cells) {
  series <- paste(cells$algorithm, layout_name(cells))
  is_known <- 1 == stats::ave(cells$nodes, series, FUN = function(all) {
    seq_along(all) %% 4 == 1 | seq_along(all) == length(all)
  })
  found <- data.frame(time_s = rep(NA_real_, nrow(cells)), messages = 0, link_s = 0)
  found[is_known, ] <- estimate_collectives(model, cells[is_known, ])
  is_cheap <- !is_known & stats::ave(found$messages, series, FUN = max) <= MOST_ESTIMATED_MESSAGES
  if (any(is_cheap)) found[is_cheap, ] <- estimate_collectives(model, cells[is_cheap, ])
  for (rows in split(seq_along(series), series)) {
    left <- rows[is.na(found$time_s[rows])]
    known <- setdiff(rows, left)
    between <- \(values) log_interpolate(cells$size_bytes[known], values, cells$size_bytes[left])
    if (length(left)) found[left, ] <- lapply(found[known, ], between)
  }
  found
}

candidate_algorithms <- function(cells) {
  rows <- collective_algorithms()
  has_levels <- any(cells$nodes > 1 & cells$ranks_per_node > 1)
  rows$algorithm[rows$operation == cells$operation[1] & rows$most_ranks >= max(cell_ranks(cells)) &
    (has_levels | !rows$has_two_levels)]
}

# One operation's `cells`, with a column for each algorithm in `estimated`, `link_s`, `messages`
# and `simulated`. On two ranks all algorithms look alike, so there the library's rules stay.
new_trials <- function(cells, model) {
  algorithms <- c(LIBRARY_RULES, candidate_algorithms(cells))
  each <- cells[rep(seq_len(nrow(cells)), length(algorithms)), ]
  each$algorithm <- rep(algorithms, each = nrow(cells))
  found <- thinned_estimates(model, each)
  by_algorithm <- function(values) {
    matrix(values, nrow(cells), length(algorithms), dimnames = list(NULL, algorithms))
  }
  bin <- size_bin(cells$size_bytes)
  list(
    cells = cells, is_telling = bin %in% bin[cell_ranks(cells) > 2],
    estimated = by_algorithm(found$time_s), simulated = by_algorithm(NA_real_),
    link_s = by_algorithm(found$link_s),
    # Each call is ordered and reported along a tree.
    messages = by_algorithm(found$messages) + 2 * cell_ranks(cells)
  )
}

# The estimates by which algorithms are told apart. The library's rules only repeat some of them.
telling_estimates <- function(trials) {
  estimated <- trials$estimated[, colnames(trials$estimated) != LIBRARY_RULES, drop = FALSE]
  estimated[trials$is_telling, , drop = FALSE]
}

# For each cell, the algorithms to simulate, from the most likely one on; the last is the library's.
short_lists <- function(trials) {
  lists <- matrix(NA_character_, nrow(trials$cells), SHORT_LIST + 1)
  lists[, 1] <- LIBRARY_RULES
  if (any(trials$is_telling)) {
    cells <- trials$cells[trials$is_telling, ]
    estimated <- telling_estimates(trials)
    link_s <- trials$link_s[trials$is_telling, , drop = FALSE]
    errors <- algorithm_errors(cells, estimated, link_s)
    best <- choose_algorithms(cells, estimated, link_s)
    lists[trials$is_telling, ] <- t(mapply(function(best, bin) {
      error <- sort(errors[as.character(bin), ])
      c(union(best, names(error)[is.finite(error)])[seq_len(SHORT_LIST)], LIBRARY_RULES)
    }, best, size_bin(cells$size_bytes)))
  }
  lists
}

# Every simulation that the short lists ask for; those of one `launch` have different cells.
planned_trials <- function(all_trials) {
  plan <- bind_rows(lapply(all_trials, function(trials) {
    lists <- short_lists(trials)
    at <- which(!is.na(lists), arr.ind = TRUE)
    messages <- trials$messages[cbind(at[, 1], match(lists[at], colnames(trials$messages)))]
    cell <- at[, 1]
    data.frame(trials$cells[cell, ], cell, launch = at[, 2], algorithm = lists[at], messages)
  }))
  if (max(cell_ranks(plan)) <= FEW_RANKS) {
    return(plan)
  }
  is_skipped <- plan$messages > MANY_MESSAGES & size_bin(plan$size_bytes) %% 2 == 0
  plan <- plan[plan$launch == 1 & !is_skipped, ]
  plan <- plan[order(plan$messages), ]
  plan[cumsum(plan$messages) <= MOST_TUNING_MESSAGES, ]
}

simulate_trials <- function(all_trials, model) {
  plan <- planned_trials(all_trials)
  model$machine <- NULL # the samples were taken on the measured nodes
  model$queues$slip_chance <- NULL # a cell's time is a typical one
  for (rows in split(plan, plan$launch)) {
    table <- data.frame(rows, from_bytes = rows$size_bytes, factor = 1, growth = 0)
    model$collectives$table <- table
    platform <- campaign_platform(model, max(rows$nodes), max(rows$ranks_per_node))
    time_s <- replay_fullnode(platform, rows)
    for (operation in unique(rows$operation)) {
      is_own <- rows$operation == operation
      columns <- match(rows$algorithm[is_own], colnames(all_trials[[operation]]$simulated))
      all_trials[[operation]]$simulated[cbind(rows$cell[is_own], columns)] <- time_s[is_own]
    }
  }
  all_trials
}

# An estimate, scaled as the nearest simulation of its algorithm was.
standing_in <- function(trials, cell, algorithm) {
  cells <- trials$cells
  ratio <- trials$simulated[, algorithm] / trials$estimated[, algorithm]
  distance <- layout_distance(cells, cells$nodes[cell], cells$ranks_per_node[cell]) +
    abs(size_bin(cells$size_bytes) - size_bin(cells$size_bytes[cell])) / 4
  distance[is.na(ratio)] <- Inf
  scale <- if (all(is.na(ratio))) 1 else mean(ratio[distance == min(distance)])
  trials$estimated[cell, algorithm] * scale
}

# Each cell's `algorithm` and `modelled_s`.
settle_trials <- function(trials) {
  cells <- trials$cells
  is_complete <- !anyNA(trials$simulated[, LIBRARY_RULES])
  cells$algorithm <- if (is_complete) {
    choose_algorithms(cells, trials$simulated, trials$link_s)
  } else {
    short_lists(trials)[, 1]
  }
  cells$modelled_s <- chosen_times(trials$simulated, cells$algorithm)
  for (cell in which(is.na(cells$modelled_s))) {
    cells$modelled_s[cell] <- standing_in(trials, cell, cells$algorithm[cell])
  }
  cells$factor <- correction_factors(cells, cells$modelled_s)
  cells$growth <- factor_growth(cells, cells$factor)
  cells
}

# A sample that beat its link drew on a burst, whose level no replay knows. It must not make a loop
# of such calls beat the link too.
without_burst_gains <- function(cells, model) {
  link_s <- cells$size_bytes / nominal_link(model)$bandwidth_bytes_per_s
  has_drawn <- isTRUE(burst_bytes(model) > 0) & cells$nodes > 1 & cells$time_s < link_s
  cells$factor[has_drawn] <- pmax(cells$factor[has_drawn], 1)
  cells
}

# An algorithm starts with its size bin. A layout that has no small sizes takes the nearest one's.
runtime_rows <- function(cells) {
  bin <- size_bin(cells$size_bytes)
  bind_rows(lapply(split(seq_along(bin), layout_name(cells)), function(own) {
    layout <- cells[own[1], c("nodes", "ranks_per_node")]
    lower <- which(bin < min(bin[own]))
    distance <- layout_distance(cells[lower, ], layout$nodes, layout$ranks_per_node)
    lower <- lower[order(bin[lower], distance)]
    rows <- cells[c(lower[!duplicated(bin[lower])], own), ]
    rows$is_measured <- layout_name(rows) == layout_name(layout)
    rows[names(layout)] <- layout
    rows$from_bytes <- rows$size_bytes
    starts <- rows[c(FALSE, rows$algorithm[-1] != rows$algorithm[-nrow(rows)]), ]
    starts$from_bytes <- 2^(size_bin(starts$size_bytes) - 1) + 1
    starts$is_measured <- logical(nrow(starts))
    rows <- rbind(rows, starts)
    rows <- rows[order(rows$from_bytes), ]
    rows[!duplicated(rows$from_bytes), ]
  }))
}

# For a plain platform: the one algorithm that comes closest at all sizes on the largest layout,
# unless the library's rules explain that.
single_algorithm <- function(cells, trials) {
  operation <- cells$operation[1]
  is_largest <- cell_ranks(cells) == max(cell_ranks(cells))
  has_copy <- !is.na(algorithm_rows(operation, colnames(trials$estimated))$simgrid)
  estimated <- trials$estimated[is_largest, has_copy, drop = FALSE]
  errors <- colMeans(abs(log(estimated / cells$time_s[is_largest])))
  if (length(errors) && mean(cells$algorithm[is_largest] == LIBRARY_RULES) < 0.5) {
    data.frame(operation, algorithm = names(which.min(errors)))
  }
}

# Names the operations, and the cell that is farthest off.
correction_findings <- function(cells) {
  off <- abs(log(cells$factor))
  if (any(off > log(LARGEST_CORRECTION))) {
    worst <- cells[which.max(off), ]
    finding(
      "collectives_corrected", "doubt",
      operations = unique(cells$operation[off > log(LARGEST_CORRECTION)]),
      operation = worst$operation, layout = layout_name(worst), size_bytes = worst$size_bytes,
      factor = worst$factor
    )
  }
}

# The model, with `collectives`: the runtime's `table` and `contention`, each operation's `held_out`
# error, and its best `single` algorithm.
tune_collectives <- function(model, summary) {
  cells <- summary[summary$operation %in% COLLECTIVES, ]
  if (!NROW(cells)) {
    return(model)
  }
  cells$size_bytes <- 8 * ceiling(cells$size_bytes / 8)
  typical <- replace(model, "stalls", list(NULL)) # as the cells' times are
  all_trials <- lapply(split(cells, cells$operation), new_trials, typical)
  if (can_simulate()) all_trials <- simulate_trials(all_trials, typical)
  settled <- lapply(all_trials, \(trials) without_burst_gains(settle_trials(trials), model))
  table <- bind_rows(lapply(settled, runtime_rows))
  table$measured_s <- ifelse(table$is_measured, table$time_s, NA)
  table$modelled_s[!table$is_measured] <- NA
  errors <- vapply(all_trials, function(trials) {
    link_s <- trials$link_s[trials$is_telling, , drop = FALSE]
    held_out_error(trials$cells[trials$is_telling, ], telling_estimates(trials), link_s)
  }, 1)
  model$collectives[c("table", "contention", "single", "held_out")] <- list(
    table[c(COLLECTIVE_COLUMNS, "measured_s", "modelled_s")], UNSEEN_CONTENTION,
    bind_rows(Map(single_algorithm, settled, all_trials)),
    data.frame(operation = names(errors), error = unname(errors))[!is.na(errors), ]
  )
  model$findings <- c(
    model$findings, if (!can_simulate()) finding("collectives_estimated", "note"),
    correction_findings(bind_rows(settled))
  )
  model
}
