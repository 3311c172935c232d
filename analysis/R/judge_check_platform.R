# Findings in a platform's XML that SimGrid takes in silence, or aborts on without saying why.

LINK_ATTRIBUTES <- list(
  link = c("bandwidth", "latency"), backbone = c("bandwidth", "latency"), cabinet = c("bw", "lat"),
  cluster = c("bw", "lat", "bb_bw", "bb_lat", "limiter_link", "loopback_bw", "loopback_lat")
)

# Without a unit, a latency is in seconds and a bandwidth in bytes per second.
SANE_LINK <- c(longest_latency_s = 1, lowest_bare_bandwidth = 1e4)

attribute_findings <- function(tag, attribute, values, lines) {
  # A link may list several bandwidths.
  digits <- sub("(?i)^\\s*([-+]?(nan|inf|[0-9.]+(e[-+]?[0-9]+)?)).*", "\\1", values, perl = TRUE)
  number <- simgrid_number(digits)
  is_bare <- digits == values
  is_senseless <- number < 0 | is.nan(number)
  report <- function(code, is_wrong) {
    first_fault(code, is_wrong, tag = tag, attribute = attribute, text = values, line = lines)
  }
  if (grepl("lat", attribute)) {
    return(c(
      report("negative_latency", is_senseless),
      report("bare_latency", is_bare & number >= SANE_LINK[["longest_latency_s"]])
    ))
  }
  c(
    # A cluster's optional links are absent at 0.
    report("empty_link", is_senseless | number == 0 & attribute %in% c("bw", "bandwidth")),
    report("bare_bandwidth", is_bare & number > 0 & number < SANE_LINK[["lowest_bare_bandwidth"]])
  )
}

link_findings <- function(read) {
  do.call(c, lapply(names(LINK_ATTRIBUTES), function(tag) {
    nodes <- xml2::xml_find_all(read$document, paste0("//", tag))
    lines <- tag_lines(read$lines, tag)[seq_along(nodes)]
    do.call(c, lapply(LINK_ATTRIBUTES[[tag]], function(attribute) {
      attribute_findings(tag, attribute, xml2::xml_attr(nodes, attribute), lines)
    }))
  }))
}

DOCTYPE_PATTERN <- paste0(
  "<!DOCTYPE\\s+platform\\s+SYSTEM\\s+[\"']",
  "(https://simgrid.org|http://simgrid.gforge.inria.fr/simgrid)/simgrid.dtd[\"']"
)

# `read` is what read_simgrid() gave.
platform_findings <- function(read) {
  text <- paste(read$lines, collapse = " ")
  with_facts(file = read$path, c(
    if (identical(readBin(read$path, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf)))) {
      foreseen_abort("byte_order_mark", line = 1)
    },
    if (!grepl(DOCTYPE_PATTERN, text, perl = TRUE, useBytes = TRUE)) {
      foreseen_abort("doctype", line = c(tag_lines(read$lines, "!DOCTYPE"), 1)[1])
    },
    link_findings(read)
  ))
}
