# A platform as the text of SimGrid's XML.

# SimGrid's parser takes the DOCTYPE only in this spelling.
PLATFORM_DOCTYPE <- '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'

# The outermost zone gets the properties that it lacks.
given_zones <- function(zones, properties) {
  missing <- properties[!vapply(names(properties), grepl, TRUE, zones, fixed = TRUE)]
  if (!length(missing)) {
    return(zones)
  }
  edit_zones(zones, function(document) {
    for (prop in prop_elements(missing)) {
      xml2::xml_add_child(xml2::xml_child(document), xml2::read_xml(prop), .where = 0)
    }
  })
}

topology_zones <- function(topology, properties) {
  if (!is.null(topology$zones)) {
    return(given_zones(topology$zones, properties))
  }
  if (!is.null(topology$shape)) {
    return(shape_zone(topology, properties))
  }
  switch <- if (nrow(topology$hosts) > MOST_HOSTS_IN_GRAPH) host_uplinks(topology)
  if (is.null(switch)) {
    return(graph_zone(topology, properties))
  }
  grouped_zone(topology, switch, properties)
}

# Two hyphens would end a comment, and smpirun looks for hosts' tags even there.
xml_comments <- function(texts) {
  texts <- gsub("[[:cntrl:]]+", " ", iconv(as.character(texts), "UTF-8", "ASCII", sub = "?"))
  sprintf("<!-- %s -->", gsub("-(?=-)", "- ", htmltools::htmlEscape(texts), perl = TRUE))
}

# SimGrid draws the zones into a trace before it has computed their routes, and aborts on those that
# need that: ours, and some that others wrote.
tracing_config <- function(topology) {
  is_routed <- all(grepl('routing="(Dijkstra|Floyd)', topology$zones))
  if (is_routed) c("tracing/platform/topology" = "no")
}

config_lines <- function(config, remarks) {
  comments <- lapply(names(config), function(name) xml_comments(remarks[[name]]))
  lines <- Map(c, comments, prop_elements(config))
  if (length(config)) c("<config>", paste0("  ", unlist(lines)), "</config>")
}

platform_xml <- function(platform) {
  remarks <- platform$remarks
  properties <- format_whole(platform$burst_bytes)
  names(properties) <- rep(BURST_PROPERTY, length(properties))
  c('<?xml version="1.0"?>', PLATFORM_DOCTYPE, '<platform version="4.1">', paste0("  ", c(
    xml_comments(remarks$file), config_lines(platform$config, remarks$options),
    xml_comments(remarks$zones), topology_zones(platform$topology, properties)
  )), "</platform>")
}
