# A model may carry a `machine`, which is wider than its campaign. It has a `source` and one of:
#   switches  Slurm's, from read_slurm_topology(); perhaps with `kinds` of node
#   shape     one of SimGrid's own zones, with its `sizes`
#   zones     the XML of someone's platform, with its `hosts` and a `route` between two of them
# The first two may have an `oversubscription`.

# The model's machine; without one, at least `nodes` hosts. Each host has at least `cores`.
# `has_runtime` allows what a plain file cannot express: see single_link().
model_topology <- function(model, nodes = NULL, cores = NULL, has_runtime = FALSE) {
  if (is.null(model$machine) && !is.null(model$sharing$hop)) {
    model <- with_machine(model, list(switches = measured_switches(model, nodes)))
  }
  machine <- model$machine
  if (is.null(machine)) {
    measured_topology(model, nodes, cores)
  } else if (!is.null(machine$zones)) {
    calibrated_zones(model, cores, has_runtime)
  } else if (is_fat_tree_graph(model)) {
    model$machine$switches <- fat_tree_switches(machine$sizes)
    tree_topology(model, cores)
  } else if (!is.null(machine$shape)) {
    shape_topology(model, cores, has_runtime)
  } else {
    tree_topology(model, cores)
  }
}

# The switches that the campaign found, as Slurm would list them, with any `more` hosts.
measured_switches <- function(model, nodes = NULL, more = character()) {
  hosts <- union(topology_host_names(model, nodes), more)
  sharing <- model$sharing
  sharing$trunk <- sharing$trunk %||% sharing$hop
  leaves <- split(hosts, sub(".*/", "", host_switches(sharing, hosts)))
  switches <- data.frame(
    name = names(leaves), nodes = vapply(leaves, paste, "", collapse = ",", USE.NAMES = FALSE),
    children = "", speed = NA_real_
  )
  if (length(leaves) > 1) rbind(switches, list("top", "", "1,2", NA)) else switches
}

machine_hosts <- function(machine) {
  machine$hosts %||% unique(unlist(switch_members(machine$switches$nodes)))
}

# Slurm knows node1.example.org as node1. The model's hosts take the machine's names.
with_machine <- function(model, machine) {
  known <- machine_hosts(machine)
  short <- function(names) tolower(sub("^([^.]*[^.0-9][^.]*)[.].*", "\\1", names))
  rename <- function(names) {
    found <- match(simgrid_host_names(names), known)
    found[is.na(found)] <- match(short(names), short(known))[is.na(found)]
    ifelse(is.na(found), names, known[found])
  }
  paths <- list(
    "hosts", c("sharing", "nodes", "host"), c("sharing", "mice", "host"),
    c("sharing", "trunk", "first_switch"), c("sharing", "hop", "first_switch")
  )
  for (path in paths) {
    names <- Reduce(`[[`, path, unclass(model))
    if (length(names)) model[[path]] <- rename(names)
  }
  missing <- setdiff(model$hosts, known)
  if (length(missing) && any(model$hosts %in% known)) {
    refuse(
      "%s: the campaign measured %s, but %s is under no switch there", machine$source,
      list_some(unique(model$hosts)), excerpt(missing[1])
    )
  }
  model$machine <- machine
  model
}

tree_topology <- function(model, cores) {
  tree <- switch_tree(model$machine$switches)
  switches <- unique(c(tree$hosts$leaf, tree$uplinks$to))
  vertex <- function(names) paste0("switch/", simgrid_host_names(switches))[match(names, switches)]
  templates <- host_templates(model, cores)
  latency <- split_latency(model, tree, nominal_link(as_measured(model))$latency_s)
  for (name in c("node_s", "uplink_s")) {
    latency[[name]] <- latency[[name]] * link_factors(model)[["latency"]]
  }
  places <- data.frame(name = simgrid_host_names(tree$hosts$name), switch = vertex(tree$hosts$leaf))
  places$gain <- tree$hosts$speed / reference_speed(model, tree)
  if (!is.null(model[["what_if"]]$bytes_per_s)) places$gain <- 1
  nodes <- with_kinds(clone_hosts(templates, places, latency$node_s), model, places, cores)
  nics <- nodes$links[nodes$links$role == "link", ]
  below <- c(tapply(nics$bytes_per_s, tree$hosts$leaf[match(nics$from, places$name)], sum))
  trunk <- templates$links[templates$links$role == "trunk", ]
  rates <- uplink_rates(model, tree, below, spare_link(templates, "link")$bytes_per_s, trunk)
  uplinks <- tree_uplinks(tree, rates, latency, trunk, vertex)
  nodes$links <- data.table::setDF(data.table::rbindlist(list(nodes$links, uplinks), fill = TRUE))
  nodes$findings <- c(tree$findings, nodes$findings, tree_findings(model, tree))
  nodes
}

tree_findings <- function(model, tree) {
  is_another <- is.null(model$machine$shape) && anyNA(measured_leaves(model, tree))
  has_speeds <- any(!is.na(tree$uplinks$speed))
  c(
    if (is_another) finding("another_machine", "note", hosts = model$hosts),
    if (!is.null(model$sharing$trunk) && denies_trunk(model, tree)) {
      finding("trunk_denied", "doubt", hosts = model$sharing$trunk$first_switch)
    },
    if (has_speeds && is.na(reference_speed(model, tree))) finding("speeds_unused", "note")
  )
}
