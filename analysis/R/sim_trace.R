# Predicts a spied program's run time, by playing its trace in SimGrid.

SPY_REPLAY_TIMEOUT_S <- 6 * 3600
SPY_NOTABLE_SHARE <- 0.05
SPY_EVENT_BYTES <- 48 # struct sz_event

# By the keys that spy/replayer/work.c prints. COUNT and TIME are sums over the ranks.
SPY_TRANSLATIONS <- c(
  "any-source" = "COUNT receives from any source take the message that they took in the trace",
  "polls-waiting" = "COUNT tests and probes (TIME) that ended in a message became a wait for it",
  "polls-working" = "COUNT tests and probes (TIME) that found nothing count as the program's work",
  probe = "COUNT probes that found a message are left out: its receive waits instead",
  cancel = "COUNT requests that were cancelled or never ended are left out",
  buffered = "COUNT buffered sends became sends that nothing waits for",
  creation = "COUNT creations of a communicator cost a broadcast and a barrier among its members",
  kept = "COUNT calls that cannot be played keep their traced time (TIME), whatever the network"
)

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

# The platform's host for each rank. Ranks that shared a node in the trace share one again.
spy_hosts <- function(traced, known, ranks_per_node = NULL, hostfile = NULL) {
  if (!is.null(hostfile)) {
    hosts <- read_hostfile(hostfile)
    unknown <- setdiff(hosts, known)
    if (length(unknown)) {
      refuse("%s names '%s', which the platform lacks", hostfile, excerpt(unknown[1]))
    }
    if (length(hosts) < length(traced)) {
      refuse("%s has %d places for %d ranks", hostfile, length(hosts), length(traced))
    }
    return(hosts[seq_along(traced)])
  }
  if (is.null(ranks_per_node) && all(traced %in% known)) {
    return(traced)
  }
  node <- match(traced, unique(traced))
  if (!is.null(ranks_per_node)) node <- ceiling(seq_along(traced) / ranks_per_node)
  if (max(node) > length(known)) {
    refuse(
      "the ranks need %d nodes, and the platform has %d: run `smpi-zoo fit CAMPAIGN --nodes %d`",
      max(node), length(known), max(node)
    )
  }
  known[node]
}

replay_failure <- function(log) {
  if (any(grepl("Deadlock", log, useBytes = TRUE))) {
    return(paste(
      "it deadlocks. The program relies on MPI buffering a send that this platform does not,",
      "or receives messages by a call that the spy does not understand"
    ))
  }
  sub("^smpi-zoo-bench: ", "", simgrid_complaint(log))
}

# Puts what the replayer reads into `work`, where it must run. Returns its command.
stage_trace <- function(log, work) {
  replayer <- spy_program("replayer")
  if (is.null(replayer) || !nzchar(Sys.which("smpirun"))) {
    refuse("a prediction needs SimGrid: install it (Debian: libsimgrid-dev) and run make again")
  }
  links <- file.path(work, sprintf("%d.trace", log$ranks$rank))
  file.symlink(normalizePath(spy_trace_files(log)), links)
  write_text(format_whole(log$ranks$span_s * 1e9), file.path(work, "spans"))
  replayer
}

# A row for each rank and key, with `count` and `time_s`.
play_spy_trace <- function(log, platform, hosts) {
  run <- with_work_folder(function(work) {
    command <- stage_trace(log, work)
    run_simgrid(platform, hosts, command, work, NO_COMPUTATION, SPY_REPLAY_TIMEOUT_S)
  })
  lines <- grep("^replayed,", run$output, value = TRUE, useBytes = TRUE)
  # A deadlock ends with status 0.
  if (run$status != 0 || sum(grepl(",span,", lines)) != length(hosts)) {
    refuse("SimGrid could not play the trace: %s", replay_failure(run$log))
  }
  utils::read.csv(
    text = lines, header = FALSE, col.names = c("mark", "rank", "key", "count", "time_s")
  )
}

describe_translations <- function(played) {
  played$count <- as.numeric(played$count)
  sums <- totals_by(played, c("count", "time_s"), played$key)
  sums <- sums[sums$name %in% names(SPY_TRANSLATIONS) & sums$count > 0, ]
  as.character(Map(function(key, count, time_s) {
    sub("TIME", format_seconds(time_s), sub("COUNT", format_count(count), SPY_TRANSLATIONS[[key]]))
  }, sums$name, sums$count, sums$time_s))
}

staggering_caveat <- function(log, model) {
  slowdown <- model$sharing$duplex_gain / model$sharing$staggered_gain
  pairs <- log$messages[log$messages$source != log$messages$destination, ]
  is_two_way <- anyDuplicated(data.frame(do.call(pmin, pairs[1:2]), do.call(pmax, pairs[1:2]))) > 0
  has_large <- any(log$sizes$largest_bytes >= model$thresholds$synchronous_from_bytes)
  if (isTRUE(slowdown > 1 / SHARING_RATIO) && is_two_way && has_large) {
    sprintf(paste(
      "on this network a large exchange takes %s times as long if a rank reaches it late, which",
      "SimGrid does not see: the prediction may be low"
    ), three_digits(slowdown))
  }
}

prediction_caveats <- function(log, model, hosts, played) {
  kept_share <- sum(played$time_s[played$key == "kept"]) / sum(log$ranks$span_s)
  longest_s <- function(key) max(played$time_s[played$key == key])
  is_one_host <- length(unique(hosts)) == 1
  c(
    model$caveats, if (!is_one_host) staggering_caveat(log, model),
    if ("shared-cores" %in% spy_codes(log)) {
      "ranks shared cores in the trace, so their work looks longer than on cores of their own"
    },
    if (is_one_host && !is_one_node(model)) {
      "all ranks are on one node, so no message crosses the network: --ranks-per-node spreads them"
    },
    if (!is_one_host && is_one_node(model)) {
      "the campaign measured one node, so the platform's links between nodes were never measured"
    },
    if (longest_s("polls-waiting") > SPY_NOTABLE_SHARE * longest_s("span")) {
      sprintf(
        "polls were taken for waiting: if the program polls as a part of its work, add up to %s",
        format_seconds(longest_s("polls-waiting"))
      )
    },
    if (!is_one_host && is.null(model$sharing)) {
      "the campaign has no jumbo, so what messages cost each other was never measured"
    },
    if (kept_share > SPY_NOTABLE_SHARE) {
      sprintf("%s of the traced time is in calls that cannot be played", format_percent(kept_share))
    }
  )
}

# `changes` has what parse_network_change() gives, under "latency" and "bandwidth".
predict_spy_log <- function(log, model, platform, hosts, changes = list()) {
  factors <- network_factors(changes, model)
  networks <- list(
    campaign = c(latency = 1, bandwidth = 1), changed = factors, ideal = IDEAL_FACTORS
  )
  if (!length(changes)) networks$changed <- NULL
  played <- Map(function(name, factors) {
    changed <- change_network(platform, factors, name == "ideal" || is_one_node(model))
    play_spy_trace(log, changed, hosts)
  }, names(networks), networks)
  times_s <- function(rows, key) rows$time_s[rows$key == key]
  span_s <- c(traced = max(log$ranks$span_s), vapply(played, \(rows) max(times_s(rows, "span")), 1))
  shares <- vapply(played, \(rows) sum(times_s(rows, "mpi")) / sum(times_s(rows, "span")), 1)
  figures <- function(name) {
    c(NA, network_figures(model)[[name]] * utils::head(vapply(networks, `[[`, 1, name), -1), NA)
  }
  outside_s <- max(metadata_number(log$metadata, "Elapsed-Seconds") - span_s[["traced"]], 0)
  list(
    times = data.frame(
      network = names(span_s), latency_s = figures("latency"), bytes_per_s = figures("bandwidth"),
      span_s, elapsed_s = span_s + outside_s,
      mpi_share = c(sum(log$ranks$mpi_s) / sum(log$ranks$span_s), shares), row.names = NULL
    ),
    hosts = hosts, translations = describe_translations(played$campaign),
    caveats = prediction_caveats(log, model, hosts, played$campaign)
  )
}
