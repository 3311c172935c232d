# Validations as R's users get them: with the findings that decided the verdict in words.

# A rate that no ping-pong measured is said even beside a fault, which it may explain.
ALWAYS_REASONS <- c("rate_streamed", "rate_unmeasured")

with_reasons <- function(validation) {
  is_decisive <- allowed_verdicts(validation$findings) == validation$verdict &
    validation$verdict != "good" | finding_codes(validation$findings) %in% ALWAYS_REASONS
  validation$reasons <- say_findings(validation$findings[is_decisive])
  validation$model <- with_sentences(validation$model)
  validation
}

#' Validate a platform in SimGrid
#'
#' Replays in SimGrid every experiment that set a parameter, and the patterns, and compares the
#' times. The zoo's samples are those that [fit_model()] left out.
#'
#' @param campaign A campaign from [read_campaign()].
#' @param model Its model, which tells outliers from typical samples.
#' @param platform The path of a platform to judge alone: XML, or a library from
#'   [export_platform()]. Without it, the verdict is about what `smpi-zoo simulate` runs, and the
#'   errors of the campaign's file stand beside it as `plain_error`.
#' @param hostfile The path of a hostfile that names the platform's hosts to use, or `NULL`.
#' @return An object of class `smpizoo_validation`: a list with the `verdict` ("good", "usable" or
#'   "bad"), its `reasons`, all `findings` as values, and its `scope`. The `errors` of the zoo's
#'   `replayed` observations are by operation and range, as are those `inside` a node; `flows`,
#'   `speed`, `calls` and `patterns` have a row for each test. `places` and `noise` have the errors
#'   and the percentiles of the library. What was not measured is missing.
#' @examples
#' \dontrun{
#' validation <- validate(read_campaign("results/monday"))
#' plot(validation)
#' }
#' @export
validate <- function(campaign, model = read_model(campaign$path),
                     platform = file.path(campaign$path, "platform.xml"), hostfile = NULL) {
  with_reasons(validate_platform(campaign, model, platform, hostfile, missing(platform)))
}

#' Read a stored validation
#'
#' Reads what `smpi-zoo validate` last found for a campaign's own platform. It needs no SimGrid.
#'
#' @param path The campaign's folder.
#' @return A validation as from [validate()], with at most 1500 `replayed` rows of each operation.
#'   `NULL` if there is none, or if the model or the platform has changed since.
#' @examples
#' read_validation(tempdir())
#' @export
read_validation <- function(path) {
  validation <- load_validation(path)
  if (!is.null(validation)) with_reasons(validation)
}
