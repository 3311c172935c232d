# What `simulate --explain` adds to a prediction, from the logs of its one simulation.

# The slowdowns for which the tolerated latency is sought. The table has the first.
TOLERATED_COSTS <- c(0.01, 0.02, 0.05)

MOST_PATH_LEGS <- 10000
MOST_SHOWN_LINKS <- 6

# The runtime's parameters. `--latency` lengthens all routes by the factor of this one.
explanation_parameters <- function(model, request) {
  route_s <- model[["what_if"]]$route_s %||% request$file$route_s %||% nominal_link(model)$latency_s
  list(explanation.route_s = if (is.na(route_s)) 0 else route_s)
}

# The busiest `links` of each kind, with their `load` in each period of the run.
read_link_loads <- function(work, end_s) {
  table <- file.path(work, "links.csv")
  links <- if (file.exists(table)) utils::read.csv(table, colClasses = c(name = "character"))
  if (!NROW(links)) {
    return(NULL)
  }
  log <- file.path(work, "links.log")
  busy_s <- matrix(readBin(log, "double", file.size(log) / 8), ncol = nrow(links))
  period_s <- links$period_s[1]
  periods <- ceiling(end_s / period_s)
  # The periods end with the last message, which may be long before the run does.
  joined <- 2^max(ceiling(log2(periods / nrow(busy_s))), 0)
  busy_s <- unname(rowsum(busy_s, (seq_len(nrow(busy_s)) - 1) %/% joined))
  links$mean_load <- colSums(busy_s) / end_s
  ranked <- order(-links$mean_load, links$name)
  shown <- ranked[data.table::rowid(links$is_uplink[ranked]) <= MOST_SHOWN_LINKS]
  periods <- ceiling(periods / joined)
  widths_s <- pmin(joined * period_s, end_s - (seq_len(periods) - 1) * joined * period_s)
  links <- links[shown, ]
  links$load <- lapply(shown, function(link) {
    c(busy_s[, link], numeric(periods))[seq_len(periods)] / widths_s
  })
  links
}

# `delay_s_per_s` is what each second of added latency costs, up to each of TOLERATED_COSTS. Unlike
# the tolerance it is a total, so that steps add up.
network_sensitivity <- function(joins_path, account) {
  span_s <- as.numeric(account$ranks$span_s)
  costs_s <- rev(TOLERATED_COSTS) * max(span_s, SHORTEST_TIME_S)
  last_joins <- as.numeric(account$strands$join)
  found <- .Call(C_network_sensitivity, joins_path, last_joins, max(span_s) - span_s, costs_s)
  list(
    delay_s_per_s = rev(costs_s / found[seq_along(costs_s)]),
    bandwidth_gain_s = max(found[length(found)], 0)
  )
}

latency_tolerances <- function(prediction) {
  slopes <- prediction$delay_s_per_s
  ifelse(slopes > 0, TOLERATED_COSTS * prediction$span_s / slopes, Inf)
}

# The fields that a prediction gains. `work` is the folder of a simulation that has succeeded.
read_explanation <- function(work, account, timeline_bytes) {
  log <- function(name) file.path(work, paste0(name, ".log"))
  ranks <- nrow(account$ranks)
  end_s <- max(account$strands$end_s, SHORTEST_TIME_S)
  last_join <- account$strands$join[which.max(account$ranks$span_s)]
  sensitivity <- network_sensitivity(log("joins"), account)
  path <- .Call(C_critical_path, log("joins"), log("calls"), last_join, ranks, MOST_PATH_LEGS)
  calls <- data.frame(
    call = .Call(C_list_calls)$name, inside_s = path$calls_s[1, ], before_s = path$calls_s[2, ]
  )
  c(sensitivity, list(explanation = list(
    span_s = max(account$ranks$span_s),
    path = list(
      legs = path$legs, count = path$count, calls = calls[calls$inside_s + calls$before_s > 0, ]
    ),
    ranks = data.frame(path_s = path$ranks_s, awaited_s = account$strands$awaited_s),
    calls = rowsum(account$calls[c("time_s", "waiting_s")], account$calls$call) / ranks,
    pairs = utils::read.csv(file.path(work, "pairs.csv"), colClasses = "numeric"),
    links = read_link_loads(work, end_s),
    timeline = simulated_timeline(log("calls"), ranks, end_s, timeline_bytes)
  )))
}

# The messages of the calls that SimGrid serves are unknown, so their latency is too.
explanation_findings <- function(account) {
  calls <- account$calls[account$calls$is_uncalibrated == 1, ]
  share <- sum(pmax(calls$time_s - calls$waiting_s, 0)) / sum(account$ranks$span_s)
  if (isTRUE(share > TOLERATED_COSTS[1])) finding("explained_in_part", "doubt", share = share)
}

explained_columns <- function(prediction) {
  if (!is.null(prediction$explanation)) {
    as.list(signif(digits = 7, c(
      waiting_s = prediction$waiting_s, transfer_s = prediction$transfer_s,
      pop_efficiencies(prediction), latency_tolerance_s = latency_tolerances(prediction)[1]
    )))
  }
}
