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

# The first doubt of each kind that the launches had, with the inputs that share it. Stored warnings
# have no code, so their kind is their text without its numbers.
pooled_doubts <- function(launches) {
  doubts <- lapply(launches, function(launch) stored_doubts(launch$metadata$zoo))
  inputs <- rep(names(doubts), lengths(doubts))
  doubts <- do.call(c, unname(doubts))
  kinds <- vapply(doubts, function(found) {
    if (found$code == "warning") gsub("[0-9]+", "", found$text, useBytes = TRUE) else found$code
  }, "")
  lapply(split(seq_along(doubts), kinds), function(same) {
    utils::modifyList(doubts[[same[1]]], list(inputs = list_some(inputs[same], 3)))
  })
}

pool_findings <- function(runs) {
  partial <- runs$run[runs$finished == "no"]
  odd <- runs[nzchar(runs$note), ]
  c(
    if (length(partial)) finding("runs_partial", "doubt", runs = partial),
    if (nrow(odd)) finding("runs_disagree", "doubt", runs = odd$run, notes = odd$note)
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
    findings_as_metadata(c(pooled_doubts(launches[is_pooled]), pool_findings(runs[is_pooled, ])))
  ))
  list(
    runs = runs[names(runs) != "distance"], spread = judged$spread, tables = joined$tables,
    metadata = metadata, donor = launches[[donor]]
  )
}
