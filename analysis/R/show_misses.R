# What missed, in words that name the part of the platform to look at.

# A signed error: "off by 30.0% (too fast)", or a factor from two on.
format_miss <- function(error) {
  factor <- exp(log_miss(error))
  amount <- ifelse(factor < 2, format_percent(abs(error)), paste("a factor of", two_digits(factor)))
  sprintf("off by %s (%s)", amount, format_direction(error))
}

two_digits <- function(value) three_digits(signif(value, 2))

format_direction <- function(error) ifelse(error > 0, "too slow", "too fast")

CAUSES <- c(
  overlap = "a send's overlap with its receive", inside = "an intra-node curve",
  queues = "queues", bursts = "a token bucket"
)

format_cause <- function(cause) {
  if (cause %in% names(CAUSES)) CAUSES[[cause]] else sprintf("the runtime's `%s`", cause)
}

say_miss <- function(subject, found, miss = format_miss(found$error)) {
  remark <- if (identical(found$verdict, UNPROVEN)) {
    is_oversubscribed <- isTRUE(found$is_bounded) && found$error < 0
    why <- "the scatter is too wide to tell"
    paste(", but", if (is_oversubscribed) "the cores were oversubscribed" else why)
  } else if (identical(found$verdict, "usable") && nzchar(found$cause)) {
    sprintf(": a plain file lacks %s", format_cause(found$cause))
  }
  paste0(if (isTRUE(found$is_in_file)) "in platform.xml, ", subject, " is ", miss, remark)
}

say_range_miss <- function(subject, found) {
  subject <- paste(subject, "from", format_range(found))
  if (!is.null(found$wild_bytes) && log_miss(found$wild_error) > 1.5 * log1p(found$error)) {
    subject <- sprintf("%s, near %s,", subject, format_bytes(signif(found$wild_bytes, 2)))
    return(say_miss(subject, found, format_miss(found$wild_error)))
  }
  say_miss(subject, found, if (found$error < 1) {
    sprintf("off by %s (%s)", format_percent(found$error), format_direction(found$bias))
  } else {
    format_miss((1 + found$error)^ifelse(found$bias < 0, -1, 1) - 1)
  })
}

# `rows` are of the flows' table, or one finding.
name_flows <- function(rows) {
  route <- ifelse(
    rows$from == rows$to, paste("inside", rows$from), sprintf("from %s to %s", rows$from, rows$to)
  )
  route <- paste0(route, ifelse(rows$crosses_trunk, " (trunk)", ""))
  rival <- paste(rows$rival_from, "to", rows$rival_to)
  data.table::fcase(
    rows$test == "quiet" & rows$traffic == "mice", paste("the latency", route),
    rows$test == "quiet", paste("the link", route),
    rows$test == "switch", paste("a flow", route, "beside", rival),
    rows$test == "pairs", paste("the link shared by", rows$flows, "flows", route),
    rows$test == "elephant", "a small message behind a large one",
    rows$test == "progress", "a transfer while the ranks compute",
    rows$traffic == "duplex", paste("the link used in both directions", route),
    rep(TRUE, length(route)), paste("a", rows$traffic, "exchange", route)
  )
}

name_calls <- function(names) {
  unname(c(wtime = "MPI_Wtime", iprobe = "MPI_Iprobe", test = "MPI_Test")[names])
}

COSTS_WORDS <- c(
  clean = "a ping-pong", elephant = "a large ping-pong", fresh = "a ping-pong of fresh data",
  exchange = "an exchange", next_send = "a send in a train", next_recv = "a receive in a train",
  send = "MPI_Send", isend = "MPI_Isend", recv = "MPI_Recv",
  rested = "a message on an idle link", drained = "a message right behind another",
  sender_away = "a rendezvous while the sender computes",
  receiver_away = "a rendezvous while the receiver computes",
  polled_send = "the time in MPI of a polled send",
  polled_recv = "the time in MPI of a polled receive"
)

name_costs <- function(rows) {
  sprintf("%s (costs: %s, %s)", COSTS_WORDS[rows$test], PATH_WORDS[rows$path], name_sizes(rows))
}

name_fullnode <- function(rows) {
  streams <- c(ring = "a ring", pairs = "a stream from each rank")[rows$operation]
  sprintf(
    "%s (fullnode: %s ranks, %s)", ifelse(is.na(streams), mpi_name(rows$operation), streams),
    layout_name(rows), name_sizes(rows)
  )
}

# For each trial whose rows are single times, what they are called. Each takes a table or a finding.
trial_words <- function() {
  list(
    stalls = \(rows) "a small ping-pong with its stalls",
    flows = name_flows, speed = \(rows) sprintf("computing on %s", rows$name),
    calls = \(rows) paste("the cost of", name_calls(rows$name)), costs = name_costs,
    memory = \(rows) sprintf("a triad on %d of a node's cores", rows$cores),
    transfers = name_transfers, fullnode = name_fullnode
  )
}

verdict_wordings <- function() {
  misses <- lapply(trial_words(), \(name) \(found) say_miss(name(found), found))
  names(misses) <- vapply(trials()[names(misses)], `[[`, "", "code")
  utils::modifyList(misses, list(
    range_missed = \(found) say_range_miss(found$operation, found),
    inside_missed = \(found) say_range_miss("the intra-node loopback", found),
    speed_missed = \(found) {
      paste0(
        say_miss(sprintf("computing, at the host speed of %s,", found$name), found),
        "; smpi/host-speed must be that of the machine that simulates"
      )
    },
    pattern_missed = \(found) {
      size <- format_bytes(found$size_bytes)
      say_miss(sprintf("the %s of %d ranks at %s", found$pattern, found$ranks, size), found)
    },
    patterns_missed = \(found) {
      sprintf("the %s patterns are off by %s on average", found$kind, format_percent(found$error))
    },
    scattered = "the samples are too few or too noisy to prove more: raise --budget",
    too_few_hosts = \(found) {
      sprintf("the platform has %d hosts, so the tests of more nodes were left out", found$hosts)
    }
  ))
}
