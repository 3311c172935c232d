# The sentences of what a spy log shows, and of its replay.

# By the keys that the replayer prints. COUNT and TIME are sums over the ranks.
SPY_TRANSLATIONS <- c(
  "any-source" = "COUNT receives from any source take the message that they took in the trace",
  "polls-waiting" = "COUNT tests and probes (TIME) that ended in a message became a wait for it",
  "polls-working" = "COUNT tests and probes (TIME) that found nothing keep their traced time",
  cancel = "COUNT requests that were cancelled or never ended are left out",
  creation = "COUNT creations of a communicator cost a barrier and a broadcast",
  "two-groups" = "COUNT collectives on intercommunicators became collectives of one group",
  unreplayed = "COUNT calls that cannot be replayed keep their traced time (TIME)"
)

say_translations <- function(tally) {
  sums <- totals_by(tally, c("count", "time_s"), tally$key)
  sums <- sums[sums$name %in% names(SPY_TRANSLATIONS), ]
  as.character(Map(function(key, count, time_s) {
    sub("TIME", format_seconds(time_s), sub("COUNT", format_count(count), SPY_TRANSLATIONS[[key]]))
  }, sums$name, sums$count, sums$time_s))
}

spy_wordings <- function() {
  list(
    partial_log = "the log is partial: the command was not seen to end",
    rank_bottleneck = say_rank_bottleneck,
    pair_bottleneck = \(pair) {
      sprintf(
        "Pair: %d to %d, with %s messages (%s). The sender spent %s on them, and the receiver %s.",
        pair$source, pair$destination, format_count(pair$messages), format_bytes(pair$bytes),
        format_seconds(pair$send_s), format_seconds(pair$receive_s)
      )
    },
    size_bottleneck = \(found) {
      sprintf(
        "Sizes: %s take %s of the time spent on messages; %s of %s alone take %s.", found$regime,
        format_percent(found$regime_share), if (found$is_collective) "collectives" else "messages",
        format_range(found), format_percent(found$share)
      )
    },
    trace_cores_shared =
      "ranks shared cores in the trace, so their work looks longer than on cores of their own",
    folded_threads = paste(
      "the folded ranks had threads, which are taken to share their work evenly and to have a core",
      "each"
    ),
    trace_on_one_node =
      "all ranks are on one node, so no message crosses the network: --ranks-per-node spreads them",
    polls_as_waiting = \(found) {
      sprintf(
        "polls were taken for waiting: if the program polls as a part of its work, add up to %s",
        format_seconds(found$time_s)
      )
    },
    trace_other_library = \(found) {
      sprintf(
        "the trace was made with %s, and the campaign with %s: the prediction is for the latter",
        excerpt(found$used), excerpt(found$measured)
      )
    },
    shared_window_split = paste(
      "ranks that shared a window's memory in the trace are on different nodes:",
      "what they read and wrote there directly costs nothing in the prediction"
    ),
    unreplayed = \(found) {
      paste0(say_unreplayed(found), ": they keep their traced time, whatever the network")
    },
    unreplayed_elsewhere = \(found) {
      paste0(
        say_unreplayed(found), ", so the time on another network or placement is unknown. ",
        "Trace a run that spends under 5% in them"
      )
    },
    unmeasured_sizes = \(found) {
      sprintf(
        "sizes %s %s lie outside the campaign's range of %s: up to %s messages, %s of the time",
        if (found$size_bytes > found$to_bytes) "up to" else "down to",
        format_bytes(found$size_bytes), format_range(found), format_count(found$messages),
        format_percent(found$share)
      )
    }
  )
}

say_unreplayed <- function(found) {
  sprintf(
    "a rank spent %s of the traced run in calls that cannot be replayed (%s)",
    format_percent(found$share), list_some(found$calls)
  )
}

say_rank_bottleneck <- function(found) {
  work <- if (found$is_balanced) {
    "all have about the same work, so none holds the rest up"
  } else {
    sprintf(
      "%d has the most work, %s outside MPI against a mean of %s", found$busiest,
      format_seconds(found$work_s), format_seconds(found$mean_work_s)
    )
  }
  sprintf(
    "Rank: %s. Rank %d waits most (%s in MPI).", work, found$idlest, format_percent(found$mpi_share)
  )
}
