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
  serial <- serial_times(times, mode_at(model$thresholds, rows$size_bytes))
  rows$expressible_s <- pmax(serial[[operation]], SHORTEST_TIME_S)
  rows$is_typical <- is_typical(rows$time_s / rows$model_s)
  data.frame(operation, rows)
}

validate_platform <- function(campaign, model, platform, hostfile = NULL) {
  force(model)
  document <- file_platform(platform)
  hosts <- replay_hosts(model, document, platform, hostfile)
  replayed <- bind_rows(lapply(
    measured_operations(campaign), held_out_rows,
    campaign = campaign, model = model
  ))
  sample <- data.table::rleid(replayed$operation, replayed$size_bytes)
  plan <- replayed[!duplicated(sample), ]
  replayed$simulated_s <- tryCatch(replay_zoo(document, hosts, plan), smpizoo_error = \(failure) {
    refuse("%s\n`smpi-zoo check` finds such faults in a platform.", conditionMessage(failure))
  })[sample]
  replayed$default_s <- replay_zoo(without_configuration(document), hosts, plan)[sample]
  errors <- zoo_errors(replayed)
  errors$verdict <- grade_zoo(errors, is_summary(campaign))
  patterns <- pattern_errors(campaign, document, hosts)
  objections <- c(zoo_objections(errors), pattern_objections(patterns))
  structure(class = "smpizoo_validation", c(
    judge_validation(objections, campaign, model),
    list(
      is_summary = is_summary(campaign), errors = errors, patterns = patterns, replayed = replayed,
      model = model
    ),
    validate_noisy(campaign, model, platform, hosts)
  ))
}
