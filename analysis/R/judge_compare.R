# Sets the last of some campaigns against the earlier ones.

# The launches that `fit` would pool, and the `verdicts` on all of them.
trusted_baseline <- function(launches) {
  if (length(launches) < 2) {
    return(list(launches = launches, has_odd_hosts = FALSE))
  }
  verdicts <- data.frame(run = names(launches), judge_launches(launches)$verdicts)
  list(
    launches = launches[verdicts$use == "pooled"], verdicts = verdicts,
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

# How the two sides were taken, where that is not the same: both sides' values for each aspect.
setup_differences <- function(baseline, judged) {
  aspects <- list(
    setting = function(launch) name_settings(list(launch, baseline[[1]], judged[[1]]))[1],
    transport = function(launch) name_transport(launch$metadata$zoo),
    hosts = function(launch) name_pair(measured_pair(launch)),
    threshold = function(launch) launch$metadata$zoo[["Synchronous-From-Bytes"]]
  )
  Filter(length, lapply(aspects, function(read) {
    sides <- lapply(list(judged = judged, baseline = baseline), function(side) {
      unique(unlist(lapply(side, read)))
    })
    if (all(lengths(sides)) && !all(sides$judged %in% sides$baseline)) sides
  }))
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
  c(tables, list(
    launches = names(baseline$launches), has_odd_hosts = baseline$has_odd_hosts,
    verdicts = baseline$verdicts, setup = setup_differences(baseline$launches, judged)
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

judge_comparison <- function(campaigns, tolerance) {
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
