# A campaign's platform with another latency or bandwidth.

# So much better that no cost remains, yet within SimGrid's precision.
IDEAL_FACTORS <- c(latency = 1e-4, bandwidth = 1e4)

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
  largest_bytes <- model$range_bytes[2]
  s_per_byte <- curve$slope_s_per_byte[piece_at(curve, largest_bytes)]
  if (s_per_byte <= 0) s_per_byte <- curve_time(curve, largest_bytes) / largest_bytes
  c(latency = curve_time(curve, model$range_bytes[1]), bandwidth = 1 / s_per_byte)
}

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

# On a fast network the overheads are most of the latency, so they change with the links: their
# fixed part with the latency, and their part for each byte with the bandwidth.
scale_overheads <- function(table, factors) {
  pieces <- parse_pieces(table)
  paste(
    format_whole(pieces$above_bytes), format_number(pieces$value * factors[["latency"]]),
    format_number(pieces$slope / factors[["bandwidth"]]),
    sep = ":", collapse = ";"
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

change_network <- function(platform, factors, is_inside_too = FALSE) {
  scaled <- function(tables) vapply(tables[OVERHEAD_OPTIONS], scale_overheads, "", factors)
  platform$topology <- change_links(platform$topology, factors, is_inside_too)
  platform$topology$overheads <- lapply(platform$topology$overheads, scaled)
  platform$config[OVERHEAD_OPTIONS] <- scaled(platform$config)
  platform
}
