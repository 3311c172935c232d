# Someone's platform with other links or with our calibration. Its hosts, routes and proportions
# stay.

LEADING_NUMBER <- "^\\s*([0-9.]+([eE][-+]?[0-9]+)?)"

zones_document <- function(zones) {
  xml2::read_xml(paste0("<platform>", zones, "</platform>"), options = "NOBLANKS")
}

# `edit` changes the document of some zones in place.
edit_zones <- function(zones, edit) {
  document <- zones_document(zones)
  edit(document)
  paste(as.character(xml2::xml_children(document)), collapse = "\n")
}

split_quantity <- function(text) {
  unit <- sub(LEADING_NUMBER, "", text)
  list(number = as.numeric(substr(text, 1, nchar(text) - nchar(unit))), unit = unit)
}

xml_all <- function(nodes, path) xml2::xml_find_all(nodes, path)

# A quantity in its base unit. SimGrid's rates are in Bps or bps, and its speeds in f or flops.
simgrid_quantity <- function(text) {
  value <- split_quantity(sub(",.*", "", text))
  power <- match(tolower(substr(value$unit, 1, 1)), c("k", "m", "g", "t", "p"), nomatch = 0)
  value$number * ifelse(grepl("^.i[Bb]", value$unit), 1024, 1000)^power /
    ifelse(endsWith(value$unit, "bps"), 8, 1)
}

route_link_ids <- function(document, condition) {
  xml2::xml_attr(xml_all(document, sprintf("//*[%s]/link_ctn", condition)), "id")
}

intra_node_links <- function(document) {
  links <- xml_all(document, "//link")
  ids <- setdiff(route_link_ids(document, "@src = @dst"), route_link_ids(document, "@src != @dst"))
  links[xml2::xml_attr(links, "id") %in% ids]
}

# A host's own link is the first one of a route that leaves it, or the last one of a route that
# serves for the way back too.
node_link_ids <- function(document) {
  routes <- xml_all(document, "//route[@src != @dst]")
  end_link <- function(end, place, counts = TRUE) {
    is_host <- xml2::xml_attr(routes, end) %in% xml2::xml_attr(xml_all(document, "//host"), "id")
    xml2::xml_find_chr(routes[is_host & counts], sprintf("string(link_ctn[%s]/@id)", place))
  }
  is_symmetrical <- toupper(xml2::xml_attr(routes, "symmetrical", default = "YES")) == "YES"
  host_links <- xml_all(document, "//host_link")
  ids <- c(
    end_link("src", "1"), end_link("dst", "last()", is_symmetrical),
    xml2::xml_attr(host_links, "up"), xml2::xml_attr(host_links, "down")
  )
  # Either direction of a duplex link stands for both.
  c(outer(sub("_(UP|DOWN)$", "", ids), c("", "_UP", "_DOWN"), paste0))
}

# The attributes that hold the network's rates: of the `nodes`' links, of the `caps` on each flow,
# and of the `others`.
rate_attributes <- function(document) {
  links <- xml_all(document, "//link")
  ids <- xml2::xml_attr(links, "id")
  is_nodes <- ids %in% node_link_ids(document)
  is_others <- !is_nodes & !ids %in% xml2::xml_attr(intra_node_links(document), "id")
  is_cap <- xml2::xml_attr(links, "sharing_policy") %in% "FATPIPE"
  rates <- function(is_chosen, path) {
    c(xml_all(links[is_chosen], "@bandwidth"), xml_all(document, paste0(path, "[. != '']")))
  }
  list(
    nodes = rates(is_nodes, "(//@bw | //@bw_in | //@bw_out)"),
    caps = rates(is_others & is_cap, "//*[@bb_sharing_policy = 'FATPIPE']/@bb_bw"),
    others = rates(is_others & !is_cap, paste(
      "(//*[not(@bb_sharing_policy = 'FATPIPE')]/@bb_bw | //@limiter_link |",
      "//backbone/@bandwidth)"
    ))
  )
}

# The typical rate of a node's link; NA if the zones have none.
node_link_rate <- function(zones) {
  rates <- vapply(rate_attributes(zones_document(zones))$nodes, xml2::xml_text, "")
  median(simgrid_quantity(rates))
}

set_attributes <- function(attributes, texts) {
  Map(function(attribute, text) {
    xml2::xml_set_attr(xml2::xml_parent(attribute), xml2::xml_name(attribute), text)
  }, attributes, texts)
}

scale_attributes <- function(attributes, factor) {
  value <- split_quantity(vapply(attributes, xml2::xml_text, ""))
  set_attributes(attributes, paste0(format_number(value$number * factor), value$unit))
}

# `factors` are those of the `latency`, the `bandwidth` and the `caps` on each flow. With
# `node_bytes_per_s`, every node's link gets that rate. The inside of a node stays.
scale_links <- function(document, factors, node_bytes_per_s = NULL) {
  rates <- rate_attributes(document)
  scale_attributes(c(rates$nodes, rates$others), factors[["bandwidth"]])
  scale_attributes(rates$caps, factors[["caps"]])
  if (!is.null(node_bytes_per_s)) {
    set_attributes(rates$nodes, rep(rate_attribute(node_bytes_per_s), length(rates$nodes)))
  }
  links <- xml_all(document, "//link | //backbone")
  is_inside <- xml2::xml_attr(links, "id") %in% xml2::xml_attr(intra_node_links(document), "id")
  scale_attributes(c(
    xml_all(links[!is_inside], "@latency[. != '']"),
    xml_all(document, "(//@lat | //@bb_lat)[. != '']")
  ), factors[["latency"]])
}

with_latency_everywhere <- function(zones, latency) {
  edit_zones(zones, function(document) {
    xml2::xml_set_attr(xml_all(document, "//link"), "latency", latency)
    xml2::xml_set_attr(xml_all(document, "//cluster | //cabinet"), "lat", latency)
  })
}

# The speed of the first host becomes the measured one, and the others keep their proportions.
calibrate_hosts <- function(document, host, reference) {
  nodes <- xml_all(document, "//host | //cluster | //cabinet | //peer")
  flops <- simgrid_quantity(xml2::xml_attr(nodes, "speed"))
  first <- match(reference, xml2::xml_attr(nodes, "id"), nomatch = 1)
  xml2::xml_set_attr(
    nodes, "speed", paste0(format_number(host$flops_per_s * flops / flops[first]), "f")
  )
  nodes <- nodes[xml2::xml_name(nodes) %in% c("host", "cluster")]
  cores <- pmax(as.numeric(xml2::xml_attr(nodes, "core", default = "1")), host$cores)
  if (length(nodes)) xml2::xml_set_attr(nodes, "core", format_whole(cores))
}

calibrate_loopbacks <- function(document, loopback) {
  clusters <- xml_all(document, "//cluster")
  xml2::xml_set_attr(clusters, "loopback_bw", rate_attribute(loopback$bytes_per_s))
  xml2::xml_set_attr(clusters, "loopback_lat", time_attribute(loopback$latency_s))
  links <- intra_node_links(document)
  xml2::xml_set_attr(links, "bandwidth", rate_attribute(loopback$bytes_per_s))
  xml2::xml_set_attr(links, "latency", time_attribute(loopback$latency_s))
}

# The links are scaled until the machine's `route` is the measured one.
calibrated_zones <- function(model, cores, has_runtime) {
  machine <- model$machine
  templates <- host_templates(model, cores)
  link <- single_link(templates, has_runtime)
  route_s <- nominal_link(as_measured(model))$latency_s * link_factors(model)[["latency"]]
  bandwidth <- link$bytes_per_s / machine$route$bandwidth_bytes_per_s
  factors <- c(latency = route_s / machine$route$latency_s, bandwidth = bandwidth, caps = bandwidth)
  loopback <- spare_link(templates, "loopback")
  topology <- given_topology(machine$hosts, edit_zones(machine$zones, function(document) {
    options <- "starts-with(@id, 'smpi/') or starts-with(@id, 'smpi-zoo/')"
    xml2::xml_remove(xml_all(document, sprintf("//prop[%s]", options)))
    scale_links(document, factors, model[["what_if"]]$bytes_per_s)
    calibrate_hosts(document, templates$hosts[1, ], machine$route$hosts[1])
    calibrate_loopbacks(document, loopback)
  }))
  # For hosts without a route to themselves. See read_simgrid() for the path.
  topology$config <- c(
    "network/loopback-bw" = format_number(loopback$bytes_per_s),
    "network/loopback-lat" = format_number(loopback$latency_s),
    path = if (grepl("file=", machine$zones, fixed = TRUE)) "/"
  )
  topology$limits <- link$limits
  topology$findings <- c(link$findings, finding(
    "zones_scaled", "note",
    hosts = machine$route$hosts, latency = factors[["latency"]], bandwidth = bandwidth
  ))
  topology
}

# The `flops_per_s` and `cores` of each of these hosts.
zone_hosts <- function(zones, hosts) {
  nodes <- xml_all(zones_document(zones), "//host | //peer | //cluster | //cabinet")
  members <- as.list(xml2::xml_attr(nodes, "id"))
  is_group <- !is.na(xml2::xml_attr(nodes, "radical"))
  members[is_group] <- lapply(nodes[is_group], cluster_hosts, "the platform")
  owner <- rep(seq_along(members), lengths(members))[match(hosts, unlist(members))]
  new_hosts(
    hosts, simgrid_quantity(xml2::xml_attr(nodes, "speed"))[owner],
    as.numeric(xml2::xml_attr(nodes, "core", default = "1"))[owner]
  )
}
