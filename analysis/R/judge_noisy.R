# What `validate` adds on the platform library. These figures inform: the verdict does not rest on
# them.

PERCENTILES <- c(p10 = 0.1, p50 = 0.5, p90 = 0.9)
NOISY_REPLAYS_PER_DECADE <- 6000

# A decade's sizes are replayed several times over, each time as a campaign of the measured length.
decade_percentiles <- function(rows) {
  of <- \(time_s, shift = 0) quantile(time_s, clamp(PERCENTILES + shift, 0, 1), names = FALSE)
  measured_s <- rows$time_s[rows$replay == 1]
  # The 95% interval of a percentile, from the ranks around it.
  margin <- 1.96 * sqrt(PERCENTILES * (1 - PERCENTILES) / length(measured_s))
  simulated <- vapply(split(rows$simulated_s, rows$replay), of, PERCENTILES)
  data.frame(
    from_bytes = 10^rows$decade[1], to_bytes = 10^(rows$decade[1] + 1),
    samples = length(measured_s), percentile = 100 * PERCENTILES, measured_s = of(measured_s),
    low_s = of(measured_s, -margin), high_s = of(measured_s, margin),
    simulated_s = apply(simulated, 1, median)
  )
}

# Percentiles need many samples, so the fitted ones count here too.
noise_errors <- function(campaign, library, hosts) {
  samples <- bind_rows(lapply(c(FALSE, TRUE), function(held_out) {
    observations(campaign, "pingpong", held_out, collapse = FALSE)
  }))
  samples <- samples[order(samples$size_bytes), ]
  samples$decade <- size_decades(samples$size_bytes)
  plan <- bind_rows(lapply(split(samples, samples$decade), function(rows) {
    rows <- thin_rows(rows, NOISY_REPLAYS_PER_DECADE)
    replays <- min(NOISY_REPLAYS_PER_DECADE %/% nrow(rows), 101)
    data.frame(
      operation = "pingpong", lapply(rows, rep, replays),
      replay = rep(seq_len(replays), each = nrow(rows))
    )
  }))
  plan$simulated_s <- replay_zoo(file_platform(library, seed = "1"), hosts, plan)
  errors <- bind_rows(lapply(split(plan, plan$decade), decade_percentiles))
  errors$error <- errors$simulated_s / errors$measured_s - 1
  errors
}

# The ping-pong's errors inside a node and, with a library, between nodes: those of the XML, which
# `tables` has unless the library itself is being judged, and the library's.
place_errors <- function(trials, tables, is_xml, library, hosts) {
  if (is.null(tables$inside)) {
    return(NULL)
  }
  places <- c(inside = "inside a node", zoo = if (!is.null(library)) "between nodes")
  bind_rows(Map(function(trial, table, place) {
    rows <- data.frame(place, table[c("from_bytes", "to_bytes", "observations", "scatter")])
    if (is_xml) rows$xml_error <- table$plain_error %||% table$error
    if (!is.null(library)) {
      simulated_s <- trial$replay(file_platform(library), hosts)
      rows$library_error <- trial$grade(unaccounted(trial$rows, simulated_s))$error
    }
    rows[table$operation == "pingpong", ]
  }, trials[names(places)], tables[names(places)], places))
}

# The fields `places` and `noise` of a validation; each may be missing.
validate_noisy <- function(campaign, model, platform, hosts, trials, tables) {
  # A library is code, so one that came with the folder is loaded only if the user names it.
  library <- if (is_library(platform)) platform
  noise <- if (!is.null(library) && !is.null(model$noise)) {
    tryCatch(noise_errors(campaign, library, hosts), smpizoo_error = function(condition) {
      reason <- conditionMessage(condition)
      caution("%s was left out: %s. Build it again with `fit --noisy`", library, reason)
      library <<- NULL
    })
  }
  places <- place_errors(trials, tables, !is_library(platform), library, hosts)
  Filter(length, list(noise = noise, places = places))
}
