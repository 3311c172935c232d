# A campaign's platform with another latency or bandwidth.

# Bytes per second, or NA. Letter case matters only between b, for bits, and B, for bytes.
rate_scale <- function(unit) {
  prefix <- match(tolower(substr(unit, 1, 1)), c("k", "m", "g", "t"), nomatch = 0)
  rest <- if (prefix > 0) substring(unit, 2) else unit
  is_bits <- grepl("^bits?(/s)?$", tolower(rest)) || grepl("^b(/s|ps)$", rest)
  1000^prefix * if (is_bits) 1 / 8 else if (grepl("^B(/s|ps)$", rest)) 1 else NA
}

# "2x" or "x2" gives list(factor), and a quantity with its unit gives list(value).
parse_network_change <- function(text, quantity) {
  word <- excerpt(sub("\\xc2\\xb5|\\xce\\xbc", "u", text, perl = TRUE, useBytes = TRUE))
  word <- sub("^[xX](.*)", "\\1x", gsub(" ", "", word))
  unit <- sub("^[0-9.]+([eE][-+]?[0-9]+)?", "", word)
  number <- suppressWarnings(as.numeric(substr(word, 1, nchar(word) - nchar(unit))))
  is_factor <- tolower(unit) == "x"
  scale <- if (quantity == "latency") unit_scale(unit_named(unit, "time")) else rate_scale(unit)
  if (!isTRUE(number > 0 && is.finite(number) && (is_factor || !is.na(scale)))) {
    refuse_usage(
      "--%s takes a factor such as 0.5x or 2x, or a value such as %s, not '%s'", quantity,
      if (quantity == "latency") "2us" else "10Gbit/s or 1.25GB/s", excerpt(text)
    )
  }
  if (is_factor) list(factor = number) else list(value = number * scale)
}

# What a ping-pong finds: the time of its smallest messages, and the rate at which its largest grow.
network_figures <- function(model) {
  curve <- model$curves$pingpong
  c(
    latency = curve_time(curve, model$range_bytes[1]),
    bandwidth = sustained_rate(curve, model$range_bytes[2])
  )
}

# `changes` has what parse_network_change() gives, under "latency" and "bandwidth".
network_factors <- function(changes, model) {
  figures <- network_figures(model)
  factors <- vapply(names(figures), function(name) {
    changes[[name]]$factor %||% ((changes[[name]]$value %||% figures[[name]]) / figures[[name]])
  }, 1)
  if (any(factors < 1e-6 | factors > 1e6)) {
    refuse_usage("the latency and the bandwidth may change by a factor of a million at most")
  }
  factors
}

# A line that starts below 0 s does so by a number of free bytes.
faster_curve <- function(curve, factors) {
  per_byte <- 1 / factors[["bandwidth"]]
  scaled_curve(curve, ifelse(curve$intercept_s < 0, per_byte, factors[["latency"]]), per_byte)
}

# The mechanisms, with the curves of one path scaled.
scale_path <- function(mechanisms, path, factors) {
  lapply(mechanisms, function(tables) {
    is_curve <- startsWith(names(tables), path) & vapply(tables, is.data.frame, TRUE)
    replace(tables, is_curve, lapply(tables[is_curve], faster_curve, factors))
  })
}

scale_overheads <- function(table, factors) {
  pieces <- parse_pieces(table)
  format_overheads(
    faster_curve(new_curve(pieces$above_bytes + 1, pieces$value, pieces$slope), factors)
  )
}

# The links inside a node stay as they are, unless the platform is all one node.
change_links <- function(topology, factors, is_inside_too) {
  if (!is.null(topology$zones)) {
    topology$zones <- edit_zones(topology$zones, \(document) scale_links(document, factors))
    return(topology)
  }
  links <- topology$links
  is_changed <- is_inside_too | links$from != links$to
  rates <- c("bytes_per_s", "back_bytes_per_s")
  links[is_changed, rates] <- links[is_changed, rates] * factors[["bandwidth"]]
  links$latency_s[is_changed] <- links$latency_s[is_changed] * factors[["latency"]]
  replace(topology, "links", list(links))
}

# The links hold only a part of a small message's time, and must take all that is added to it.
link_factors <- function(platform, factors) {
  tables <- do.call(c, unname(platform$mechanisms))
  part <- tables$latency.measured_s / curve_time(tables$between.pingpong, 0)
  added <- factors[["latency"]] - 1
  replace(factors, "latency", 1 + if (added > 0) added / part else added)
}

# A worse network has only worse links. A better one needs lower costs too, since on a fast network
# they are most of the time: their fixed part follows the latency, and the rest the bandwidth.
change_network <- function(platform, factors, is_inside_too = FALSE) {
  platform$topology <- change_links(
    platform$topology, link_factors(platform, factors), is_inside_too
  )
  gains <- c(latency = min(factors[["latency"]], 1), bandwidth = max(factors[["bandwidth"]], 1))
  scaled <- function(tables) vapply(tables[OVERHEAD_OPTIONS], scale_overheads, "", gains)
  platform$topology$overheads <- lapply(platform$topology$overheads, scaled)
  platform$config[OVERHEAD_OPTIONS] <- scaled(platform$config)
  mechanisms <- scale_path(platform$mechanisms, "between", gains)
  if (is_inside_too) mechanisms <- scale_path(mechanisms, "inside", factors)
  measured <- list(
    between.bytes_per_s = gains[["bandwidth"]], latency.measured_s = gains[["latency"]]
  )
  platform$mechanisms <- lapply(mechanisms, function(tables) {
    for (name in intersect(names(measured), names(tables))) {
      tables[[name]] <- tables[[name]] * measured[[name]]
    }
    tables
  })
  platform
}
