# What went into the platform besides the curves, and what was measured but cannot go in.

format_node_link <- function(model) {
  links <- measured_topology(model)$links
  own <- links[links$from == links$from[1], ]
  rates <- stats::setNames(as.list(own$bytes_per_s), own$role)
  both_ways <- rates[["limiter"]] %||% if (own$policy[1] == "SHARED") rates[["link"]]
  paste0(
    "Each node's link ",
    if (is.null(both_ways)) {
      "carries both directions in full"
    } else {
      sprintf("carries both directions up to %s times one", three_digits(both_ways / rates$link))
    },
    sprintf(", and %s times what one flow can use", three_digits(rates$link / rates[["flow-cap"]])),
    ".",
    if (!is.null(rates[["flow-cap"]]) && length(model$sharing$nodes)) {
      " The switch test runs one flow a node, so it misses a trunk that only full nodes fill."
    }
  )
}

# Sentences under their titles.
platform_notes <- function(model) {
  node <- model$node
  selector <- collective_selector(model$mpi_library)
  limits <- beyond_smpi(model)
  local <- model$inside
  Filter(length, list(
    "In the platform" = c(
      if (is.null(model$sharing$flow_bytes_per_s)) {
        "Sharing was not measured: flows split a link evenly, and its directions are independent."
      } else if (!is_one_node(model)) {
        format_node_link(model)
      },
      if (!is.null(local)) {
        times_s <- curve_time(local$pingpong, local$range_bytes)
        sprintf(
          "The loopback follows the %s and %s measured inside a node.", format_seconds(times_s[1]),
          format_rate(local$range_bytes[2] / times_s[2])
        )
      },
      if (is.null(node)) {
        "The nodes' speed was not measured: they compute as fast as the simulating machine."
      } else {
        sprintf("Hosts have %d cores of %.3g Gflop/s.", node$cores, node$flops_per_s / 1e9)
      },
      say_memory(model[["memory"]]),
      sprintf("Collectives use the safe algorithms nearest to %s.", selector %||% "the usual ones")
    ),
    "What platform.xml cannot express" = sprintf("%s: %s", names(limits), limits)
  ))
}

format_sharing <- function(model) {
  notes <- platform_notes(model)
  unlist(Map(c, names(notes), lapply(notes, format_paragraph)), use.names = FALSE)
}

# What the measurements show and no platform can express: a sentence for each named effect.
beyond_smpi <- function(model) {
  sharing <- model$sharing
  queues <- model$queues
  if (is.null(sharing$flow_bytes_per_s)) {
    return(NULL)
  }
  sizes <- log_grid(max(model$range_bytes[1], 1), model$range_bytes[2], 10)
  bursts <- sizes / curve_times(model$curves, sizes)$pingpong / sharing$flow_bytes_per_s
  c(
    Queues = if (isTRUE(queues$mouse_slowdown > 1.5)) {
      sprintf(
        "small messages, RTS and CTS wait %s behind a large one; in SimGrid nothing queues.",
        format_seconds(queues$mouse_queue_s)
      )
    },
    "Token bucket" = if (max(bursts) > 2) {
      sprintf(
        "a lone message of %s travels %s times as fast as a stream can; SimGrid lets all do so.",
        format_bytes(sizes[which.max(bursts)]), three_digits(max(bursts))
      )
    },
    Staggering = if (isTRUE(queues$staggered_gain < SHARING_RATIO * sharing$duplex_gain)) {
      sprintf(paste(
        "a large exchange takes %s times as long if one rank reaches it late, as most do inside",
        "allreduce and alltoall; in SimGrid it does not."
      ), three_digits(sharing$duplex_gain / queues$staggered_gain))
    },
    Progress = if (isTRUE(model$handshake$progress < 0.5)) {
      sprintf(paste(
        "%.0f%% of a large transfer is done while the ranks compute without calling MPI; in",
        "SimGrid all of it."
      ), 100 * model$handshake$progress)
    },
    Waste = if (isTRUE(sharing$pairs_gain < SHARING_RATIO)) {
      sprintf(
        "flows that share a node lose %.0f%% of their total rate; in SimGrid none.",
        100 * (1 - sharing$pairs_gain)
      )
    }
  )
}
