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

# Two hyphens would end a comment.
xml_comments <- function(texts) sprintf("<!-- %s -->", gsub("-(?=-)", "- ", texts, perl = TRUE))

platform_xml <- function(platform) {
  config <- platform$config
  properties <- format_whole(platform$burst_bytes)
  names(properties) <- rep(BURST_PROPERTY, length(properties))
  c('<?xml version="1.0"?>', PLATFORM_DOCTYPE, '<platform version="4.1">', paste0("  ", c(
    xml_comments(platform$remarks),
    if (length(config)) c("<config>", paste0("  ", prop_elements(config)), "</config>"),
    topology_zones(platform$topology, properties)
  )), "</platform>")
}
