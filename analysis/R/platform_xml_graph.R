# The elements of a graph of hosts, switches and links, in SimGrid's XML.

# One empty element for each row of the attributes. One that is NA is left out.
xml_elements <- function(tag, ...) {
  pairs <- Map(function(name, values) {
    text <- sprintf(' %s="%s"', name, htmltools::htmlEscape(values, attribute = TRUE))
    replace(text, is.na(values), "")
  }, names(list(...)), list(...))
  sprintf("<%s%s/>", tag, do.call(paste0, c(unname(pairs), recycle0 = TRUE)))
}

opening_tags <- function(...) sub("/>$", ">", xml_elements(...))

# Each element around its `content`, if it has any.
around <- function(elements, content) {
  tag <- sub("^<(\\w+).*", "\\1", elements)
  ifelse(nzchar(content), sprintf("%s%s</%s>", sub("/>$", ">", elements), content, tag), elements)
}

with_unit <- function(value, unit) ifelse(is.na(value), NA, paste0(format_number(value), unit))

rate_attribute <- function(bytes_per_s) with_unit(bytes_per_s, "Bps")

time_attribute <- function(seconds) with_unit(seconds, "s")

prop_elements <- function(values) xml_elements("prop", id = names(values), value = values)

# The number and the overheads of each host's kind, as the content of its element.
kind_props <- function(hosts, overheads) {
  props <- vapply(seq_along(overheads), function(number) {
    paste(prop_elements(c("smpi-zoo/kind" = number, overheads[[number]])), collapse = "")
  }, "")
  c(props, "")[match(hosts$kind %||% hosts$name, names(overheads), nomatch = length(props) + 1)]
}

host_elements <- function(hosts, overheads) {
  around(xml_elements(
    "host",
    id = hosts$name, speed = with_unit(hosts$flops_per_s, "f"),
    core = format_whole(hosts$cores)
  ), kind_props(hosts, overheads))
}

# A duplex link is written as a link for each way: SimGrid's own has one rate, and traces no load.
is_duplex <- function(links) links$policy == "SPLITDUPLEX"

link_elements <- function(links) {
  links <- links[!duplicated(links$id), ]
  rows <- rep(seq_len(nrow(links)), 1 + is_duplex(links))
  is_back <- duplicated(rows)
  is_split <- is_duplex(links)[rows]
  back <- data.table::fcoalesce(as.numeric(links$back_bytes_per_s), as.numeric(links$bytes_per_s))
  xml_elements(
    "link",
    id = paste0(links$id[rows], c("", "_UP", "_DOWN")[1 + is_split + is_back]),
    bandwidth = rate_attribute(ifelse(is_back, back[rows], links$bytes_per_s[rows])),
    latency = time_attribute(links$latency_s[rows]),
    sharing_policy = ifelse(is_split, "SHARED", links$policy[rows])
  )
}

# The routes that cross these links, one for each edge. With `zone_of`, which names a vertex's
# zone, they join those.
one_way_routes <- function(links, from, to, direction, zone_of) {
  suffix <- ifelse(is_duplex(links), paste0("_", direction), "")
  crossed <- xml_elements("link_ctn", id = paste0(links$id, suffix))
  edges <- if (is.null(zone_of)) {
    xml_elements("route", src = from, dst = to, symmetrical = "NO")
  } else {
    xml_elements(
      "zoneRoute",
      src = zone_of(from), dst = zone_of(to), gw_src = from, gw_dst = to, symmetrical = "NO"
    )
  }
  routes <- split(crossed, factor(edges, unique(edges)))
  around(names(routes), vapply(routes, paste, "", collapse = ""))
}

route_elements <- function(links, zone_of = NULL) {
  back <- links[links$from != links$to & !is.na(links$back_bytes_per_s), ]
  c(
    one_way_routes(links, links$from, links$to, "UP", zone_of),
    one_way_routes(back, back$to, back$from, "DOWN", zone_of)
  )
}

zone_lines <- function(id, content, routing = "DijkstraCache") {
  c(opening_tags("zone", id = id, routing = routing), paste0("  ", content), "</zone>")
}

graph_zone <- function(topology, properties) {
  zone_lines("smpi-zoo", c(
    prop_elements(properties), host_elements(topology$hosts, topology$overheads),
    xml_elements("router", id = topology_switches(topology)), link_elements(topology$links),
    route_elements(topology$links)
  ))
}
