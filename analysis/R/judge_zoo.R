# The trials of the zoo's held-out samples, of its calls that move nothing, and of the intra-node
# ping-pongs.

MOST_REPLAYED_SIZES <- 2500

# The held-out observations of one operation, beside what the model says of them.
held_out_rows <- function(campaign, model, operation) {
  rows <- observations(campaign, operation, held_out = TRUE)
  if (!nrow(rows)) refuse("too few samples of %s to validate", operation)
  # All the samples of a size cost one replay, so the cap is on sizes.
  size <- data.table::rleid(rows$size_bytes)
  rows <- rows[size %in% round(seq(1, max(size), length.out = MOST_REPLAYED_SIZES)), ]
  rows$time_s <- pmax(rows$time_s, SHORTEST_TIME_S)
  times <- curve_times(model$curves, rows$size_bytes)
  rows$model_s <- times[[operation]]
  rate <- nominal_link(model)$bandwidth_bytes_per_s
  times$wire <- wire_times(rate, burst_bytes(model), rows$size_bytes)
  serial <- serial_times(times, mode_at(model$thresholds, rows$size_bytes))
  rows$expressible_s <- pmax(serial[[operation]], SHORTEST_TIME_S)
  rows$is_typical <- is_typical(rows$time_s / rows$model_s)
  data.frame(operation, rows, target_s = pmax(rows$model_s, SHORTEST_TIME_S))
}

# A curve's mean already holds what its samples waited behind those before them. So the replay rests
# between samples, for a bucket to fill.
REST_S <- 0.2

replay_observations <- function(rows, platform, hosts) {
  sample <- data.table::rleid(rows$operation, rows$size_bytes)
  has_bucket <- length(platform$mechanisms$bursts) > 0
  options <- c("--budget", REPLAY_BUDGET_S, if (has_bucket) c("--rest", REST_S))
  replay_zoo(platform, hosts, rows[!duplicated(sample), ], options = options)[sample]
}

# Chance and a real miss add up in quadrature, on the log scale.
grade_ranges <- function(errors, kind, are_means = FALSE) {
  despite_chance <- function(error) sqrt(pmax(log1p(error)^2 - errors$allowance^2, 0))
  proven <- despite_chance(errors$unexplained)
  # A stall or two can make up all of a thinned decade, but the model rests on more.
  is_thin <- errors$observations < FEWEST_PER_CELL & !are_means
  proven[is_thin] <- pmin(proven, log1p(errors$off_model))[is_thin]
  proven[!is.na(errors$wild_bytes)] <- Inf
  grade_misses(
    log1p(errors$error), despite_chance(errors$error), log1p(errors$unexplained), proven,
    errors$scatter, rep_len(kind, nrow(errors))
  )
}

zoo_trial <- function(campaign, model) {
  rows <- bind_rows(lapply(
    measured_operations(campaign), held_out_rows,
    campaign = campaign, model = model
  ))
  list(
    rows = rows,
    replay = function(platform, hosts) replay_observations(rows, platform, hosts),
    account = function(rows, plain_s) {
      account_for(rows, "overlap", rows$expressible_s, rows$model_s)
    },
    grade = function(rows) {
      errors <- zoo_errors(rows)
      errors$limits <- ifelse(errors$operation == "pingpong", "pingpong", "overhead")
      errors$verdict <- grade_ranges(errors, errors$limits, is_summary(campaign))
      errors
    }
  )
}

# The part of the network's one-way time that is spent in the two calls.
network_overheads <- function(model, size_bytes) {
  times <- curve_times(model$curves, size_bytes)
  has_overheads <- size_bytes < model$thresholds$synchronous_from_bytes
  pmin(times$send + times$recv, times$pingpong) * has_overheads
}

inside_trial <- function(campaign, model) {
  local <- inside_campaign(campaign)
  if (is.null(local) || is.null(model$inside)) {
    return(NULL)
  }
  inside <- model
  inside$curves$pingpong <- model$inside$pingpong
  rows <- held_out_rows(local, inside, "pingpong")
  list(
    rows = rows,
    replay = function(platform, hosts) replay_observations(rows, platform, hosts[c(1, 1)]),
    # A file has one set of tables. So the network's overheads count inside a node too, and the best
    # loopback still leaves the curve that was measured.
    account = function(rows, plain_s) {
      overheads_s <- pmax(network_overheads(model, rows$size_bytes), rows$model_s)
      rows <- account_for(rows, "inside", overheads_s, rows$model_s)
      account_for(rows, "inside", plain_s, rows$model_s)
    },
    grade = function(rows) {
      errors <- data.frame(zoo_errors(rows), limits = "flow")
      errors$verdict <- grade_ranges(errors, errors$limits)
      errors
    }
  )
}

calls_trial <- function(campaign, model) {
  times <- if (NROW(campaign$calls)) call_times(campaign)
  if (length(times)) {
    timed_trial(data.frame(name = names(times)), times, function(platform, hosts) {
      plan <- data.frame(operation = "pingpong", size_bytes = 1)
      simulated <- call_times(simulate_campaign(platform, hosts[1:2], plan, "zoo"))
      typical_times(simulated[names(times)])$measured_s
    })
  }
}
