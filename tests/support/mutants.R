# Platforms with one parameter scaled. A parameter is a list: the `part` that a reason must name,
# and `scale`, which edits the XML document by a factor.

scale_attribute <- function(node, attribute, factor) {
  text <- xml2::xml_attr(node, attribute)
  unit <- sub("^[0-9.]+(e[-+]?[0-9]+)?", "", text)
  value <- as.numeric(substr(text, 1, nchar(text) - nchar(unit))) * factor
  is_size <- grepl("thresh$", xml2::xml_attr(node, "id"))
  xml2::xml_set_attr(node, attribute, paste0(sprintf(if (is_size) "%.0f" else "%.9g", value), unit))
}

# The thresholds stay, and all the coefficients of each piece are scaled.
scale_pieces <- function(node, attribute, factor) {
  pieces <- strsplit(strsplit(xml2::xml_attr(node, attribute), ";")[[1]], ":")
  xml2::xml_set_attr(node, attribute, paste(collapse = ";", vapply(pieces, function(piece) {
    paste(c(piece[1], sprintf("%.9g", as.numeric(piece[-1]) * factor)), collapse = ":")
  }, "")))
}

parameter <- function(part, ids, attribute = "value", scale_one = scale_attribute) {
  list(part = part, scale = function(document, factor) {
    nodes <- xml2::xml_find_all(document, sprintf("//*[@%s]", attribute))
    nodes <- nodes[grepl(ids, xml2::xml_attr(nodes, "id"))]
    stopifnot(length(nodes) > 0)
    for (node in nodes) scale_one(node, attribute, factor)
  })
}

# Every parameter that the four-node campaign measured.
measured_parameters <- function() {
  nodes <- paste0("node", 1:4)
  messages <- "pingpong|send|recv"
  link <- function(node, attribute) {
    part <- if (node %in% nodes[1:2]) paste0(messages, "|", node) else node
    parameter(part, paste0(node, "/link"), attribute)
  }
  speed <- function(node) parameter(paste("speed of", node), paste0("^", node, "$"), "speed")
  table <- function(part, name) parameter(part, paste0("^smpi/", name, "$"), "value", scale_pieces)
  c(
    stats::setNames(lapply(nodes, link, "bandwidth"), paste(nodes, "bandwidth")),
    stats::setNames(lapply(nodes, link, "latency"), paste(nodes, "latency")),
    stats::setNames(lapply(nodes[1:2], speed), paste(nodes[1:2], "speed")),
    list(
      "trunk bandwidth" = parameter("trunk", "^trunk", "bandwidth"),
      "trunk latency" = parameter("trunk", "^trunk", "latency"),
      "loopback bandwidth" = parameter("loopback", "/loopback", "bandwidth"),
      "loopback latency" = parameter("loopback", "/loopback", "latency"),
      os = table("send", "os"), or = table("recv|pingpong", "or"), ois = table("isend", "ois"),
      "lat-factor" = table(messages, "lat-factor"), "bw-factor" = table(messages, "bw-factor"),
      # SimGrid refuses an eager threshold above the other, and here they are one.
      thresholds = parameter(messages, "thresh$"),
      wtime = parameter("MPI_Wtime", "^smpi/wtime"), test = parameter("MPI_Test", "^smpi/test"),
      iprobe = parameter("MPI_Iprobe", "^smpi/iprobe"),
      "host-speed" = parameter("host-speed", "^smpi/host-speed")
    )
  )
}

# Returns the path of the mutant.
mutate_platform <- function(campaign, parameter, factor) {
  document <- xml2::read_xml(file.path(campaign, "platform.xml"))
  parameter$scale(document, factor)
  path <- scratch("platform.xml")
  xml2::write_xml(document, path)
  path
}
