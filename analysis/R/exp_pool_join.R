# From the launches of one setting to the tables and the metadata of one campaign.

POOLED_TABLES <- c("zoo", "calls", "followup", "transfers")
RUN_MARGIN_S <- 0.001
THRESHOLD_KEYS <- c("Detached-From-Bytes", "Synchronous-From-Bytes", "Thresholds-Searched-To-Bytes")

# The launches end to end in time, with one timer's cost; `from_s` is where each one starts.
join_samples <- function(launches, cost_s) {
  spans <- vapply(launches, function(launch) {
    range(unlist(lapply(launch[intersect(POOLED_TABLES, names(launch))], `[[`, "start_s")))
  }, c(0, 0))
  from_s <- cumsum(c(0, round(spans[2, ] - spans[1, ], 3) + 3 * RUN_MARGIN_S))[seq_along(launches)]
  rounds <- cumsum(c(0, vapply(launches, function(launch) max(launch[["followup"]]$round, 0), 1)))
  tables <- lapply(stats::setNames(nm = POOLED_TABLES), function(name) {
    bind_rows(lapply(seq_along(launches), function(i) {
      rows <- launches[[i]][[name]]
      if (NROW(rows)) {
        rows$start_s <- round(rows$start_s - spans[1, i] + from_s[i], 9)
        rows$duration_s <- pmax(signif(rows$duration_s - timer_cost(launches[[i]]) + cost_s, 10), 0)
        if (name == "followup") rows$round <- rows$round + rounds[i]
      }
      rows
    }))
  })
  list(tables = Filter(length, tables), from_s = unname(from_s))
}

# The thresholds of the middle run, among those that searched.
pooled_thresholds <- function(launches) {
  searched <- lapply(launches, function(launch) launch$metadata$zoo)
  searched <- Filter(function(metadata) all(THRESHOLD_KEYS %in% names(metadata)), searched)
  synchronous <- vapply(searched, metadata_number, 1, THRESHOLD_KEYS[2])
  middle <- order(synchronous)[ceiling(length(searched) / 2)]
  if (length(searched)) searched[[middle]][THRESHOLD_KEYS]
}

# The first doubt of each kind that the imports had, with the inputs that share it.
pooled_doubts <- function(launches) {
  doubts <- lapply(launches, function(launch) metadata_findings(launch$metadata$zoo, "doubt"))
  inputs <- rep(names(doubts), lengths(doubts))
  doubts <- do.call(c, unname(doubts))
  lapply(split(seq_along(doubts), finding_codes(doubts)), function(same) {
    utils::modifyList(doubts[[same[1]]], list(inputs = list_some(inputs[same], 3)))
  })
}

pooled_warnings <- function(launches, runs) {
  warnings <- lapply(launches, function(launch) metadata_warnings(launch$metadata$zoo))
  warnings <- data.frame(
    run = rep(names(warnings), lengths(warnings)), text = as.character(unlist(warnings))
  )
  kinds <- split(warnings, gsub("[0-9]+", "", warnings$text, useBytes = TRUE))
  partial <- runs$run[runs$finished == "no"]
  odd <- runs[nzchar(runs$note), ]
  c(
    vapply(kinds, function(kind) sprintf("in %s, %s", list_some(kind$run, 3), kind$text[1]), ""),
    if (length(partial)) sprintf("the campaign is partial: %s did not finish", list_some(partial)),
    if (nrow(odd)) {
      sprintf(
        "the runs disagree, and no majority says which are usual, so all were pooled: %s",
        list_some(paste(odd$run, "is", odd$note), 3)
      )
    }
  )
}

# Only the zoo is pooled. The other experiments come from one run, so that they stay consistent:
# one without a slow node, that finished most of them, and is the most typical.
choose_donor <- function(launches, runs) {
  blamed <- runs$culprit[runs$use == "slow node"]
  is_tainted <- vapply(launches, function(launch) {
    any(metadata_list(launch$metadata$zoo, "Hosts") %in% blamed)
  }, TRUE)
  finished <- vapply(launches, function(launch) sum(vapply(launch$metadata, is_finished, TRUE)), 1)
  order(runs$use != "pooled", is_tainted, -finished, runs$distance)[1]
}

# Judges and joins the launches of one setting.
pool_launches <- function(launches) {
  judged <- judge_launches(launches)
  runs <- data.frame(
    run = names(launches),
    hosts = vapply(launches, function(launch) name_pair(measured_pair(launch)), ""),
    finished = vapply(launches, function(launch) launch$metadata$zoo[["Finished"]], ""),
    samples = vapply(launches, function(launch) nrow(launch$zoo), 1L), judged$verdicts,
    from_s = NA_real_, row.names = NULL
  )
  donor <- choose_donor(launches, runs)
  is_pooled <- runs$use == "pooled"
  joined <- join_samples(launches[is_pooled], timer_cost(launches[[donor]]))
  runs$from_s[is_pooled] <- joined$from_s
  metadata <- launches[[donor]]$metadata$zoo
  metadata <- utils::modifyList(metadata[!grepl("^(Warning|Found)-", names(metadata))], c(
    list(
      Samples = format_whole(nrow(joined$tables$zoo)), Finished = "yes",
      "Samples-calls" = format_whole(NROW(joined$tables$calls)),
      "Pooled-Runs" = sum(is_pooled), "Typical-Run" = runs$run[donor]
    ),
    pooled_thresholds(launches[is_pooled]),
    findings_as_metadata(pooled_doubts(launches[is_pooled])),
    numbered("Warning", pooled_warnings(launches[is_pooled], runs[is_pooled, ]))
  ))
  list(
    runs = runs[names(runs) != "distance"], spread = judged$spread, tables = joined$tables,
    metadata = metadata, donor = launches[[donor]]
  )
}
