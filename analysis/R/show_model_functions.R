# Models as R's users get them: with their findings in words beside the values.

with_sentences <- function(model) {
  model$caveats <- say_findings(model$findings)
  if (!is.null(model$precision)) model$precision$sentences <- precision_sentences(model)
  if (!is.null(model$steadiness)) {
    model$steadiness$sentences <- steadiness_sentences(model$steadiness)
  }
  model
}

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
#' @return An object of class `smpizoo_model`: a list with the fields of `model.json`, and
#'   their words in `caveats`, `precision$sentences` and `steadiness$sentences`.
#' @examples
#' campaign <- example_campaign()
#' fit_model(campaign)
#' coef(fit_model(campaign, pin = c(pingpong = 1500), forbid = list(c(10, 1000))))
#' @export
fit_model <- function(campaign, pin = NULL, forbid = NULL, precision = NULL) {
  summaries <- experiment_summaries(campaign)
  model <- fit_campaign(campaign, pin, forbid, precision, summaries)
  with_sentences(tune_collectives(model, summaries$fullnode))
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
read_model <- function(path) with_sentences(load_model(path))
