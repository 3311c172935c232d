# The part of a fit's request that describes a machine wider than the campaign. It is text, named
# as the options of `fit` are.

SHAPE_FORMS <- c(
  "fat-tree" = "[PODSx]LEAVESxNODES", dragonfly = "GROUPSxCHASSISxROUTERSxNODES", torus = "AxBx..."
)
SHAPE_DIMENSIONS <- list("fat-tree" = 2:3, dragonfly = 4, torus = 1:8)

parse_shape <- function(shape, text) {
  sizes <- suppressWarnings(as.numeric(strsplit(text, "[xX,]")[[1]]))
  is_sound <- length(sizes) %in% SHAPE_DIMENSIONS[[shape]] && grepl("^[0-9xX,]*[0-9]$", text) &&
    isTRUE(all(sizes >= 1))
  if (!is_sound) refuse_usage("--%s takes %s, not '%s'", shape, SHAPE_FORMS[[shape]], excerpt(text))
  # The measured pair must have a place: two neighbours.
  if (shape == "torus") sizes <- c(sizes[sizes > 1], if (all(sizes == 1)) 1)
  if (sizes[length(sizes)] < 2) refuse_usage("--%s: the last number must be 2 or more", shape)
  if (prod(sizes) > MOST_NODES) {
    refuse_usage("--%s: %.0f nodes are more than the limit of %d", shape, prod(sizes), MOST_NODES)
  }
  list(source = sprintf("--%s %s", shape, text), shape = shape, sizes = sizes)
}

parse_oversubscription <- function(text) {
  parts <- suppressWarnings(as.numeric(strsplit(text, ":", fixed = TRUE)[[1]]))
  ratio <- parts[1] / c(parts, 1)[2]
  if (length(parts) > 2 || !isTRUE(ratio >= 1 && ratio <= MOST_NODES)) {
    refuse_usage("--oversubscription takes 1 or more, such as 4 or 3:2, not '%s'", excerpt(text))
  }
  ratio
}

read_machine <- function(path) {
  require_file(path)
  if (!any(grepl("^\\s*<", readLines(path, 5, warn = FALSE, skipNul = TRUE), useBytes = TRUE))) {
    return(list(source = path, switches = read_slurm_topology(path)))
  }
  read <- read_simgrid(path)
  if (length(read$hosts) < 2) refuse("%s has fewer than two hosts", path)
  if (length(xml2::xml_find_all(read$document, "//*[@coordinates != '']"))) {
    refuse("%s takes its latencies from coordinates, which no calibration can scale", path)
  }
  list(source = path, hosts = read$hosts, zones = read$zones)
}

# The machine that the options describe, or NULL. It is read before the long work of a fit.
parse_machine_flags <- function(options) {
  given <- intersect(c("topology", names(SHAPE_FORMS)), names(options))
  if (length(given) > 1) refuse_usage("--%s and --%s describe two machines", given[1], given[2])
  if (!length(given) || identical(options[["topology"]], "none")) {
    return(NULL)
  }
  text <- options[[given]]
  if (given == "topology") read_machine(text) else parse_shape(given, text)
}

# SimGrid itself finds the route between the measured pair, or between the first two hosts.
with_route <- function(machine, measured) {
  require_simgrid("--topology with a SimGrid platform")
  hosts <- utils::head(unique(c(intersect(measured, machine$hosts), machine$hosts)), 2)
  probe <- function() {
    settings <- data.frame(name = "network/crosstraffic", value = "0")
    route <- probe_route(given_topology(machine$hosts, machine$zones), hosts, settings)
    if (is.null(route)) {
      refuse(
        "SimGrid cannot send from %s to %s in %s: `smpi-zoo check` says why",
        hosts[1], hosts[2], machine$source
      )
    }
    route
  }
  route <- probe()
  if (route$latency_s == 0) {
    machine$zones <- with_latency_everywhere(machine$zones, "1us")
    route <- probe()
  }
  c(machine, list(route = route[c("hosts", "latency_s", "bandwidth_bytes_per_s")]))
}

# A file that the job recorded must not cost the fit.
with_recorded_machine <- function(model, campaign) {
  path <- file.path(campaign$path, RECORDED_TOPOLOGY)
  if (!isTRUE(file.exists(path)) || is_one_node(model)) {
    return(model)
  }
  or_caution(otherwise = model, consequence = "the recorded topology is left out", {
    switches <- read_slurm_topology(path)
    placed <- with_machine(
      model, list(source = RECORDED_TOPOLOGY, switches = switches, is_recorded = TRUE)
    )
    if (!all(placed$hosts %in% machine_hosts(placed$machine))) {
      refuse("%s names none of the measured hosts", path)
    }
    placed
  })
}

# A fit that names no machine keeps the one that the `last` fit was given.
with_last_machine <- function(model, last, options) {
  machine <- last$machine
  has_new_kinds <- !is.null(options[["kinds"]])
  if (has_new_kinds) machine$kinds <- NULL
  if (has_new_kinds && identical(machine$source, KINDS_SOURCE)) {
    return(model)
  }
  message(sprintf(
    "Kept the last fit's machine, from %s%s; `--topology none` drops it", machine$source,
    if (length(machine$kinds)) ", with its --kinds" else ""
  ))
  if (length(machine$kinds)) {
    model$findings <- c(model$findings, Filter(\(one) one$code == "kind_doubted", last$findings))
  }
  with_machine(model, machine)
}

with_machine_flags <- function(model, machine, campaign, options, last = NULL) {
  given <- last$machine[c("kinds", "oversubscription")]
  was_given <- !is.null(last$machine) && (!isTRUE(last$machine$is_recorded) || any(lengths(given)))
  if (!is.null(machine)) {
    model <- with_machine(model, machine)
    for (name in setdiff(names(Filter(length, given)), names(options))) {
      caution("the last fit's --%s went with its machine: give it again to keep it", name)
    }
  } else if (is.null(options[["topology"]])) {
    model <- if (was_given) {
      with_last_machine(model, last, options)
    } else {
      with_recorded_machine(model, campaign)
    }
  }
  if (!is.null(machine$zones)) model$machine <- with_route(model$machine, model$hosts)
  if (!is.null(options[["kinds"]])) model <- with_kinds_flag(model, options[["kinds"]])
  if (!is.null(options[["oversubscription"]])) {
    has_uplinks <- any(nzchar(model$machine$switches$children))
    if (!has_uplinks && !identical(model$machine$shape, "fat-tree")) {
      refuse_usage("--oversubscription needs --fat-tree, or a topology of Slurm's with uplinks")
    }
    model$machine$oversubscription <- parse_oversubscription(options[["oversubscription"]])
  }
  if (!is.null(model$machine) && is_one_node(model)) {
    refuse("the campaign measured one node, so it says nothing of a machine's links")
  }
  model
}
