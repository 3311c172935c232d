# Findings in the bandwidths and latencies that a platform's tags declare.

LINK_ATTRIBUTES <- list(
  link = c("bandwidth", "latency"), backbone = c("bandwidth", "latency"), cabinet = c("bw", "lat"),
  cluster = c("bw", "lat", "bb_bw", "bb_lat", "limiter_link", "loopback_bw", "loopback_lat")
)

# Without a unit, a latency is in seconds and a bandwidth in bytes per second.
SANE_LINK <- c(longest_latency_s = 1, lowest_bare_bandwidth = 1e4)

attribute_findings <- function(tag, attribute, values, lines) {
  is_latency <- grepl("lat", attribute)
  # A link may list several bandwidths.
  digits <- sub("(?i)^\\s*([-+]?(nan|inf|[0-9.]+(e[-+]?[0-9]+)?)).*", "\\1", values, perl = TRUE)
  number <- simgrid_number(digits)
  is_bare <- digits == values
  report <- function(is_wrong, effect, fix) {
    first_of(values, !is.na(values) & is_wrong, function(text, i) {
      at_line(fault(sprintf("<%s> has %s=\"%s\"", tag, attribute, text), effect, fix), lines()[i])
    })
  }
  if (is_latency) {
    return(findings(
      report(
        number < 0 | is.nan(number), "SimGrid takes it off the route's latency", "write 0us or more"
      ),
      report(
        is_bare & number >= SANE_LINK[["longest_latency_s"]], "SimGrid reads it in seconds",
        "add the unit, as in 5us"
      )
    ))
  }
  # A cluster's optional links are absent at 0.
  is_empty <- number == 0 & attribute %in% c("bw", "bandwidth")
  findings(
    report(
      number < 0 | is.nan(number) | is_empty, paste(ABORTS, "at the first message"),
      "write a positive bandwidth"
    ),
    report(
      is_bare & number > 0 & number < SANE_LINK[["lowest_bare_bandwidth"]],
      "SimGrid reads it in bytes per second", "add the unit, as in 10Gbps"
    )
  )
}

link_findings <- function(document, lines) {
  do.call(findings, unlist(recursive = FALSE, lapply(names(LINK_ATTRIBUTES), function(tag) {
    nodes <- xml2::xml_find_all(document, paste0("//", tag))
    lapply(LINK_ATTRIBUTES[[tag]], function(attribute) {
      values <- xml2::xml_attr(nodes, attribute)
      attribute_findings(tag, attribute, values, function() tag_lines(lines, tag))
    })
  })))
}
