# Validations as R's users get them: with the findings that decided the verdict in words.

with_reasons <- function(validation) {
  is_decisive <- allowed_verdicts(validation$findings) == validation$verdict &
    validation$verdict != "good"
  validation$reasons <- say_findings(validation$findings[is_decisive])
  validation$model <- with_sentences(validation$model)
  validation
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
#'   "bad"), its `reasons`, all `findings` as values,
#'   the `errors` by operation and range, those of the `patterns`, and the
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
  with_reasons(validate_platform(campaign, model, platform, hostfile))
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
