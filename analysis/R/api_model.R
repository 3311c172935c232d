# Models, for R's users.

#' Fit a model to a campaign
#'
#' Segments the curve of each operation into affine pieces, on four fifths of the samples. The
#' others are left for [validate()].
#'
#' @param campaign A campaign from [read_campaign()].
#' @param pin Sizes in bytes at which a piece must start. An entry that is named after an operation
#'   holds for that one alone: `c(1420, send = 65536)`.
#' @param forbid A list of ranges `c(from, to)` in which no piece may start, named likewise. A
#'   single size stands for all within 10% of it.
#' @param precision A goal in percent: the model says whether every piece is known that well.
#' @return An object of class `smpizoo_model`: a list with the fields of `model.json`.
#'   [caveats()] words its `findings`.
#' @examples
#' campaign <- example_campaign()
#' fit_model(campaign)
#' coef(fit_model(campaign, pin = c(pingpong = 1500), forbid = list(c(10, 1000))))
#' @export
fit_model <- function(campaign, pin = NULL, forbid = NULL, precision = NULL) {
  summaries <- experiment_summaries(campaign)
  model <- fit_campaign(campaign, pin, forbid, precision, summaries)
  tune_collectives(model, summaries$fullnode)
}

#' Read a model
#'
#' @param path A `model.json`, or the campaign that holds one.
#' @return An object of class `smpizoo_model`, as from [fit_model()].
#' @examples
#' folder <- tempfile()
#' export_platform(fit_model(example_campaign()), folder)
#' read_model(folder)
#' @export
read_model <- function(path) load_model(path)

#' The network in five numbers
#'
#' The latency and the bandwidth are read off the one-way curve at the two ends of the measured
#' sizes, and nothing is extrapolated. Among the smallest sizes the latency is the mice's time.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @return A data frame with the rows `latency_s`, `bandwidth_bytes_per_s`, `half_bandwidth_bytes`,
#'   `send_overhead_s` and `synchronous_from_bytes`, and the columns `value`, `text` (with its
#'   unit) and `label`. What was not measured has the value `NA`.
#' @examples
#' five_numbers(fit_model(example_campaign()))
#' @export
five_numbers <- function(model) headline_numbers(model)

#' Plan follow-up samples
#'
#' Lists the ranges of sizes in which the model is least sure: around its breakpoints, in the
#' pieces that are not known to `precision`, and at the largest sizes. `smpi-zoo fit` saves this
#' table as `plan.csv`, which `smpi-zoo measure --plan` takes.
#'
#' @param model A model from [fit_model()] or [read_model()].
#' @param precision The goal for each piece, in percent. By default the model's own, or else 2.
#' @return A data frame of `operation`, `from_bytes`, `to_bytes` (both included), the number of
#'   `samples` wanted, and their `aim`: "breakpoint" or "piece".
#' @examples
#' model <- fit_model(example_campaign())
#' plan_follow_ups(model, precision = 1)
#' @export
plan_follow_ups <- function(model, precision = NULL) {
  goal <- c(check_precision(precision) / 100, model$precision$goal, DEFAULT_PRECISION_GOAL)[1]
  if (is.null(model$uncertainty)) refuse("this model has no intervals to plan from")
  pieces <- known_pieces(model)
  bind_rows(c(
    lapply(names(model$uncertainty), breakpoint_targets, model = model),
    list(piece_targets(pieces, goal), large_size_targets(pieces, model$range_bytes))
  ))
}

#' What a user must be told, in words
#'
#' @param x A campaign, a model or a validation.
#' @return A sentence for each finding. Of a validation, those that decided its verdict.
#' @examples
#' caveats(fit_model(example_campaign()))
#' @export
caveats <- function(x) {
  switch(class(x)[1],
    smpizoo_campaign = campaign_caveats(x),
    smpizoo_model = say_findings(x$findings),
    smpizoo_validation = verdict_reasons(x),
    refuse("caveats() takes a campaign, a model or a validation")
  )
}
