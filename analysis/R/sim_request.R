# What a user may ask of a simulation, from the words of the options. A `request` may hold:
#   nodes, ranks_per_node, hostfile   the placement; `traced` has each rank's host in a spy's log
#   usual                             the placement if none of those is given
#   threads                           of each rank
#   file                              the hosts and links to use: see platform_file()
#   changes                           see network_factors()
#   without                           names of mechanisms, "all", "calibration" or "watchdog"
#   seed                              to draw the measured noise from
#   timeline_bytes                    asks for an explanation, whose timeline may take so many
#   simulator                         see time_simulator()
#   computing_scale                   see with_anchor()

MOST_SWEPT_RUNS <- 1000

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

switchable_mechanisms <- function() {
  c(setdiff(names(mechanisms()), "curves"), "all", "calibration", "watchdog")
}

listed_words <- function(text) {
  words <- trimws(strsplit(paste0(text, ","), ",", fixed = TRUE)[[1]])
  if (!all(nzchar(words))) refuse_usage("the list '%s' has an empty place", excerpt(text))
  words
}

parse_without <- function(text) {
  names <- if (!is.null(text)) tolower(listed_words(text))
  unknown <- setdiff(names, switchable_mechanisms())
  if (length(unknown)) {
    known <- toString(switchable_mechanisms())
    refuse_usage("--without takes %s, not '%s'", known, excerpt(unknown[1]))
  }
  names
}

parse_cfg_flags <- function(words) {
  is_sound <- grepl("^[A-Za-z][A-Za-z0-9_/-]*:[^[:space:]]+$", words)
  if (!all(is_sound)) {
    refuse_usage("--cfg takes NAME:VALUE without spaces, not '%s'", excerpt(words[!is_sound][1]))
  }
  stats::setNames(sub("^[^:]*:", "", words), sub(":.*", "", words))
}

noise_seed <- function() {
  seed <- Sys.getenv("SMPI_ZOO_SEED")
  if (seed != "none") whole_option(if (nzchar(seed)) seed else "1", "SMPI_ZOO_SEED", 0, 2^31 - 1)
}

# One request for each combination of the listed values; the nodes change slowest.
swept_requests <- function(request, options) {
  listed <- function(name, parse) {
    if (is.null(options[[name]])) list(NULL) else lapply(listed_words(options[[name]]), parse)
  }
  counts <- \(name, most) listed(name, \(word) whole_option(word, paste0("--", name), 1, most))
  values <- list(
    bandwidth = listed("bandwidth", \(word) parse_network_change(word, "bandwidth")),
    latency = listed("latency", \(word) parse_network_change(word, "latency")),
    per_node = counts("ranks-per-node", MOST_RANKS_PER_NODE), nodes = counts("nodes", MOST_NODES)
  )
  if (prod(lengths(values)) > MOST_SWEPT_RUNS) {
    refuse_usage("a sweep may have %d runs, not %.0f", MOST_SWEPT_RUNS, prod(lengths(values)))
  }
  grid <- expand.grid(lapply(values, seq_along))
  lapply(seq_len(nrow(grid)), function(row) {
    chosen <- Map(`[[`, values, grid[row, ])
    c(request, Filter(length, list(
      nodes = chosen$nodes, ranks_per_node = chosen$per_node,
      changes = Filter(length, chosen[c("latency", "bandwidth")])
    )))
  })
}

refuse_together <- function(options, one, others) {
  clash <- intersect(others, names(options))
  if (!is.null(options[[one]]) && length(clash)) {
    refuse_usage("--%s does not go with --%s", one, clash[1])
  }
}

is_computing_off <- function(flags) flags["smpi/simulate-computation"] %in% SWITCH_OFF

# An option that another would leave without effect is refused.
require_effective <- function(options, flags, without) {
  refuse_together(options, "hostfile", c("nodes", "ranks-per-node"))
  undone <- function(option, by) {
    if (!is.null(options[[option]]) && length(by)) {
      refuse_usage("--%s would have no effect with %s", option, by[1])
    }
  }
  switched_off <- function(...) sprintf("--without %s", intersect(without, c(...)))
  timing_flags <- sprintf("--cfg=%s", grep(MESSAGE_OPTIONS, names(flags), value = TRUE))
  undone("noisy", c(switched_off("all", "calibration"), timing_flags))
  undone("explain", c(switched_off("all", "calibration"), timing_flags))
  undone("latency", switched_off("latency"))
  refuse_together(options, "computing-from", "trace")
  computing_off <- if (is_computing_off(flags) && is.null(options[["trace"]])) {
    "--cfg=smpi/simulate-computation:no"
  }
  given_speed <- sprintf("--cfg=%s", intersect(names(flags), "smpi/host-speed"))
  undone("cpu-speed", c(computing_off, given_speed))
  untimed <- c(
    computing_off, switched_off("all", "calibration", "computing"),
    if (flags["smpi/privatization"] %in% "mmap") "--cfg=smpi/privatization:mmap"
  )
  undone("computing-from", c(given_speed, untimed))
  refuse_together(options, "threads-per-rank", "trace")
  undone("threads-per-rank", untimed)
  if (!is.null(options[["steps"]]) && "plugin" %in% names(flags)) {
    refuse_usage("a plugin would report on the short runs of --steps, and not on the whole one")
  }
  computing <- intersect(names(flags), c(
    "smpi/cpu-threshold", if (!is_computing_off(flags)) "smpi/simulate-computation"
  ))
  if (!is.null(options[["trace"]]) && length(computing)) {
    refuse_usage("--cfg=%s would have no effect: a trace keeps its own computing", computing[1])
  }
  if (any(grepl("^tracing(/|$)", names(flags)) & !flags %in% SWITCH_OFF)) {
    refuse_usage(paste(
      "SimGrid's tracing does not see the messages that smpi-zoo simulates: give --record LOG,",
      "and `smpi-zoo spy --report LOG` writes the run as Paje and as OTF2"
    ))
  }
  if (anyDuplicated(names(flags)[!names(flags) %in% c("path", "plugin")])) {
    refuse_usage("--cfg gives %s twice", names(flags)[duplicated(names(flags))][1])
  }
}
