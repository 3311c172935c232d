# Sets the last of some campaigns against the earlier ones.

# The launches that `fit` would pool, and what is said of the others.
trusted_baseline <- function(launches) {
  if (length(launches) < 2) {
    return(list(launches = launches, notes = character(), has_odd_hosts = FALSE))
  }
  verdicts <- data.frame(run = names(launches), judge_launches(launches)$verdicts)
  is_disputed <- verdicts$use == "pooled" & nzchar(verdicts$note)
  list(
    launches = launches[verdicts$use == "pooled"],
    notes = c(
      fault_sentences(verdicts),
      sprintf("It disagrees with itself: %s is %s.", verdicts$run, verdicts$note)[is_disputed]
    ),
    has_odd_hosts = any(!verdicts$use %in% c("pooled", "slow run", "fast run"))
  )
}

compare_operation <- function(operation, baseline, judged, tolerance) {
  levels <- measure_levels(c(baseline, judged), operation)
  if (is.null(levels)) {
    return(NULL)
  }
  before <- seq_along(baseline)
  probes <- judge_probes(levels, before, length(baseline) + seq_along(judged), tolerance)
  describe <- function(chosen) {
    rows <- describe_probes(chosen[!is.na(chosen$shift), ], probes, levels$cells)
    cbind(operation = rep(operation, nrow(rows)), rows)
  }
  decades <- decade_probes(levels$cells)
  list(
    differences = describe(telling_probes(probes)),
    decades = describe(probes[find_probes(probes, decades$first, decades$last), ]),
    cells = describe(probes[probes$first == probes$last & probes$reach == 0, ])
  )
}

# How the two sides were taken, where that is not the same.
setup_notes <- function(baseline, judged) {
  threshold <- function(launch) launch$metadata$zoo[["Synchronous-From-Bytes"]]
  aspects <- list(
    Setting = function(launch) name_settings(list(launch, baseline[[1]], judged[[1]]))[1],
    Hosts = function(launch) name_pair(measured_pair(launch)),
    "Sends wait for the receiver from (bytes)" = threshold
  )
  unlist(Map(function(name, read) {
    sides <- lapply(list(judged, baseline), function(side) unique(unlist(lapply(side, read))))
    if (all(lengths(sides)) && !all(sides[[1]] %in% sides[[2]])) {
      sprintf("%s: %s; the baseline has %s.", name, list_some(sides[[1]]), list_some(sides[[2]]))
    }
  }, names(aspects), aspects), use.names = FALSE)
}

compare_with_baseline <- function(launches, judged, tolerance) {
  baseline <- trusted_baseline(launches)
  operations <- Reduce(intersect, lapply(c(baseline$launches, judged), measured_operations))
  parts <- lapply(operations, compare_operation, baseline$launches, judged, tolerance)
  tables <- lapply(c(differences = 1, decades = 2, cells = 3), function(table) {
    bind_rows(lapply(parts, `[[`, table))
  })
  if (!nrow(tables$cells)) {
    refuse(
      "%s and %s have too few samples of the same sizes to be compared",
      names(judged)[1], list_some(names(launches))
    )
  }
  notes <- sprintf("In the baseline: %s", baseline$notes)
  c(tables, list(
    launches = names(baseline$launches), has_odd_hosts = baseline$has_odd_hosts,
    notes = c(setup_notes(baseline$launches, judged), notes)
  ))
}

named_launches <- function(campaign, name) {
  if (!any(campaign$zoo$operation == "pingpong")) {
    refuse("%s holds no ping-pongs of the zoo, so it cannot be compared", name)
  }
  launches <- split_launches(campaign)
  if (length(launches) > 1) name <- file.path(name, "runs", names(launches))
  stats::setNames(launches, name)
}

#' Compare campaigns
#'
#' Says in which ranges of sizes the last campaign differs from the earlier ones, by how much, and
#' whether that is more than their noise. Earlier campaigns with the same MPI library and transport
#' variables form one baseline, whose spread counts as noise. A pooled campaign counts as its runs.
#'
#' @param campaigns A list of two or more campaigns from [read_campaign()]. Its names label them.
#' @param tolerance The largest change that is never reported, as a ratio: 0.05 is 5%.
#' @param x A comparison.
#' @param ... Not used.
#' @return An object of class `smpizoo_comparison`, which prints as a table and plots as a figure.
#'   It is a list with `differs` (`TRUE` or `FALSE`) and `baselines`. Each baseline has its
#'   `launches`, some `notes`, and three data frames of the same columns: the `differences` that
#'   are beyond the noise, and the changes in all `decades` and in all narrow `cells` of sizes.
#' @examples
#' before <- after <- example_campaign()
#' is_large <- after$zoo$size_bytes >= 1e5
#' after$zoo$duration_s[is_large] <- 1.2 * after$zoo$duration_s[is_large]
#' comparison <- compare_campaigns(list(monday = before, tuesday = after))
#' comparison
#' plot(comparison)
#' @export
compare_campaigns <- function(campaigns, tolerance = 0.05) {
  if (length(campaigns) < 2 || !all(vapply(campaigns, inherits, TRUE, "smpizoo_campaign"))) {
    refuse("expected a list of two or more campaigns")
  }
  names <- names(campaigns) %||% paste("campaign", seq_along(campaigns))
  launches <- unname(Map(named_launches, campaigns, names))
  earlier <- do.call(c, launches[-length(launches)])
  judged <- launches[[length(launches)]]
  # A copy would pass for a second launch that agrees perfectly.
  prints <- vapply(earlier, fingerprint, "")
  is_judged <- prints %in% vapply(judged, fingerprint, "")
  earlier <- earlier[!duplicated(prints) & (!is_judged | all(is_judged))]
  setting <- name_settings(earlier)
  baselines <- lapply(
    unname(split(earlier, factor(setting, unique(setting)))), compare_with_baseline,
    judged, tolerance
  )
  differs <- vapply(baselines, function(one) nrow(one$differences) > 0 || one$has_odd_hosts, TRUE)
  structure(class = "smpizoo_comparison", list(
    differs = any(differs), judged = names[length(names)], tolerance = tolerance,
    baselines = baselines
  ))
}
