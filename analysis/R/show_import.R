# What the import of another tool's files used, left out and doubts.

say_reading <- function(readings) {
  sizes <- ifelse(readings$size_unit %in% "B", "bytes", paste("sizes in", readings$size_unit))
  sizes[is.na(readings$size_unit)] <- "sizes in bytes (assumed)"
  times <- c("one-way times", "round trips")[readings$trips]
  times[readings$best_trial] <- "the best trial's one-way time"
  units <- ifelse(is.na(readings$time_unit), "each cell's unit", readings$time_unit)
  paste(sprintf("%s, and %s in %s", sizes, times, units), collapse = "; ")
}

say_used <- function(found) {
  paste0(
    sprintf(
      "Used %s: %d rows from %s, read as %s", list_some(name_run(found)), found$rows,
      format_range(found), say_reading(found$readings)
    ),
    if (length(found$run) > 1) sprintf(". Pooled these %d runs, size by size", length(found$run))
  )
}

say_left_out <- function(found, reason) {
  runs <- sprintf("run %d (%s)", found$run, name_run(found))
  sprintf("Left out %s: %s", list_some(runs), reason)
}

import_wordings <- function() {
  c(list(
    runs_used = say_used,
    runs_unfit = \(found) say_left_out(found, paste("no ping-pong:", unfit_reason(found$unfit))),
    runs_unwanted = \(found) say_left_out(found, "--runs does not name it"),
    runs_short = \(found) say_left_out(found, "it has too few rows"),
    runs_needless = \(found) say_left_out(found, "a plain ping-pong serves"),
    tables_unread = \(found) {
      sprintf("Left out, as of another kind or without rows: %s", list_some(found$tables))
    },
    tables_unsized = \(found) {
      paste(
        sprintf("left out %s: IMB's version tells what its size means.", list_some(found$tables)),
        "Put the line `# Intel(R) MPI Benchmarks VERSION` above it"
      )
    },
    tables_disagree = \(found) {
      sprintf(
        "%s and %s are pooled as one layout, but are %s times apart: put its command above each",
        found$tables[2], found$tables[1], two_digits(found$factor)
      )
    },
    runs_differ = \(found) {
      say_left_out(found, "it differs from most runs by more than a factor of two")
    }
  ), import_doubts())
}

import_doubts <- function() {
  at_size <- function(sentence) \(found) sprintf(sentence, format_bytes(found$size_bytes))
  list(
    runs_spread = \(found) {
      sprintf(
        "the pooled runs differ by up to a factor of %s: --runs chooses among them",
        three_digits(found$factor)
      )
    },
    several_pairs = \(found) {
      pairs <- found$pairs %||% "several"
      sprintf("%s pairs ran at once, so the times may include their contention", pairs)
    },
    many_ranks = \(found) {
      sprintf("%d ranks took part: if several pairs ran at once, they contended", found$ranks)
    },
    two_populations = \(found) {
      sprintf(
        "the times of one size form two populations, a factor of %s apart: %s",
        three_digits(found$factor), "if they are of two things, add a column that tells them apart"
      )
    },
    round_trips_inferred = \(found) {
      why <- c(title = "a title speaks of them", rate = "the rate is twice size / time")
      sprintf(
        "the times were taken as round trips, since %s: --round-trip or --one-way settles it",
        why[found$witness]
      )
    },
    rate_disagrees = \(found) {
      sprintf(
        "the rate column is %s times size / time: check that the time is of one message, alone",
        three_digits(found$factor)
      )
    },
    gpu_buffers = \(found) "the buffers may have been in a GPU's memory",
    other_calls = \(found) sprintf("%s were timed, not MPI_Send and MPI_Recv", found$calls),
    odd_units = \(found) {
      sprintf(
        "check the units: the shortest time is %s and the highest rate %s",
        format_seconds(found$shortest_s), format_rate(found$bytes_per_s)
      )
    },
    stops_early = at_size(
      "the table stops at %s, too early to show the bandwidth: larger messages are a guess"
    ),
    starts_late = at_size(
      "the table starts at %s, too late to show the latency: smaller messages are a guess"
    ),
    time_falls = at_size(
      "the time falls more than tenfold at %s: check that the unit is the same in every row"
    ),
    file_shorter = \(found) {
      sprintf(
        "%s may be cut: it has %d samples, where %s has %d", found$files[1], found$samples[1],
        found$files[2], found$samples[2]
      )
    }
  )
}
