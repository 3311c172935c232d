# A topology in words: which links were measured, and what was assumed of the others.

RATE_BASES <- c(
  measured = "measured", alike = "assumed alike", stated = "from LinkSpeed",
  given = "from --oversubscription", unblocked = "assumed: never blocks"
)
LATENCY_BASES <- c(
  measured = "measured", alike = "assumed alike", node = "assumed: a node link's"
)
MOST_LINK_ROWS <- 8

topology_wordings <- function() {
  list(
    separate_fabrics = \(found) {
      sprintf("no switch joins %s, so one is assumed above them", list_some(found$switches))
    },
    several_leaves = \(found) {
      sprintf("under several leaves, and kept under the first alone: %s", list_some(found$hosts))
    },
    another_machine = \(found) {
      sprintf(
        "the topology lacks the measured hosts (%s), so its nodes are assumed to be like them",
        list_some(unique(found$hosts), 4)
      )
    },
    trunk_denied = \(found) {
      sprintf(paste(
        "a narrow link was measured between %s and hosts that the topology puts under the same",
        "leaf: the platform follows the topology, and lacks that link"
      ), paste(found$hosts, collapse = "/"))
    },
    speeds_unused = "LinkSpeed has no unit, so it is ignored unless a leaf switch has one too",
    single_link = \(found) {
      lacking <- c(
        flow_bytes_per_s = "the higher rate of several ranks together",
        duplex_bytes_per_s = "the limit on both directions together"
      )
      sprintf(
        "a node has one link in this zone, so platform.xml lacks %s; `simulate` has it",
        paste(lacking[found$limits], collapse = " and ")
      )
    },
    shape_lacks = \(found) paste("SimGrid's zone lacks the measured", toString(found$roles)),
    zones_scaled = \(found) {
      sprintf(
        "the file's rates were multiplied by %s and its latencies by %s, so that %s %s",
        three_digits(found$bandwidth), three_digits(found$latency),
        paste(found$hosts, collapse = " to "), "is the measured route; its proportions are assumed"
      )
    },
    kind = \(found) {
      sprintf(
        "%s: as in %s, whose ping-pong platform.xml follows to %s", found$hosts, found$campaign,
        format_percent(found$error)
      )
    },
    kind_doubted = \(found) sprintf("the campaign %s has warnings of its own", found$campaign),
    between_kinds = paste(
      "assumed between two node types: the slower link's rate and both links' latencies; all hosts",
      "have the main campaign's thresholds"
    )
  )
}

# A row for each edge of the network: its main link, with the `level` of its lower end.
main_links <- function(topology) {
  links <- topology$links[topology$links$role %in% c("link", "uplink", "trunk"), ]
  basis <- ifelse(links$is_measured, "measured", "alike")
  links$rate_basis <- links$rate_basis %||% basis
  links$latency_basis <- links$latency_basis %||% basis
  vertices <- unique(c(links$from, links$to))
  is_upward <- links$role != "trunk"
  children <- split(links$from[is_upward], factor(links$to[is_upward], vertices))
  links$level <- switch_levels(vertices, children)[match(links$from, vertices)]
  below <- tapply(links$bytes_per_s[is_upward], links$to[is_upward], sum)
  above <- tapply(links$bytes_per_s, links$from, sum)
  links$oversubscription <- as.vector(below[links$from] / above[links$from])
  links$oversubscription[links$role != "uplink"] <- NA
  links
}

format_link_rate <- function(links) {
  ratio <- sprintf(" (%.3g:1)", links$oversubscription)
  is_narrow <- (links$oversubscription > 1.005) %in% TRUE
  paste0(format_rate(links$bytes_per_s), ifelse(is_narrow, ratio, ""))
}

# SimGrid makes a fat tree's switches itself. They are shown as a tree of the same links.
shown_topology <- function(model, topology) {
  if (!identical(topology$shape[["topology"]], "FAT_TREE")) {
    return(topology)
  }
  tree <- switch_tree(fat_tree_switches(model$machine$sizes))
  link <- topology$links[topology$links$role == "link", ]
  link$to <- tree$hosts$leaf
  ratio <- model$machine$oversubscription
  sizes <- rev(model$machine$sizes)
  uplinks <- link[rep(1, nrow(tree$uplinks)), ]
  uplinks[c("from", "to", "role")] <- list(tree$uplinks$from, tree$uplinks$to, "uplink")
  nodes_below <- cumprod(sizes)[tree$uplinks$level + 1]
  uplinks$bytes_per_s <- uplinks$bytes_per_s * nodes_below / (ratio %||% 1)
  uplinks$rate_basis <- ifelse(tree$uplinks$level == 0 & !is.null(ratio), "given", "unblocked")
  uplinks$latency_basis <- "node"
  list(hosts = topology$hosts, links = rbind(link, uplinks))
}

# Links that are alike share a row.
link_columns <- function(topology) {
  links <- main_links(topology)
  links <- links[order(links$level, links$rate_basis != "measured"), ]
  kind <- topology$hosts$kind[match(links$from, topology$hosts$name)] %||% ""
  rows <- data.frame(
    links = ifelse(
      links$role == "link", paste("node", kind),
      ifelse(links$role == "trunk", "trunk", paste("uplink, level", links$level))
    ),
    rate = paste(format_link_rate(links), RATE_BASES[links$rate_basis], sep = ", "),
    latency = paste(format_seconds(links$latency_s), LATENCY_BASES[links$latency_basis], sep = ", ")
  )
  if (!is.null(topology$shape)) rows$links <- "all"
  key <- do.call(paste, rows)
  count <- tabulate(match(key, unique(key)))
  rows <- rows[!duplicated(key), ]
  c(rows[1], if (is.null(topology$shape)) list(count = count), rows[-1])
}

topology_title <- function(model, topology) {
  switches <- if (is.null(model$machine$shape)) length(topology_switches(topology)) else 0
  sprintf(
    "Topology from %s: %s hosts%s.", model$machine$source %||% "the campaign",
    format_count(nrow(topology$hosts)),
    if (switches) sprintf(", %d switch%s", switches, if (switches > 1) "es" else "") else ""
  )
}

# Nothing for a campaign that stands for itself.
format_machine <- function(model, topology) {
  if (is.null(model$machine) && is.null(model$sharing$hop)) {
    return(NULL)
  }
  columns <- if (is.null(topology$zones)) link_columns(shown_topology(model, topology))
  more <- length(columns$links) - MOST_LINK_ROWS
  c(
    topology_title(model, topology),
    if (length(columns)) {
      format_table(lapply(columns, utils::head, MOST_LINK_ROWS), c("links", "rate", "latency"))
    },
    if (more > 0) sprintf("  and %d more sorts of link, which the report shows", more)
  )
}
