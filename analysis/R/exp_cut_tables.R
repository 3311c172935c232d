# Campaigns of format 1 may not say how many rows jumbo.csv and patterns.csv had. But experiments
# take turns until the end, so a table that falls silent long before the zoo does was cut.

# The silence must be this many times the table's longest one, and this part of the run.
CUT_SILENCE <- c(longest = 3, run = 0.1)

# Each ends early after this many rounds.
MOST_ROUNDS <- c(jumbo = 200, patterns = 2000)

rounds_taken <- function(table) {
  max(table$round %||% data.table::rowid(table$pattern, table$ranks, table$size_bytes), 0)
}

cut_table_findings <- function(campaign) {
  zoo <- campaign$metadata$zoo
  # With --precision or a plan, the zoo runs on alone.
  takes_turns <- NROW(campaign$zoo) > 0 && identical(zoo[["Simulated"]], "no") &&
    !grepl("--(precision|plan)", zoo[["Command"]] %||% "") && is.null(zoo[["Pooled-Runs"]])
  do.call(c, lapply(names(MOST_ROUNDS)[takes_turns], function(name) {
    metadata <- campaign$metadata[[name]]
    table <- campaign[[name]]
    is_uncounted <- is_finished(metadata) && is.null(metadata[["Samples"]]) &&
      identical(metadata[["Started"]], zoo[["Started"]])
    if (!is_uncounted || rounds_taken(table) >= MOST_ROUNDS[[name]]) {
      return(NULL)
    }
    run_s <- range(campaign$zoo$start_s)
    seen_s <- sort(c(run_s[1], table$start_s))
    silence_s <- run_s[2] - max(seen_s)
    if (all(silence_s > CUT_SILENCE * c(max(diff(seen_s), 0), diff(run_s)))) {
      finding("table_cut", "fault", table = name, at_s = max(seen_s), run_s = run_s[2])
    }
  }))
}
