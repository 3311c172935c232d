# A spy's trace as a program that SimGrid can run.

SPY_NOTABLE_SHARE <- 0.05
SPY_EVENT_BYTES <- 48 # struct sz_event

require_playable <- function(log) {
  ranks <- log$ranks
  reason <- if (!nrow(ranks)) {
    "it holds no MPI rank"
  } else if (any(ranks$trace == "none")) {
    "it holds only counters: spy on the program again, with --trace"
  } else if (any(ranks$world > 0)) {
    "it holds several MPI worlds: spy on one launch at a time"
  } else if (nrow(ranks) < metadata_number(log$metadata, "Ranks")) {
    "some ranks were not logged"
  } else if (any(log$resources$ended != "finalized")) {
    sprintf("rank %d did not reach MPI_Finalize", ranks$rank[log$resources$ended != "finalized"][1])
  } else if (any(ranks$trace == "cut")) {
    "its trace was cut: raise --trace-limit, or make room on the disk"
  } else if (!isTRUE(all(file.size(spy_trace_files(log)) == ranks$events * SPY_EVENT_BYTES))) {
    "a .trace file among its records is missing or cut"
  }
  if (!is.null(reason)) refuse("no prediction from %s: %s", log$path, reason)
}

# Puts what the replayer reads into `work`, where it must run. Returns its command.
stage_trace <- function(log, work) {
  replayer <- simulated_part("replayer")
  links <- file.path(work, sprintf("%d.trace", log$ranks$rank))
  file.symlink(normalizePath(spy_trace_files(log)), links)
  write_text(format_whole(log$ranks$span_s * 1e9), file.path(work, "spans"))
  replayer
}

# What the replayer had to translate: a row for each rank and key, with `count` and `time_s`.
read_played <- function(output) {
  utils::read.csv(
    text = grep("^replayed,", output, value = TRUE, useBytes = TRUE), header = FALSE,
    col.names = c("mark", "rank", "key", "count", "time_s"), colClasses = c(count = "numeric")
  )
}

trace_findings <- function(log, model, placement, played) {
  kept_share <- sum(played$time_s[played$key == "unreplayed"]) / sum(log$ranks$span_s)
  longest_s <- function(key) max(played$time_s[played$key == key], 0)
  c(
    if ("shared-cores" %in% spy_codes(log)) finding("trace_cores_shared", "doubt"),
    if (length(unique(placement)) == 1 && !is_one_node(model)) finding("trace_on_one_node", "note"),
    if (longest_s("polls-waiting") > SPY_NOTABLE_SHARE * longest_s("span")) {
      finding("polls_as_waiting", "note", time_s = longest_s("polls-waiting"))
    },
    if (kept_share > SPY_NOTABLE_SHARE) finding("calls_kept", "doubt", share = kept_share)
  )
}
