# What the runtime writes of a simulation: where the time went, and how it ended.

# By the kinds of common/mpi_calls.h. Other calls keep their names.
call_group <- function(calls) {
  ifelse(calls$kind %in% c("point-to-point", "wait"), "point to point", calls$call)
}

# NULL if the simulation ended before MPI_Init.
read_account <- function(work) {
  names <- c("ranks", "calls", "traffic", "memory", "assumed", "beside", "strands")
  files <- file.path(work, paste0(names, ".csv"))
  if (all(file.exists(files))) {
    stats::setNames(lapply(files, utils::read.csv, na.strings = ""), names)
  }
}

# A mean rank's seconds in each `part`: computing first, then the groups of calls, longest first.
time_parts <- function(span_s, group, time_s) {
  in_calls <- sort(vapply(split(time_s, group), sum, 1), decreasing = TRUE) / length(span_s)
  data.frame(
    part = c("computing", names(in_calls)),
    time_s = c(max(mean(span_s) - sum(in_calls), 0), unname(in_calls))
  )
}

# The kernel ends a process that takes too much with SIGKILL.
ran_out_of_memory <- function(run) {
  signs <- paste0(
    "Memory allocation of|bad_alloc|Cannot allocate memory|out of memory|failed to map segment|",
    "Failed to (allocate|protect) stack"
  )
  run$status == 128 + 9 || (run$status != 0 && any(grepl(signs, run$log, useBytes = TRUE)))
}

# Each rank's stack and its guard page take two, and its copy of the program at least three.
require_mappings <- function(ranks, flags) {
  most <- as.numeric(readLines("/proc/sys/vm/max_map_count"))
  each <- if (any(grepl("privatiz|contexts/", names(flags)))) 0 else 5
  if (ranks * each > most) {
    refuse(paste(
      "%s ranks cannot fit: each needs %d memory mappings or more, and this machine allows %s in",
      "all. Simulate fewer, or have vm.max_map_count raised"
    ), format_count(ranks), each, format_count(most))
  }
}

# A finding if twice as many ranks would not fit.
memory_findings <- function(account) {
  share <- account$memory$peak_bytes / account$memory$machine_bytes
  if (isTRUE(share > 0.5)) {
    finding(
      "memory_short", "note",
      peak_bytes = account$memory$peak_bytes, most_ranks = floor(nrow(account$ranks) / share)
    )
  }
}

# Why a run has no prediction: a finding, or NULL.
run_failure <- function(run, account) {
  ranks <- account$ranks
  ending <- ranks$ending[1] %||% "none"
  culprit <- ranks[ranks$state == "culprit", ]
  unfinished <- ranks[ranks$state != "finalized", ]
  refusal <- grep("^smpi-zoo-bench: ", run$log, value = TRUE) # the replayer gave up
  said <- if (any(grepl("CRITICAL|ERROR", run$log))) simgrid_complaint(run$log)
  if (run$is_out_of_room) {
    finding("run_out_of_room", "fault", folder = dirname(tempdir()))
  } else if (ending == "memory") {
    finding_per_row("run_too_large", "fault", cbind(account$memory, ranks = nrow(ranks)))
  } else if (ran_out_of_memory(run)) {
    finding("run_out_of_memory", "fault")
  } else if (run$status == 128 + 13) {
    finding("run_output_closed", "fault")
  } else if (run$status %in% (128 + c(1, 2, 15))) {
    finding("run_stopped", "fault", signal = run$status - 128)
  } else if (ending %in% c("abort", "crash")) {
    finding(paste0("run_", ending), "fault", culprit = culprit, signal = ranks$code[1], said = said)
  } else if (length(refusal)) {
    finding("run_refused", "fault", said = sub("^smpi-zoo-bench: ", "", refusal[1]))
  } else if (ending %in% c("deadlock", "polls")) {
    finding("run_deadlock", "fault", ranks = unfinished, is_polling = ending == "polls")
  } else if (ending == "none") {
    finding("run_not_started", "fault", status = run$status, said = simgrid_complaint(run$log))
  } else if (run$status != 0 || nrow(unfinished)) {
    finding("run_failed", "fault", status = run$status, ranks = unfinished$rank)
  }
}
