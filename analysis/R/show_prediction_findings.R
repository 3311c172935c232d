# Why a simulation failed, and what its user must know.

MOST_NAMED_RANKS <- 6

say_whereabouts <- function(ranks) {
  peer <- ifelse(ranks$peer < 0, "any rank", paste("rank", ranks$peer))
  tag <- ifelse(ranks$tag < 0, "", sprintf(" (tag %d)", ranks$tag))
  awaited <- ifelse(ranks$awaits %in% "send", ", sending to ", ", receiving from ")
  ifelse(
    is.na(ranks$call),
    ifelse(is.na(ranks$last_call), "before any communication", paste("after", ranks$last_call)),
    paste0("in ", ranks$call, ifelse(is.na(ranks$awaits), "", paste0(awaited, peer, tag)))
  )
}

# Ranks that left without MPI_Finalize come first: they are the likely cause.
say_deadlock <- function(ranks, is_polling) {
  ranks <- ranks[order(!is.na(ranks$call)), ]
  doing <- ifelse(is.na(ranks$call), "ended without MPI_Finalize,", "waits")
  lines <- sprintf("  rank %d %s %s", ranks$rank, doing, say_whereabouts(ranks))
  rest <- table(utils::tail(ranks$call, -MOST_NAMED_RANKS))
  paste(collapse = "\n", c(
    "the program deadlocks:", utils::head(lines, MOST_NAMED_RANKS),
    sprintf("  and %d more in %s", rest, names(rest)),
    if (is_polling) "Millions of polls found nothing. If they do end, give --without watchdog."
  ))
}

say_crash <- function(found) {
  culprit <- found$culprit
  signal <- c(`4` = "SIGILL", `6` = "SIGABRT", `7` = "SIGBUS", `8` = "SIGFPE", `11` = "SIGSEGV")
  sprintf(
    "%s crashed with %s%s", if (nrow(culprit)) paste("rank", culprit$rank) else "SimGrid",
    signal[[as.character(found$signal)]], paste(c("", say_whereabouts(culprit)), collapse = " ")
  )
}

prediction_wordings <- function() {
  with_said <- function(text, found) paste(c(text, found$said), collapse = ": ")
  c(extrapolation_wordings(), list(
    run_deadlock = \(found) say_deadlock(found$ranks, found$is_polling),
    explained_in_part = \(found) {
      sprintf(paste(
        "calls that SMPI serves by itself take %s of the run. Their messages are not in the",
        "explanation, which so underrates what latency and bandwidth cost"
      ), format_percent(found$share))
    },
    run_refused = \(found) found$said,
    run_crash = \(found) with_said(say_crash(found), found),
    run_abort = \(found) {
      with_said(sprintf(
        "rank %d called MPI_Abort with code %d, %s", found$culprit$rank, found$signal,
        say_whereabouts(found$culprit)
      ), found)
    },
    run_not_started = \(found) {
      paste0(
        sprintf("the simulation ended with status %d before MPI_Init", found$status),
        if (nzchar(found$said)) paste(". SimGrid said:", found$said)
      )
    },
    run_out_of_room = \(found) {
      sprintf(paste(
        "the temporary folder %s is full: SimGrid copies the program there for each rank. Make",
        "room, or set TMPDIR"
      ), found$folder)
    },
    run_output_closed =
      "the reader of the standard output closed its pipe, which ended the program",
    run_stopped = \(found) sprintf("the simulation was stopped by signal %d", found$signal),
    timing_dependent = \(found) {
      sprintf(paste(
        "the program uses %s, so its messages may depend on timing: a replay keeps those of the",
        "trace, and is only an approximation"
      ), list_some(found$uses))
    },
    untraced_time = \(found) {
      sprintf(paste(
        "for %s of the run the tracing was off or was writing its buffers. That time is replayed",
        "as computing, whatever the program did in it"
      ), format_percent(found$share))
    },
    estimated_blocks = \(found) {
      sprintf(paste(
        "OTF2 has only each rank's totals of MPI_Alltoallv and MPI_Alltoallw, so %s calls spread",
        "them over all ranks, which costs too much if the real ones had few partners"
      ), format_count(found$count))
    },
    timed_by_smpi =
      "a --cfg option times messages, so SMPI's own tables time them, not the runtime",
    network_unused = paste(
      "all ranks are on one node, so --latency and --bandwidth change nothing: spread them with",
      "--nodes or --ranks-per-node"
    ),
    verdict_bad = \(found) {
      sprintf(
        "this campaign's verdict %s: see `smpi-zoo validate %s`",
        if (found$is_current) "is bad" else "was bad before its last fit", shell_word(found$path)
      )
    },
    unvalidated = \(found) {
      sprintf(
        "this campaign is not validated, so the range is wide: run `smpi-zoo validate %s`",
        shell_word(found$path)
      )
    },
    run_failed = \(found) {
      paste0(
        sprintf("the program ended with status %d", found$status),
        if (length(found$ranks)) {
          sprintf("; rank %s did not call MPI_Finalize", list_some(found$ranks))
        }
      )
    },
    other_library = \(found) {
      libraries <- c(excerpt(found$used), excerpt(found$measured))
      sprintf("the real run used %s, and the campaign %s", libraries[1], libraries[2])
    },
    real_cores_shared =
      "ranks shared cores in the real run, which made it slower than the prediction assumes",
    simulated_reference = "the log of --against is itself a simulation, and no real run",
    other_work = \(found) {
      sprintf(paste(
        "the log of --against has %.0f sends, receives and collectives, and the simulation %.0f:",
        "is it a run of the same program, on the same input?"
      ), found$counts[1], found$counts[2])
    },
    bucket_unexplained = paste(
      "the links' token bucket refills while ranks wait or compute, so more latency may cost less",
      "than is stated, and faster computing may gain less: check with --latency or --cpu-speed"
    ),
    other_placement = "the real run placed its ranks on the nodes in another way"
  ))
}
