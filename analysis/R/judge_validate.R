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

#' Validate a platform in SimGrid
#'
#' Replays, in SimGrid, the samples that [fit_model()] left out and the patterns, and compares the
#' times.
#'
#' @param campaign A campaign from [read_campaign()].
#' @param model Its model, which tells outliers from typical samples.
#' @param platform The path of the platform to judge: XML, or a library from [export_platform()].
#' @param hostfile The path of a hostfile that names the platform's hosts to use, or `NULL`.
#' @return An object of class `smpizoo_validation`: a list with the `verdict` ("good", "usable" or
#'   "bad"), its `reasons`, the `errors` by operation and range, those of the `patterns`, and the
#'   `replayed` observations. `places` has the errors inside a node, and `noise` the percentiles of
#'   the library, where these exist.
#' @examples
#' \dontrun{
#' validation <- validate(read_campaign("results/monday"))
#' plot(validation)
#' }
#' @export
validate <- function(campaign, model = read_model(campaign$path),
                     platform = file.path(campaign$path, "platform.xml"), hostfile = NULL) {
  force(model)
  document <- read_judged_platform(platform)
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
  objections <- rbind(zoo_objections(errors), pattern_objections(patterns))
  structure(class = "smpizoo_validation", c(
    judge_validation(objections, c(campaign_caveats(campaign), sharing_caveats(model$sharing))),
    list(
      is_summary = is_summary(campaign), errors = errors, patterns = patterns, replayed = replayed,
      model = model
    ),
    validate_noisy(campaign, model, platform, hosts)
  ))
}
