# What a command says in one screen. --verbose and the report hold the rest.

FAST_STREAM_GAIN <- 1.05

format_measured <- function(campaign, model) {
  if (is.null(campaign$metadata$zoo[["Imported-From"]])) {
    library <- sub(" Version:|,.*", "", model$mpi_library)
    library <- paste(c(library, model$transport), collapse = " over ")
    sprintf("Measured with %s; experiments: %s", library, toString(names(campaign$metadata)))
  }
}

# The numbers that describe flows that run at once, named by their labels.
sharing_numbers <- function(sharing, queues) {
  times <- function(gain) sprintf("%.1f x", gain)
  c(
    "Bidirectional bandwidth, against unidirectional" = times(sharing$duplex_gain),
    "Queueing delay behind a large message" = if (isTRUE(queues$mouse_slowdown > 1.5)) {
      format_seconds(queues$mouse_queue_s)
    },
    "Trunk (the link between two switches)" = if (length(sharing$trunk)) {
      format_rate(sharing$trunk$bytes_per_s)
    }
  )
}

format_network <- function(campaign, model) {
  five <- headline_numbers(model)
  five <- five[!is.na(five$value), ]
  numbers <- c(stats::setNames(five$text, five$label), sharing_numbers(model$sharing, model$queues))
  c(
    format_measured(campaign, model), format_origin(model),
    sprintf("  %10s  %s", numbers, names(numbers))
  )
}

# What a user who steered the fit wants to know of it.
format_steering <- function(model, has_goal) {
  format_paragraph(indent = 0, c(
    format_constraints(model$constraints), if (has_goal) precision_sentences(model)
  ))
}

# Behind a token bucket, the tables are true to a lone message. NULL if no stream beats the link.
say_fast_streams <- function(model) {
  sizes <- curve_corners(model$curves$pingpong, model$range_bytes)
  rates <- sizes / pmax(curve_time(model$curves$pingpong, sizes), SHORTEST_TIME_S)
  gains <- rates / nominal_link(model)$bandwidth_bytes_per_s
  if (!is.null(burst_bytes(model)) && max(gains) > FAST_STREAM_GAIN) {
    fast <- range(sizes[gains > FAST_STREAM_GAIN])
    sprintf(
      "the link has a token bucket of %s, so platform.xml streams %s up to %s times too fast",
      format_bytes(burst_bytes(model)), paste(format_size_range(fast[1], fast[2]), "messages"),
      two_digits(max(gains))
    )
  }
}

simulate_line <- function(path) sprintf("smpi-zoo simulate %s -- ./your-program", shell_word(path))
