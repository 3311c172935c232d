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
  overlap = "a send's overlap with its receive", inside = "a second curve inside a node",
  queues = "queues", bursts = "bursts"
)

format_cause <- function(cause) {
  if (cause %in% names(CAUSES)) CAUSES[[cause]] else sprintf("the runtime's `%s`", cause)
}

say_miss <- function(subject, found, miss = format_miss(found$error)) {
  remark <- if (identical(found$verdict, UNPROVEN)) {
    lacked_cores <- isTRUE(found$is_bounded) && found$error < 0
    if (lacked_cores) ", but the ranks lacked cores" else ", but the scatter is too wide to tell"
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

verdict_wordings <- function() {
  list(
    range_missed = \(found) say_range_miss(found$operation, found),
    inside_missed = \(found) say_range_miss("the loopback inside a node", found),
    flow_missed = \(found) say_miss(name_flows(found), found),
    call_missed = \(found) say_miss(paste("the cost of", name_calls(found$name)), found),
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
  )
}
