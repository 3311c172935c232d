# SimGrid's own zones: fat trees, dragonflies and tori. All their links are one node's link. The
# topology holds that link for each host, and the zone's attributes as its `shape`.

# `sizes` are (pods,) leaves and nodes. A leaf has as many uplinks as nodes, over `ratio`.
fat_tree_parameters <- function(sizes, ratio) {
  down <- rev(sizes)
  uplinks <- down[1] / ratio
  if (abs(uplinks - round(uplinks)) > 0.01 || round(uplinks) < 1) {
    refuse_usage(
      "a leaf of %d nodes at %g:1 would have %.3g uplinks: they must be a whole number", down[1],
      ratio, uplinks
    )
  }
  up <- c(1, round(uplinks), down[-1])[seq_along(down)]
  lists <- vapply(list(down, up, rep(1, length(down))), paste, "", collapse = ",")
  paste(c(length(down), lists), collapse = ";")
}

# `sizes` are groups, chassis, routers and nodes.
dragonfly_parameters <- function(sizes) {
  if (sizes[1] > sizes[3]) {
    refuse_usage("SimGrid's dragonfly needs as many routers in a chassis as there are groups")
  }
  sprintf("%d,1;%d,1;%d,1;%d", sizes[1], sizes[2], sizes[3], sizes[4])
}

shape_attributes <- function(machine) {
  sizes <- machine$sizes
  switch(machine$shape,
    "fat-tree" = c("FAT_TREE", fat_tree_parameters(sizes, machine$oversubscription %||% 1)),
    dragonfly = c("DRAGONFLY", dragonfly_parameters(sizes)),
    torus = c("TORUS", paste(sizes, collapse = ","))
  )
}

# SimGrid's fat tree gives a node one link. A node that needs more gets the tree as a graph.
is_fat_tree_graph <- function(model) {
  identical(model$machine$shape, "fat-tree") && length(shape_attributes(model$machine)) &&
    length(single_link(host_templates(model), FALSE)$limits)
}

shape_topology <- function(model, cores, has_runtime) {
  machine <- model$machine
  templates <- host_templates(model, cores)
  places <- data.frame(name = paste0("node-", seq_len(prod(machine$sizes))), switch = "switch/all")
  # Even a host that bears a measured one's name is a typical one here.
  spare <- spare_host(templates)
  link <- single_link(templates, has_runtime)
  templates$hosts <- templates$hosts[templates$hosts$name == spare, ]
  own <- templates$links[templates$links$from == spare, ]
  # A limiter would also throttle SimGrid's switches.
  templates$links <- own[own$role %in% c("link", "loopback"), ]
  is_link <- templates$links$role == "link"
  templates$links[is_link, c("bytes_per_s", "back_bytes_per_s")] <- link$bytes_per_s
  # Neighbours on a torus are one link apart, and elsewhere two.
  node_s <- spare_link(templates, "link")$latency_s * if (machine$shape == "torus") 2 else 1
  topology <- clone_hosts(templates, places, node_s)
  topology$shape <- stats::setNames(shape_attributes(machine), c("topology", "topo_parameters"))
  # On a torus a node has a link to each neighbour, and still only one NIC.
  topology$limits <- link$limits
  if (machine$shape == "torus") topology$limits$nic_bytes_per_s <- link$bytes_per_s
  topology$findings <- link$findings
  topology
}

# A fat tree's spines work side by side. This is the tree that carries as much.
fat_tree_switches <- function(sizes) {
  sizes <- rev(c(1, sizes))
  leaves <- seq_len(prod(sizes[-1]))
  pods <- seq_len(sizes[3])
  spans <- function(stem, at, each) sprintf("%s-[%d-%d]", stem, (at - 1) * each + 1, at * each)
  switches <- function(name, nodes, children) data.frame(name, nodes, children, speed = NA)
  rbind(
    switches(paste0("leaf-", leaves), spans("node", leaves, sizes[1]), ""),
    switches(paste0("spines-", pods), "", spans("leaf", pods, sizes[2])),
    if (length(pods) > 1) switches("core", "", spans("spines", 1, length(pods)))
  )
}
