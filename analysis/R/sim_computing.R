# Where a prediction's computing comes from. A job's `computing` has:
#   source     "timed" on this machine, "traced", "folded", "recorded" in a simulation, or "off"
#   processor  the name of the one that timed it, where that is known
#   likeness   how that one is related to the nodes': a name of PROCESSOR_FACTORS
#   per_node   how many of a node's cores computed meanwhile
#   speed      the factor of --cpu-speed, or of smpi/host-speed on a trace
#   anchor     with --computing-from: see with_anchor()

# Lists such as "0-3,8".
count_cores <- function(lists) {
  ranges <- strsplit(unlist(strsplit(as.character(lists), ",", fixed = TRUE)), "-", fixed = TRUE)
  length(unique(unlist(lapply(ranges, \(ends) as.numeric(ends[1]):as.numeric(ends[length(ends)])))))
}

ranks_at_once <- function(log) {
  by_host <- split(log$resources$cores, log$resources$host)
  max(pmin(lengths(by_host), if (is_folded(log)) vapply(by_host, count_cores, 1) else Inf))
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
  units <- "([kMGTP]?f|(kilo|mega|giga|tera|peta)?flops)"
  is_speed <- grepl(sprintf("^[0-9.]+([eE][-+]?[0-9]+)?%s?$", units), text)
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
  if (is_simulated_log(log)) {
    per_node <- if (is.null(model[["memory"]])) 1 else ranks_at_once(log)
    return(list(source = "recorded", likeness = "unknown", per_node = per_node))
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

# `slowness` is the factor from this machine to the nodes, and `unheeded` what remains of the ratio
# of their kernel's speeds.
timed_computing <- function(model, simulator) {
  computing <- list(
    source = "timed", processor = simulator$processor %||% own_processor(), per_node = 1,
    likeness = "unknown"
  )
  if (!length(model$node$flops_per_s) || !length(simulator$flops_per_s)) {
    return(computing)
  }
  taken <- simulator_speed(model$node, simulator, model$variation)
  slowness <- taken / host_speed(model$node)
  is_same <- slowness == 1 && identical(simulator$processor, model$node$processor)
  utils::modifyList(computing, list(
    likeness = if (is_same) "same" else "scaled", slowness = slowness,
    unheeded = simulator$flops_per_s / taken
  ))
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
    speed <- simulator_speed(model$node, simulator, model$variation) / computing$speed
    flags[["smpi/host-speed"]] <- paste0(format_number(speed), "f")
  }
  flags
}
