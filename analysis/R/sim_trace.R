# A spy's trace as a program that SimGrid can run.

SPY_NOTABLE_SHARE <- 0.05
SPY_EVENT_BYTES <- 48 # struct sz_event

# Why the log is not the whole trace of one run; NULL if it is.
trace_gap <- function(log) {
  ranks <- log$ranks
  if (!nrow(ranks)) {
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
}

require_replayable <- function(log) {
  reason <- trace_gap(log)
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

# The replayer's tally, with `count` and `time_s` for each rank and `key`: its span, what it had to
# translate, and the calls whose traced time it kept.
read_tally <- function(output) {
  utils::read.csv(
    text = grep("^replayed,", output, value = TRUE, useBytes = TRUE), header = FALSE,
    col.names = c("mark", "rank", "key", "count", "time_s"), colClasses = c(count = "numeric")
  )
}

# The runtime sees kept time as computing, so these rows join its account of the calls.
kept_calls <- function(tally, log) {
  kept <- tally[startsWith(tally$key, "MPI"), ]
  kind <- log$calls$kind[match(kept$key, log$calls$call)]
  data.frame(rank = kept$rank, call = kept$key, kind, time_s = kept$time_s)
}

# Libraries are told apart by their name and version, which their descriptions start with.
library_name <- function(description) {
  name <- regmatches(description, regexpr("^[^0-9]*[0-9]+([.][0-9]+)*", description))
  gsub("version|[^a-z0-9.]", "", tolower(name))
}

library_finding <- function(code, log, model) {
  used <- log$metadata[["MPI-Library"]]
  if (isTRUE(library_name(used) != library_name(model$mpi_library))) {
    finding(code, "doubt", used = used, measured = model$mpi_library)
  }
}

is_placed_as_logged <- function(log, placement) {
  nodes <- function(hosts) match(hosts, unique(hosts))
  identical(nodes(log$resources$host), nodes(placement))
}

longest_tallied_s <- function(tally, key) max(tally$time_s[tally$key == key], 0)

# Other ranks may have waited for the one that spent most in such calls, so its share counts.
unreplayed_finding <- function(code, gravity, log, tally) {
  share <- longest_tallied_s(tally, "unreplayed") / max(log$ranks$span_s)
  if (share > SPY_NOTABLE_SHARE) {
    kept <- kept_calls(tally, log)
    each_s <- sort(vapply(split(kept$time_s, kept$call), sum, 1), decreasing = TRUE)
    calls <- names(each_s)[each_s >= SPY_NOTABLE_SHARE * each_s[1]]
    finding(code, gravity, share = share, calls = calls)
  }
}

# Time that was kept holds only on the network of the trace. That is the campaign's if nothing is
# changed, and the ranks either stay on one node or ran where it was measured.
trace_failure <- function(log, model, request, placement, tally) {
  is_traced_network <- !length(c(request$changes, request$file)) && !is_folded(log) &&
    is_placed_as_logged(log, placement) &&
    (length(unique(placement)) == 1 || any(model$hosts %in% log$resources$host))
  if (!is_traced_network) unreplayed_finding("unreplayed_elsewhere", "fault", log, tally)
}

# What these calls find, or do, depends on when messages arrive.
TIMED_CALLS <- paste0(
  "^MPI_(Test|Im?probe|Waitany|Waitsome|Cancel|Parrived|Request_get_status|Win_test|",
  "Fetch_and_op|Compare_and_swap)"
)

timing_finding <- function(log) {
  calls <- unique(grep(TIMED_CALLS, log$calls$call, value = TRUE))
  has_wildcards <- !is.null(log$metadata[["Wildcard-Receives"]])
  if (has_wildcards || length(calls)) {
    finding("timing_dependent", "note", uses = c(if (has_wildcards) "MPI_ANY_SOURCE", calls))
  }
}

has_workers <- function(log) {
  cpu_s <- function(role) sum(log$threads$cpu_s[log$threads$role == role])
  cpu_s("program") > SPY_NOTABLE_SHARE * cpu_s("main")
}

import_findings <- function(log) {
  share <- as.numeric(log$metadata[["Untraced-Seconds"]]) / max(log$ranks$span_s)
  count <- as.numeric(log$metadata[["Estimated-Collectives"]])
  c(
    if (isTRUE(share > SPY_NOTABLE_SHARE)) finding("untraced_time", "doubt", share = share),
    if (isTRUE(count > 0)) finding("estimated_blocks", "note", count = count)
  )
}

trace_findings <- function(log, model, placement, tally) {
  polled_s <- longest_tallied_s(tally, "polls-waiting")
  c(
    library_finding("trace_other_library", log, model), timing_finding(log), import_findings(log),
    if ("shared-cores" %in% spy_codes(log)) finding("trace_cores_shared", "doubt"),
    if (is_folded(log) && has_workers(log)) finding("folded_threads", "doubt"),
    if (length(unique(placement)) == 1 && !is_one_node(model)) finding("trace_on_one_node", "note"),
    if (polled_s > SPY_NOTABLE_SHARE * longest_tallied_s(tally, "span")) {
      finding("polls_as_waiting", "note", time_s = polled_s)
    },
    if ("shared-window" %in% tally$key) finding("shared_window_split", "doubt"),
    unreplayed_finding("unreplayed", "doubt", log, tally)
  )
}
