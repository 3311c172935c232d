# A large graph as zones of hosts, since SimGrid searches a zone's whole graph for each sender.
# Like hosts of one switch with numbered names form a <cluster>; the others, small graphs.

MOST_HOSTS_IN_GRAPH <- 64
FEWEST_IN_CLUSTER <- 4

# The links that a <cluster> can give a host, and the policy that it gives them.
CLUSTER_POLICIES <- c(
  "link SPLITDUPLEX", "link SHARED", "limiter SHARED", "flow-cap FATPIPE", "loopback FATPIPE"
)

# Several zones of one switch reach it through links that hold nothing back.
FABRIC_BYTES_PER_S <- 1e12

# A <cluster> pads no number, so the zeros of node007 belong to its prefix.
split_numbered <- function(names) {
  pattern <- "^(.*?)([1-9][0-9]{0,8}|0)(\\D*)$"
  part <- function(index) sub(pattern, index, names, perl = TRUE)
  number <- ifelse(grepl("[0-9]", names), part("\\2"), NA)
  data.frame(prefix = part("\\1"), number = as.integer(number), suffix = part("\\3"))
}

format_radical <- function(numbers) {
  firsts <- numbers[c(TRUE, diff(numbers) != 1)]
  lasts <- numbers[c(diff(numbers) != 1, TRUE)]
  paste(ifelse(firsts == lasts, firsts, paste0(firsts, "-", lasts)), collapse = ",")
}

# A <cluster> for each entry of `members`, which are rows of the topology's hosts.
cluster_elements <- function(graph, id, members, ...) {
  firsts <- graph$hosts[vapply(members, `[`, 1L, 1), ]
  names <- split_numbered(firsts$name)
  numbers <- split_numbered(graph$hosts$name)$number
  links <- graph$links[graph$links$from %in% firsts$name, ]
  role <- function(name) links[match(paste(firsts$name, name), paste(links$from, links$role)), ]
  around(xml_elements(
    "cluster",
    id = id, prefix = names$prefix, suffix = names$suffix,
    radical = vapply(members, \(rows) format_radical(numbers[rows]), ""),
    speed = with_unit(firsts$flops_per_s, "f"), core = format_whole(firsts$cores),
    bw = rate_attribute(role("link")$bytes_per_s), lat = time_attribute(role("link")$latency_s),
    sharing_policy = role("link")$policy,
    limiter_link = rate_attribute(role("limiter")$bytes_per_s),
    bb_bw = rate_attribute(role("flow-cap")$bytes_per_s),
    bb_sharing_policy = role("flow-cap")$policy,
    loopback_bw = rate_attribute(role("loopback")$bytes_per_s),
    loopback_lat = time_attribute(role("loopback")$latency_s), ...
  ), kind_props(firsts, graph$overheads))
}

shape_zone <- function(topology, properties) {
  cluster <- cluster_elements(
    topology, "machine", list(seq_len(nrow(topology$hosts))),
    topology = topology$shape[["topology"]], topo_parameters = topology$shape[["topo_parameters"]]
  )
  # SimGrid 4.0 crashes on such a cluster unless a zone holds it.
  zone_lines("smpi-zoo", c(prop_elements(properties), cluster), routing = "Full")
}

# Each host's switch; NULL unless every host hangs on one switch and on nothing else.
host_uplinks <- function(topology) {
  hosts <- topology$hosts$name
  outer <- topology$links[topology$links$from != topology$links$to, c("from", "to")]
  own <- outer[outer$from %in% hosts, ]
  switch <- own$to[match(hosts, own$from)]
  is_simple <- !anyNA(switch) && all(own$to == switch[match(own$from, hosts)])
  if (is_simple && !any(outer$to %in% hosts)) switch
}

# For each host, the number of its `group`, and whether that `is_cluster`. `links` are the hosts'.
group_hosts <- function(hosts, links, switch) {
  owner <- factor(links$from, hosts$name)
  fits <- paste(links$role, links$policy) %in% CLUSTER_POLICIES &
    (links$bytes_per_s == links$back_bytes_per_s) %in% TRUE &
    (links$latency_s == 0 | links$role %in% c("link", "loopback")) &
    !links$id %in% links$id[duplicated(links$id)]
  traits <- paste(links$role, links$policy, links$bytes_per_s, links$latency_s)
  names <- split_numbered(hosts$name)
  key <- paste(
    switch, names$prefix, names$suffix, hosts$flops_per_s, hosts$cores, hosts$kind,
    vapply(split(traits, owner), paste, "", collapse = " ")
  )
  key[is.na(names$number) | hosts$name %in% links$from[!fits]] <- NA
  first <- match(key, key)
  is_cluster <- !is.na(key) & tabulate(first, length(key))[first] >= FEWEST_IN_CLUSTER
  place <- stats::ave(as.numeric(!is_cluster), switch, FUN = cumsum)
  key[!is_cluster] <- paste(switch, (place - 1) %/% MOST_HOSTS_IN_GRAPH)[!is_cluster]
  data.frame(group = match(key, unique(key)), is_cluster)
}

# A row for each group: its `switch`, its `gateway`, and whether it `is_cluster`. A switch's only
# group has the switch as its gateway.
list_groups <- function(grouped, switch) {
  groups <- data.frame(switch, grouped)[!duplicated(grouped$group), ]
  is_apart <- groups$switch %in% groups$switch[duplicated(groups$switch)]
  groups$gateway <- ifelse(is_apart, paste0(groups$switch, "/", groups$group), groups$switch)
  groups
}

fabric_links <- function(groups) {
  new_links(
    paste0(groups$gateway, "/fabric"), "fabric", groups$gateway, groups$switch, FABRIC_BYTES_PER_S,
    policy = "FATPIPE"
  )[groups$gateway != groups$switch, ]
}

zone_of <- function(vertices) sprintf("%s/zone", vertices)

# The hosts that no <cluster> holds. A link that zones share stands in the first of them.
small_graphs <- function(topology, group, groups) {
  is_loose <- !groups$is_cluster[group]
  hosts <- topology$hosts[is_loose, ]
  gateway <- groups$gateway[group[is_loose]]
  links <- topology$links[topology$links$from %in% hosts$name, ]
  links$to <- ifelse(links$to == links$from, links$to, gateway[match(links$from, hosts$name)])
  elements <- split(host_elements(hosts, topology$overheads), gateway)
  zone <- factor(gateway[match(links$from, hosts$name)], unique(gateway))
  links <- links[order(zone), ]
  edges <- split(links, sort(zone))
  is_new <- !duplicated(links$id)
  declared <- split(links[is_new, ], sort(zone)[is_new])
  unlist(lapply(unique(gateway), function(gateway) {
    zone_lines(zone_of(gateway), c(
      elements[[gateway]], xml_elements("router", id = gateway),
      link_elements(declared[[gateway]]), route_elements(edges[[gateway]])
    ))
  }))
}

grouped_zone <- function(topology, switch, properties) {
  is_own <- topology$links$from %in% topology$hosts$name
  grouped <- group_hosts(topology$hosts, topology$links[is_own, ], switch)
  groups <- list_groups(grouped, switch)
  fabric <- fabric_links(groups)
  upper <- rbind(topology$links[!is_own, names(fabric)], fabric)
  gateways <- groups$gateway[groups$is_cluster]
  members <- split(seq_along(switch), grouped$group)[groups$is_cluster]
  bare <- setdiff(c(upper$from, upper$to), groups$gateway)
  zone_lines("smpi-zoo", c(
    prop_elements(properties),
    cluster_elements(topology, zone_of(gateways), members, router_id = gateways),
    small_graphs(topology, grouped$group, groups),
    around(
      xml_elements("zone", id = zone_of(bare), routing = "Full"), xml_elements("router", id = bare)
    ),
    link_elements(upper), route_elements(upper, zone_of)
  ))
}
