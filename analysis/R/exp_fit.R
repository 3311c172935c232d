# Seconds for each call that the campaign timed.
fit_calls <- function(campaign) {
  calls <- campaign$calls
  each_s <- split((calls$duration_s - timer_cost(campaign)) / calls$count, calls$call, drop = TRUE)
  each_s <- each_s[intersect(c("wtime", "iprobe", "test"), names(each_s))]
  stats::setNames(
    lapply(each_s, function(times) max(typical_mean(times), 0)), sprintf("%s_s", names(each_s))
  )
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
#' @return An object of class `smpizoo_model`: a list with the fields of `model.json`.
#' @examples
#' campaign <- example_campaign()
#' fit_model(campaign)
#' coef(fit_model(campaign, pin = c(pingpong = 1500), forbid = list(c(10, 1000))))
#' @export
fit_model <- function(campaign, pin = NULL, forbid = NULL, precision = NULL) {
  constraints <- read_constraints(pin, forbid)
  metadata <- campaign$metadata$zoo %||% refuse("%s has no zoo to fit a model to", campaign$path)
  fitted <- if (is_pingpong_only(campaign)) {
    fit_pingpong_only(campaign, constraints)
  } else {
    fit_curves(campaign, constraints)
  }
  hosts <- metadata_list(metadata, "Hosts")
  if (length(hosts) < 2) refuse("%s: the Hosts line must name two hosts", attr(metadata, "path"))
  sharing <- fit_sharing(campaign)
  model <- new_model(list(
    source = metadata[["Source"]] %||% "unknown",
    mpi_library = metadata[["MPI-Library"]] %||% "unknown",
    hosts = hosts,
    range_bytes = fitted$range_bytes,
    thresholds = fitted$thresholds %||%
      settle_thresholds(metadata, fitted$curves, fitted$range_bytes),
    curves = fitted$curves,
    calls = fit_calls(campaign),
    regimes = fitted$regimes,
    sharing = sharing,
    node = fit_node(campaign),
    local = fit_local(campaign),
    samples = fitted$samples,
    caveats = as.character(c(campaign_caveats(campaign), sharing_caveats(sharing)))
  ))
  with_certainty(model, fitted, constraints, metadata, precision)
}

# The curves and intervals of a campaign that is still being measured, and whose other experiments
# may have no samples yet. NULL while the zoo has too few.
fit_zoo_so_far <- function(path) {
  tables <- campaign_tables()[c("zoo", "followup")]
  tables <- tables[file.exists(file.path(path, paste0(names(tables), ".meta")))]
  if (!length(tables)) refuse("%s holds no zoo: does rank 0 see the same folder?", path)
  metadata <- Map(\(name) read_metadata(file.path(path, paste0(name, ".meta"))), names(tables))
  campaign <- new_campaign(path, metadata, Map(function(name, table) {
    read_campaign_table(path, name, table$columns, metadata[[name]])
  }, names(tables), tables))
  fitted <- tryCatch(fit_curves(campaign), smpizoo_error = function(condition) NULL)
  if (!is.null(fitted)) with_certainty(new_model(fitted), fitted, NULL, metadata$zoo, NULL)
}
