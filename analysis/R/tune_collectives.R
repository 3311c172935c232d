# Calibrates the collectives. Estimates make a short list of algorithms, and simulations choose
# from it and set the correction. An estimate stands in only where simulating is too slow.

SHORT_LIST <- 3
MOST_TUNING_MESSAGES <- 5e5
# Above this many messages in a call, only every other octave is simulated.
MANY_MESSAGES <- 3000
# Up to here algorithms are hard to tell apart, and cheap to simulate, even all messages at once.
FEW_RANKS <- 32

# Tables say nothing of the switches, whose links a large alltoall loads ever more unevenly: its
# time grows by this further power of the nodes.
UNSEEN_CONTENTION <- 0.25

cell_ranks <- function(cells) cells$nodes * cells$ranks_per_node

candidate_algorithms <- function(cells) {
  flat <- names(collective_algorithms()[[cells$operation[1]]])
  if (max(cell_ranks(cells)) > FEW_RANKS) flat <- setdiff(flat, "batches")
  c(flat, if (any(cells$nodes > 1 & cells$ranks_per_node > 1)) paste0(TWO_LEVELS, flat))
}

# One operation's `cells`, with a column for each algorithm in `estimated`, `messages` and
# `simulated`. On two ranks all algorithms look alike, so there the library's rules stay.
new_trials <- function(cells, network) {
  algorithms <- c(LIBRARY_RULES, candidate_algorithms(cells))
  estimated <- matrix(NA_real_, nrow(cells), length(algorithms), dimnames = list(NULL, algorithms))
  messages <- simulated <- estimated
  octave <- size_octave(cells$size_bytes)
  is_telling <- octave %in% octave[cell_ranks(cells) > 2]
  for (algorithm in algorithms[-1]) {
    for (rows in split(which(is_telling), layout_name(cells)[is_telling])) {
      own <- cells[rows, ]
      found <- estimate_collective(
        own$operation[1], algorithm, own$nodes[1], own$ranks_per_node[1], own$size_bytes, network
      )
      estimated[rows, algorithm] <- pmax(found$time_s, SHORTEST_TIME_S)
      messages[rows, algorithm] <- found$messages
    }
  }
  messages[, LIBRARY_RULES] <- apply(messages, 1, max, 0, na.rm = TRUE)
  # Each call is ordered and reported along a tree.
  list(
    cells = cells, is_telling = is_telling, estimated = estimated, simulated = simulated,
    messages = messages + 2 * cell_ranks(cells)
  )
}

# For each cell, the algorithms to simulate, from the most likely one on; the last is the library's.
short_lists <- function(trials) {
  lists <- matrix(NA_character_, nrow(trials$cells), SHORT_LIST + 1)
  lists[, 1] <- LIBRARY_RULES
  if (any(trials$is_telling)) {
    cells <- trials$cells[trials$is_telling, ]
    estimated <- trials$estimated[trials$is_telling, , drop = FALSE]
    errors <- algorithm_errors(cells, estimated)
    best <- choose_algorithms(cells, estimated)
    lists[trials$is_telling, ] <- t(mapply(function(best, octave) {
      error <- sort(errors[as.character(octave), ])
      c(union(best, names(error)[is.finite(error)])[seq_len(SHORT_LIST)], LIBRARY_RULES)
    }, best, size_octave(cells$size_bytes)))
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
  is_skipped <- plan$messages > MANY_MESSAGES & size_octave(plan$size_bytes) %% 2 == 0
  plan <- plan[plan$launch == 1 & !is_skipped, ]
  plan <- plan[order(plan$messages), ]
  plan[cumsum(plan$messages) <= MOST_TUNING_MESSAGES, ]
}

simulate_trials <- function(all_trials, model) {
  plan <- planned_trials(all_trials)
  model$machine <- NULL # the samples were taken on the measured nodes
  model$queues$slip_chance <- NULL # an octave's time is a typical one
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
    abs(size_octave(cells$size_bytes) - size_octave(cells$size_bytes[cell])) / 4
  distance[is.na(ratio)] <- Inf
  scale <- if (all(is.na(ratio))) 1 else mean(ratio[distance == min(distance)])
  trials$estimated[cell, algorithm] * scale
}

# Each cell's `algorithm` and `modelled_s`.
settle_trials <- function(trials) {
  cells <- trials$cells
  is_complete <- !anyNA(trials$simulated[, LIBRARY_RULES])
  cells$algorithm <- if (is_complete) {
    choose_algorithms(cells, trials$simulated)
  } else {
    short_lists(trials)[, 1]
  }
  cells$modelled_s <- chosen_times(trials$simulated, cells$algorithm)
  for (cell in which(is.na(cells$modelled_s))) {
    cells$modelled_s[cell] <- standing_in(trials, cell, cells$algorithm[cell])
  }
  cells <- cells[!is.na(cells$modelled_s), ]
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

# An algorithm starts with its octave. A layout that has no small sizes takes the nearest one's.
runtime_rows <- function(cells) {
  octave <- size_octave(cells$size_bytes)
  bind_rows(lapply(split(seq_along(octave), layout_name(cells)), function(own) {
    layout <- cells[own[1], c("nodes", "ranks_per_node")]
    lower <- which(octave < min(octave[own]))
    distance <- layout_distance(cells[lower, ], layout$nodes, layout$ranks_per_node)
    lower <- lower[order(octave[lower], distance)]
    rows <- cells[c(lower[!duplicated(octave[lower])], own), ]
    rows$is_measured <- layout_name(rows) == layout_name(layout)
    rows[names(layout)] <- layout
    rows$from_bytes <- rows$size_bytes
    starts <- rows[c(FALSE, rows$algorithm[-1] != rows$algorithm[-nrow(rows)]), ]
    starts$from_bytes <- 2^(size_octave(starts$size_bytes) - 1) + 1
    starts$is_measured <- logical(nrow(starts))
    rows <- rbind(rows, starts)
    rows <- rows[order(rows$from_bytes), ]
    rows[!duplicated(rows$from_bytes), ]
  }))
}

# For a plain platform: the one algorithm that comes closest at all sizes on the largest layout,
# unless the library's rules explain that.
single_algorithm <- function(cells, network) {
  cells <- cells[cell_ranks(cells) == max(cell_ranks(cells)), ]
  operation <- cells$operation[1]
  errors <- vapply(names(SIMGRID_COPIES[[operation]]), function(algorithm) {
    estimate <- estimate_collective(
      operation, algorithm, cells$nodes[1], cells$ranks_per_node[1], cells$size_bytes, network
    )
    mean(abs(log(estimate$time_s / cells$time_s)))
  }, 1)
  if (length(errors) && mean(cells$algorithm == LIBRARY_RULES) < 0.5) {
    data.frame(operation, algorithm = names(which.min(errors)))
  }
}

# The model, with `collectives`: the runtime's `table`, each operation's `held_out` error, and its
# best `single` algorithm.
tune_collectives <- function(model, summary) {
  cells <- summary[summary$operation %in% COLLECTIVES, ]
  if (!NROW(cells)) {
    return(model)
  }
  if (!can_simulate()) {
    model$findings <- c(model$findings, finding("collectives_untuned", "note"))
    return(model)
  }
  cells$size_bytes <- 8 * ceiling(cells$size_bytes / 8)
  network <- estimated_network(model)
  all_trials <- lapply(split(cells, cells$operation), new_trials, network)
  all_trials <- simulate_trials(all_trials, model)
  settled <- lapply(all_trials, \(trials) without_burst_gains(settle_trials(trials), model))
  table <- bind_rows(lapply(settled, runtime_rows))
  if (isTRUE(model$fullnode$is_from_tables) && is.null(model$machine)) {
    is_contended <- table$operation == "alltoall" & table$algorithm == "pairwise" & table$nodes > 1
    table$growth <- table$growth + UNSEEN_CONTENTION * is_contended
  }
  table$measured_s <- ifelse(table$is_measured, table$time_s, NA)
  table$modelled_s[!table$is_measured] <- NA
  errors <- vapply(all_trials, function(trials) held_out_error(trials$cells, trials$estimated), 1)
  model$collectives[c("table", "single", "held_out")] <- list(
    table = table[c(COLLECTIVE_COLUMNS, "operation", "measured_s", "modelled_s")],
    single = bind_rows(lapply(settled, single_algorithm, network)),
    held_out = data.frame(operation = names(errors), error = unname(errors))[!is.na(errors), ]
  )
  model
}
