PLATFORM_DOCTYPE <- '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'

# SimGrid's parser takes the DOCTYPE only in this spelling.
platform_lines <- function(document) {
  root <- as.character(xml2::xml_find_all(document, "/*")[[1]], options = "format")
  c('<?xml version="1.0"?>', PLATFORM_DOCTYPE, root)
}

# Names and values are ours, or went through simgrid_host_names(), so none needs escaping.
link_elements <- function(links) {
  sprintf(
    '<link id="%s" bandwidth="%sBps" latency="%ss" sharing_policy="%s"/>', links$id,
    format_number(links$bytes_per_s), format_number(links$latency_s), links$policy
  )
}

# One string for each of `count` routes; `links` holds each kind for every route in turn.
crossings <- function(links, count, direction) {
  directed <- ifelse(links$policy == "SPLITDUPLEX", sprintf(' direction="%s"', direction), "")
  elements <- matrix(sprintf('<link_ctn id="%s"%s/>', links$id, directed), count)
  do.call(paste0, asplit(elements, 2))
}

route_elements <- function(from, to, crossed) {
  sprintf('<route src="%s" dst="%s" symmetrical="NO">%s</route>', from, to, crossed)
}

network_routes <- function(hosts, links) {
  switches <- paste0("switch/", links$switches)
  backbone <- if (!is.null(links$backbone)) crossings(links$backbone, 1, "UP")
  c(
    route_elements(hosts, switches, paste0(crossings(links$nodes, length(hosts), "UP"), backbone)),
    route_elements(switches, hosts, crossings(links$nodes, length(hosts), "DOWN")),
    if (!is.null(links$trunk)) {
      crossed <- c(crossings(links$trunk, 1, "UP"), crossings(links$trunk, 1, "DOWN"))
      route_elements(paste0("switch/", 1:2), paste0("switch/", 2:1), crossed)
    }
  )
}

platform_document <- function(config, layout, links, flops_per_s) {
  hosts <- layout$hosts
  has_network <- length(hosts) > 1
  xml2::read_xml(paste(collapse = "", c(
    '<platform version="4.1"><config>',
    sprintf('<prop id="%s" value="%s"/>', names(config), config),
    '</config><zone id="smpi-zoo" routing="DijkstraCache">',
    sprintf('<host id="%s" speed="%.9gf" core="%d"/>', hosts, flops_per_s, layout$cores),
    if (has_network) sprintf('<router id="switch/%d"/>', unique(links$switches)),
    link_elements(bind_rows(links[c("nodes", "trunk", "backbone", "loopbacks")])),
    if (has_network) network_routes(hosts, links),
    route_elements(hosts, hosts, crossings(links$loopbacks, length(hosts), "UP")),
    "</zone></platform>"
  )))
}
