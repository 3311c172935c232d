# What `validate` adds on the platform library, and on messages inside a node. These figures inform:
# the verdict does not rest on them.

PERCENTILES <- c(p10 = 0.1, p50 = 0.5, p90 = 0.9)
NOISY_REPLAYS_PER_DECADE <- 6000
LARGEST_PERCENTILE_ERROR <- 0.1

# The library that was exported with this platform, or NULL.
library_beside <- function(platform) {
  library <- if (is_library(platform)) platform else sub("[.]xml$", "-noisy.so", platform)
  if (is_library(library) && file.exists(library)) library
}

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

# The errors of the held-out ping-pongs, in a column for each of the named `platforms`.
pingpong_errors <- function(campaign, model, platforms, hosts) {
  rows <- held_out_rows(campaign, model, "pingpong")
  sample <- data.table::rleid(rows$size_bytes)
  errors <- lapply(platforms, function(platform) {
    rows$simulated_s <- replay_zoo(platform, hosts, rows[!duplicated(sample), ])[sample]
    rows$default_s <- rows$simulated_s
    zoo_errors(rows)
  })
  data.frame(
    errors[[1]][c("from_bytes", "to_bytes", "observations", "scatter")],
    lapply(errors, `[[`, "error")
  )
}

place_errors <- function(campaign, model, platform, library, hosts) {
  local <- local_campaign(campaign)
  if (is.null(local) || is.null(model$local)) {
    return(NULL)
  }
  paths <- c(xml_error = if (!is_library(platform)) platform, library_error = library)
  platforms <- lapply(paths, file_platform)
  inside <- model
  inside$curves$pingpong <- model$local$pingpong
  bind_rows(list(
    data.frame(place = "inside a node", pingpong_errors(local, inside, platforms, hosts[c(1, 1)])),
    if (!is.null(library)) {
      data.frame(place = "between nodes", pingpong_errors(campaign, model, platforms, hosts))
    }
  ))
}

# The fields `places` and `noise` of a validation; each may be missing.
validate_noisy <- function(campaign, model, platform, hosts) {
  library <- library_beside(platform)
  noise <- if (!is.null(library) && !is.null(model$noise)) {
    tryCatch(noise_errors(campaign, library, hosts), smpizoo_error = function(condition) {
      reason <- conditionMessage(condition)
      caution("%s was left out: %s. Build it again with `fit --noisy`", library, reason)
      library <<- NULL
    })
  }
  places <- place_errors(campaign, model, platform, library, hosts)
  Filter(length, list(noise = noise, places = places))
}

format_places <- function(places) {
  if (is.null(places)) {
    return(NULL)
  }
  titles <- c(scatter = "scatter", xml_error = "plain XML", library_error = "library")
  measures <- intersect(names(titles), names(places))
  rows <- bind_rows(lapply(split(places, factor(places$place, unique(places$place))), \(part) {
    data.frame(
      "ping-pong" = c(part$place[1], rep("", nrow(part))), sizes = c(format_range(part), "all"),
      "held out" = c(part$observations, sum(part$observations)),
      stats::setNames(lapply(part[measures], function(error) {
        format_percent(c(error, expm1(stats::weighted.mean(log1p(error), part$observations))))
      }), titles[measures]),
      check.names = FALSE
    )
  }))
  c(
    "", "Errors inside a node, where the plain XML can only rescale the network's curve",
    format_table(rows, left = c("ping-pong", "sizes")),
    if (is.null(places$library_error)) {
      "  `smpi-zoo fit --noisy` exports a library that keeps the two curves apart."
    }
  )
}

format_noise_errors <- function(noise) {
  if (is.null(noise)) {
    return(NULL)
  }
  is_vague <- abs(noise$error) > LARGEST_PERCENTILE_ERROR &
    noise$simulated_s >= noise$low_s & noise$simulated_s <= noise$high_s
  cells <- sprintf(
    "%s %+5.1f%%%s", format_seconds(noise$measured_s), 100 * noise$error, ifelse(is_vague, "*", " ")
  )
  decades <- noise[noise$percentile == noise$percentile[1], ]
  c(
    "", "Percentiles of all the one-way times as measured, and the noisy library's error",
    format_table(c(
      list(sizes = format_range(decades), samples = decades$samples),
      split(cells, paste0(noise$percentile, "th "))
    )),
    if (any(is_vague)) "  *: within the 95% interval of the measured percentile."
  )
}
