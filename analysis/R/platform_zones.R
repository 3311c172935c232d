# Someone's platform with our calibration. Its hosts, routes and proportions stay; its links are
# scaled until the machine's `route` is the measured one.

LINK_QUANTITIES <- list(
  bandwidth = c("bandwidth", "bw", "bb_bw", "limiter_link", "bw_in", "bw_out"),
  latency = c("latency", "lat", "bb_lat")
)
LEADING_NUMBER <- "^\\s*([0-9.]+([eE][-+]?[0-9]+)?)"

# `edit` changes the document of some zones in place.
edit_zones <- function(zones, edit) {
  document <- xml2::read_xml(paste0("<platform>", zones, "</platform>"), options = "NOBLANKS")
  edit(document)
  paste(as.character(xml2::xml_children(document)), collapse = "\n")
}

split_quantity <- function(text) {
  unit <- sub(LEADING_NUMBER, "", text)
  list(number = as.numeric(substr(text, 1, nchar(text) - nchar(unit))), unit = unit)
}

# `factors` are those of the `latency` and the `bandwidth`.
scale_links <- function(document, factors) {
  for (quantity in names(factors)) {
    for (name in LINK_QUANTITIES[[quantity]]) {
      nodes <- xml2::xml_find_all(document, sprintf("//*[@%s != '']", name))
      value <- split_quantity(xml2::xml_attr(nodes, name))
      scaled <- paste0(format_number(value$number * factors[[quantity]]), value$unit)
      if (length(nodes)) xml2::xml_set_attr(nodes, name, scaled)
    }
  }
}

with_latency_everywhere <- function(zones, latency) {
  edit_zones(zones, function(document) {
    xml2::xml_set_attr(xml2::xml_find_all(document, "//link"), "latency", latency)
    xml2::xml_set_attr(xml2::xml_find_all(document, "//cluster | //cabinet"), "lat", latency)
  })
}

# The speed of the first host becomes the measured one, and the others keep their proportions.
calibrate_hosts <- function(document, host, reference) {
  nodes <- xml2::xml_find_all(document, "//host | //cluster | //cabinet | //peer")
  speeds <- split_quantity(xml2::xml_attr(nodes, "speed"))
  prefix <- match(tolower(substr(speeds$unit, 1, 1)), c("k", "m", "g", "t", "p"), nomatch = 0)
  flops <- speeds$number * 1000^prefix
  first <- match(reference, xml2::xml_attr(nodes, "id"), nomatch = 1)
  xml2::xml_set_attr(
    nodes, "speed", paste0(format_number(host$flops_per_s * flops / flops[first]), "f")
  )
  nodes <- nodes[xml2::xml_name(nodes) %in% c("host", "cluster")]
  cores <- pmax(as.numeric(xml2::xml_attr(nodes, "core", default = "1")), host$cores)
  if (length(nodes)) xml2::xml_set_attr(nodes, "core", format_whole(cores))
}

calibrate_loopbacks <- function(document, loopback) {
  clusters <- xml2::xml_find_all(document, "//cluster")
  xml2::xml_set_attr(clusters, "loopback_bw", rate_attribute(loopback$bytes_per_s))
  xml2::xml_set_attr(clusters, "loopback_lat", time_attribute(loopback$latency_s))
  ids <- function(path) xml2::xml_attr(xml2::xml_find_all(document, path), "id")
  inside <- setdiff(ids("//route[@src = @dst]/link_ctn"), ids("//*[@src != @dst]/link_ctn"))
  links <- xml2::xml_find_all(document, "//link")
  links <- links[xml2::xml_attr(links, "id") %in% inside]
  xml2::xml_set_attr(links, "bandwidth", rate_attribute(loopback$bytes_per_s))
  xml2::xml_set_attr(links, "latency", time_attribute(loopback$latency_s))
}

calibrated_zones <- function(model, cores) {
  machine <- model$machine
  templates <- host_templates(model, cores)
  nominal <- nominal_link(model)
  factors <- c(
    latency = nominal$latency_s / machine$route$latency_s,
    bandwidth = nominal$bandwidth_bytes_per_s / machine$route$bandwidth_bytes_per_s
  )
  loopback <- spare_link(templates, "loopback")
  topology <- given_topology(machine$hosts, edit_zones(machine$zones, function(document) {
    options <- "starts-with(@id, 'smpi/') or starts-with(@id, 'smpi-zoo/')"
    xml2::xml_remove(xml2::xml_find_all(document, sprintf("//prop[%s]", options)))
    scale_links(document, factors)
    calibrate_hosts(document, templates$hosts[1, ], machine$route$hosts[1])
    calibrate_loopbacks(document, loopback)
  }))
  # For hosts without a route to themselves. See read_simgrid() for the path.
  topology$config <- c(
    "network/loopback-bw" = format_number(loopback$bytes_per_s),
    "network/loopback-lat" = format_number(loopback$latency_s),
    path = if (grepl("file=", machine$zones, fixed = TRUE)) "/"
  )
  topology$findings <- finding(
    "zones_scaled", "note",
    hosts = machine$route$hosts, latency = factors[["latency"]], bandwidth = factors[["bandwidth"]]
  )
  topology
}
