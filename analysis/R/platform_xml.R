# A platform as the text of SimGrid's XML.

# SimGrid's parser takes the DOCTYPE only in this spelling.
PLATFORM_DOCTYPE <- '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'

# One empty element for each row of the attributes.
xml_elements <- function(tag, ...) {
  attributes <- lapply(list(...), htmltools::htmlEscape, attribute = TRUE)
  pairs <- Map(sprintf, ' %s="%s"', names(attributes), attributes)
  sprintf("<%s%s/>", tag, do.call(paste0, c(unname(pairs), recycle0 = TRUE)))
}

# A duplex link has one rate in SimGrid, so one with two rates is written as a link for each way.
is_uneven <- function(links) {
  links$policy == "SPLITDUPLEX" & (links$back_bytes_per_s != links$bytes_per_s) %in% TRUE
}

link_elements <- function(links) {
  links <- links[!duplicated(links$id), ]
  one_way <- function(rows, suffix, rate) {
    data.frame(id = sprintf("%s%s", rows$id, suffix), rate, rows["latency_s"], rows["policy"])
  }
  even <- links[!is_uneven(links), ]
  uneven <- links[is_uneven(links), ]
  uneven$policy <- rep("SHARED", nrow(uneven))
  rows <- rbind(
    one_way(uneven, "_UP", uneven$bytes_per_s), one_way(uneven, "_DOWN", uneven$back_bytes_per_s),
    one_way(even, "", even$bytes_per_s)
  )
  xml_elements(
    "link",
    id = rows$id, bandwidth = paste0(format_number(rows$rate), "Bps"),
    latency = paste0(format_number(rows$latency_s), "s"), sharing_policy = rows$policy
  )
}

# The routes that cross these links, one for each edge.
route_elements <- function(links, from, to, direction) {
  crossed <- ifelse(
    links$policy == "SPLITDUPLEX" & !is_uneven(links),
    xml_elements("link_ctn", id = links$id, direction = direction),
    xml_elements("link_ctn", id = paste0(links$id, ifelse(is_uneven(links), "_", ""),
      ifelse(is_uneven(links), direction, "")
    ))
  )
  opening <- sub("/>$", ">", xml_elements("route", src = from, dst = to, symmetrical = "NO"))
  routes <- split(crossed, factor(opening, unique(opening)))
  sprintf("%s%s</route>", names(routes), vapply(routes, paste, "", collapse = ""))
}

graph_zone <- function(topology, properties) {
  hosts <- topology$hosts
  links <- topology$links
  back <- links[links$from != links$to & !is.na(links$back_bytes_per_s), ]
  c('<zone id="smpi-zoo" routing="DijkstraCache">', paste0("  ", c(
    xml_elements("prop", id = names(properties), value = properties),
    xml_elements(
      "host",
      id = hosts$name, speed = paste0(format_number(hosts$flops_per_s), "f"),
      core = format_whole(hosts$cores)
    ),
    xml_elements("router", id = topology_switches(topology)),
    link_elements(links),
    route_elements(links, links$from, links$to, "UP"),
    route_elements(back, back$to, back$from, "DOWN")
  )), "</zone>")
}

platform_xml <- function(platform) {
  config <- platform$config
  properties <- format_whole(platform$burst_bytes)
  names(properties) <- rep(BURST_PROPERTY, length(properties))
  c('<?xml version="1.0"?>', PLATFORM_DOCTYPE, '<platform version="4.1">', paste0("  ", c(
    if (length(config)) {
      c("<config>", paste0("  ", xml_elements("prop", id = names(config), value = config)), "</config>")
    },
    platform$topology$zones %||% graph_zone(platform$topology, properties)
  )), "</platform>")
}
