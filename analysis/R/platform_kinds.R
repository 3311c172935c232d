# Other kinds of node, each from a campaign of its own. A machine's `kinds` are models, under the
# list of their hosts. The topology gains each host's `kind`, and each kind's `overheads`.

# As for a usable ping-pong.
LARGEST_KIND_ERROR <- 0.15

# SimGrid's factors and thresholds hold for all hosts, and its overheads for each. So a kind's
# overheads make up for what its transfers lack under the platform's `config`.
kind_overheads <- function(kind, config, link) {
  own <- smpi_config(kind, nominal_link(kind))
  synchronous <- as.numeric(config[["smpi/send-is-detached-thresh"]])
  factors <- unlist(lapply(config[FACTOR_OPTIONS], \(table) parse_pieces(table)$above_bytes))
  starts <- sort(unique(c(span_starts(kind), factors - ENVELOPE_BYTES + 1)))
  starts <- starts[starts == 0 | starts > 0 & starts < min(synchronous, kind$range_bytes[2])]
  lasts <- c(starts[-1], max(min(synchronous, kind$range_bytes[2]), 1)) - 1
  bare <- replace(config, OVERHEAD_OPTIONS, "0:0:0")
  lines <- Map(function(from, to) {
    ends <- c(from, to)
    room <- pmax(curve_time(kind$curves$pingpong, ends) - smpi_times(bare, link, ends)$pingpong, 0)
    wanted <- lapply(own[c("smpi/os", "smpi/or")], \(table) smpi_overhead(table, ends) + 1e-12)
    send <- room * wanted[[1]] / (wanted[[1]] + wanted[[2]])
    c(line_through(ends, send), line_through(ends, room - send))
  }, starts, lasts)
  lines <- do.call(rbind, lines)
  c(
    "smpi/os" = format_overheads(new_curve(starts, lines[, 1], lines[, 2])),
    "smpi/or" = format_overheads(new_curve(starts, lines[, 3], lines[, 4])), own["smpi/ois"]
  )
}

# The kind's `overheads` under the platform's `config`, and the mean `error` of its ping-pong that
# remains.
express_kind <- function(kind, config) {
  link <- nominal_link(kind)
  overheads <- kind_overheads(kind, config, link)
  config[names(overheads)] <- overheads
  sizes <- log_grid(kind$range_bytes[1], kind$range_bytes[2], 10)
  wanted_s <- pmax(curve_time(kind$curves$pingpong, sizes), SHORTEST_TIME_S)
  error <- expm1(mean(abs(log(smpi_times(config, link, sizes)$pingpong / wanted_s))))
  list(overheads = overheads, config = config, error = error)
}

kind_nodes <- function(kind, expressed, places, cores) {
  templates <- host_templates(kind, cores)
  nodes <- clone_hosts(templates, places, spare_link(templates, "link")$latency_s)
  links <- nodes$links[nodes$links$role != "backbone", ]
  rates <- c("bytes_per_s", "back_bytes_per_s")
  if (!is.null(kind$inside)) {
    loopback <- fit_loopback(kind$inside, expressed$config)
    links[links$role == "loopback", rates] <- loopback$bandwidth_bytes_per_s
    links$latency_s[links$role == "loopback"] <- loopback$latency_s
  }
  new_topology(nodes$hosts, links)
}

with_kinds <- function(topology, model, places, cores) {
  kinds <- model$machine$kinds
  if (!length(kinds)) {
    return(topology)
  }
  config <- smpi_config(model, nominal_link(model))
  topology$hosts$kind <- ""
  topology$overheads <- list()
  for (name in names(kinds)) {
    kind <- kinds[[name]]
    rows <- match(simgrid_host_names(expand_hostlist(name, "--kind")), places$name)
    expressed <- express_kind(kind, config)
    nodes <- kind_nodes(kind, expressed, places[rows, c("name", "switch")], cores)
    topology$hosts[rows, ] <- cbind(nodes$hosts, kind = name)
    is_kept <- !topology$links$from %in% nodes$hosts$name | topology$links$role == "backbone"
    topology$links <- rbind(topology$links[is_kept, ], nodes$links)
    topology$overheads[[name]] <- expressed$overheads
    topology$findings <- c(topology$findings, finding(
      "kind", if (expressed$error > LARGEST_KIND_ERROR) "doubt" else "note",
      hosts = name, campaign = kind$campaign, error = expressed$error
    ))
  }
  topology$findings <- c(topology$findings, finding("between_kinds", "note"))
  topology
}
