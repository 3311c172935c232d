# Where a prediction's computing comes from. A job's `computing` has:
#   source     "timed" on this machine, "traced", "folded", "recorded" in a simulation, or "off"
#   processor  the name of the one that timed it, where that is known
#   likeness   how that one is related to the nodes': a name of PROCESSOR_FACTORS
#   per_node   how many ranks ran at once on a node meanwhile
#   speed      the factor of --cpu-speed, or of smpi/host-speed on a trace
#   anchor     with --computing-from: see with_anchor()

# Beyond this, the real run and its simulation are not of the same work.
ANCHOR_CALLS_RATIO <- 1.1
SHORTEST_ANCHOR_S <- 0.01

is_folded <- function(log) "folded" %in% spy_codes(log)

# Lists such as "0-3,8".
count_cores <- function(lists) {
  ranges <- strsplit(unlist(strsplit(as.character(lists), ",", fixed = TRUE)), "-", fixed = TRUE)
  length(unique(unlist(lapply(ranges, \(ends) as.numeric(ends[1]):as.numeric(ends[length(ends)])))))
}

ranks_at_once <- function(log) {
  by_host <- split(log$resources$cores, log$resources$host)
  max(if (is_folded(log)) pmin(lengths(by_host), vapply(by_host, count_cores, 1)) else lengths(by_host))
}

# Each rank's host. Folded ranks are unfolded onto full nodes, unless they fit where they ran.
logged_hosts <- function(log, model) {
  hosts <- as.character(log$resources$host)
  if (is.null(log) || !is_folded(log)) {
    return(hosts)
  }
  cores <- model$node$cores %||% model$memory$cores %||% ranks_at_once(log)
  if (max(table(hosts)) <= cores) hosts else paste("unfolded", ceiling(seq_along(hosts) / cores))
}

parse_cpu_speed <- function(text) {
  factor <- suppressWarnings(as.numeric(sub("^[xX](.*)$|^(.*)[xX]$", "\\1\\2", text)))
  if (!isTRUE(grepl("[xX]", text) && factor >= 1e-6 && factor <= 1e6)) {
    refuse_usage("--cpu-speed takes a factor such as 0.5x or 2x, not '%s'", excerpt(text))
  }
  factor
}

# As for a program, smpi/host-speed is the speed of the processor that timed the computing.
traced_speed <- function(text, model) {
  is_speed <- grepl("^[0-9.]+([eE][-+]?[0-9]+)?([kMGTP]?f|(kilo|mega|giga|tera|peta)?flops)?$", text)
  factor <- if (is_speed) host_speed(model$node) / suppressWarnings(simgrid_quantity(text))
  if (!isTRUE(factor >= 1e-6 && factor <= 1e6)) {
    refuse_usage(
      "--cfg=smpi/host-speed takes a speed near the hosts' %sf, not '%s'",
      format_number(host_speed(model$node)), excerpt(text)
    )
  }
  factor
}

traced_computing <- function(log, model) {
  if (identical(log$metadata[["Origin"]], "simulation")) {
    return(list(source = "recorded", likeness = "unknown", per_node = 1))
  }
  processor <- log$metadata[["Processor"]]
  is_nodes <- if (length(processor) && length(model$node)) {
    processor == model$node$processor
  } else {
    any(model$hosts %in% log$resources$host)
  }
  source <- if (is_folded(log)) "folded" else "traced"
  list(
    source = source, processor = processor, likeness = if (is_nodes) source else "unknown",
    per_node = ranks_at_once(log)
  )
}

timed_computing <- function(model, simulator) {
  is_known <- length(model$node$flops_per_s) && length(simulator$flops_per_s)
  likeness <- if (simulator_speed(model$node, simulator) == host_speed(model$node) &&
    identical(simulator$processor, model$node$processor)) "same" else "scaled"
  list(
    source = "timed", processor = simulator$processor %||% own_processor(), per_node = 1,
    likeness = if (is_known) likeness else "unknown",
    slowness = simulator_speed(model$node, simulator) / host_speed(model$node)
  )
}

computing_source <- function(subject, model, simulator, flags, options) {
  given <- unname(flags["smpi/host-speed"])
  computing <- if (!is.null(subject$log)) {
    traced_computing(subject$log, model)
  } else if (is_computing_off(flags)) {
    list(source = "off", likeness = "unknown", per_node = 1)
  } else {
    c(timed_computing(model, simulator), if (!is.na(given)) list(given = given))
  }
  computing$speed <- if (!is.null(options[["cpu-speed"]])) {
    parse_cpu_speed(options[["cpu-speed"]])
  } else if (!is.null(subject$log) && !is.na(given)) {
    traced_speed(given, model)
  } else {
    1
  }
  computing
}

# SimGrid's flags, with the job's speed of the processor.
computing_flags <- function(flags, computing, model, simulator) {
  if (computing$source == "timed" && computing$speed != 1) {
    speed <- simulator_speed(model$node, simulator) / computing$speed
    flags[["smpi/host-speed"]] <- paste0(format_number(speed), "f")
  }
  flags
}

# The real run's own arguments, since a smaller layout mostly runs a smaller problem.
anchor_command <- function(log, command) {
  words <- spied_command(log)
  if (length(words)) c(command[1], words[-1]) else command
}

require_same_work <- function(log, simulated, command) {
  is_steady <- log$calls$kind %in% c("point-to-point", "collective") & !grepl("probe", log$calls$call)
  steady <- log$calls[is_steady, ]
  counts <- c(sum(steady$calls), sum(simulated[names(simulated) %in% steady$call]))
  if (max(counts) > ANCHOR_CALLS_RATIO * min(counts)) {
    refuse(paste(
      "%s is not a run of `%s`: it has %.0f sends, receives and collectives, and its simulation",
      "%.0f. Log the same program on the same input"
    ), log$path, excerpt(paste(c(basename(command[1]), command[-1]), collapse = " ")),
    counts[1], counts[2])
  }
}

# Simulates the layout of the real run in `job$anchor_log`. The job's computing gains its `anchor`:
# a mean rank's `real_s` of computing, and the `ratio` of that to the simulated one.
with_anchor <- function(job) {
  log <- job$anchor_log %||% return(job)
  subject <- c(
    list(command = anchor_command(log, job$subject$command), is_quiet = TRUE),
    job$subject[intersect("spool", names(job$subject))]
  )
  request <- job$requests[[1]]
  request[c("nodes", "ranks_per_node", "hostfile", "file", "changes", "seed")] <- NULL
  request$traced <- as.character(log$resources$host)
  message("Simulating the run of ", log$path, ", to anchor the computing")
  prediction <- predict_run(subject, job$model, scenario(job$model, request), job$given_flags)
  if (!is.null(prediction$failure)) {
    return(replace(job, "anchor_failure", list(prediction$failure)))
  }
  require_same_work(log, prediction$counts, subject$command)
  real_s <- mean(log$ranks$span_s - log$ranks$mpi_s)
  ratio <- real_s / max(prediction$parts$time_s[1], SHORTEST_TIME_S)
  job$computing$anchor <- list(path = log$path, real_s = real_s, ratio = ratio)
  job$computing$per_node <- ranks_at_once(log)
  job$computing$processor <- log$metadata[["Processor"]]
  job$requests <- lapply(job$requests, c, computing_scale = ratio)
  job
}

load_anchor_log <- function(path) {
  log <- load_spy_log(path)
  require_comparable(log)
  if ("shared-cores" %in% spy_codes(log)) {
    refuse("ranks shared cores in %s, so their computing is no measure: give each its own", path)
  }
  if (mean(log$ranks$span_s - log$ranks$mpi_s) < SHORTEST_ANCHOR_S) {
    refuse("the ranks of %s computed for under %s: log a longer run", path, format_seconds(SHORTEST_ANCHOR_S))
  }
  log
}
