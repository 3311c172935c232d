# Findings in a run's options, without running SimGrid. Settings have a `file` here.

# The last flag wins; without one, the first <prop> does, unless smpirun overrides it.
effective_settings <- function(settings, version) {
  if (is_renamed_simgrid(version)) settings$name <- portable_name(settings$name)
  is_heeded <- settings$origin == "config" & !settings$name %in% names(SMPIRUN_OPTIONS)
  rows <- c(rev(which(settings$origin == "flag")), which(is_heeded))
  settings[rows[!duplicated(settings$name[rows])], ]
}

# In 3.32 the later names of the factors take one number, which only models without tables heed.
is_plain_factor <- function(name, value) {
  LATER_NAMES[name] %in% FACTOR_OPTIONS & !is_garbage(simgrid_number(value))
}

name_findings <- function(name, version) {
  if (name %in% c(names(LATER_NAMES), LATER_OPTIONS)) {
    old_abort("later_name", version, older = unname(LATER_NAMES[name]))
  } else if (!name %in% simgrid_options() && !grepl(UNCHECKED_OPTIONS, name)) {
    foreseen_abort("unknown_name", likely = likely_option(name))
  }
}

threshold_findings <- function(value) {
  bytes <- simgrid_number(value)
  if (grepl("^0[xX][0-9a-fA-F]{1,7}$", value)) {
    NULL
  } else if (!grepl("^[-+]?[0-9]+$", value) || abs(bytes) > LARGEST_THRESHOLD) {
    foreseen_abort("unplain_size", text = value, size_bytes = bytes)
  } else if (grepl("^0[0-9]*[1-9]", value) && bytes > 7) {
    finding("octal_size", "fault", text = value, size_bytes = bytes)
  } else if (bytes < 0) {
    finding("senseless_number", "fault", text = value)
  }
}

number_findings <- function(name, value) {
  number <- simgrid_number(value)
  is_call <- name %in% setdiff(CALL_OPTIONS, "smpi/init")
  code <- if (is.nan(number) || isTRUE(number < 0)) {
    "senseless_number"
  } else if (name == "smpi/iprobe" && isTRUE(number == 0)) {
    "endless_polling"
  } else if (is_call && isTRUE(number > SANE_OVERHEAD[["intercept_s"]])) {
    "long_call"
  }
  if (!is.null(code)) finding(code, "fault", text = value, number = number)
}

value_findings <- function(name, value, version) {
  if (is_renamed_simgrid(version)) name <- portable_name(name)
  if (is_unexpanded(value)) {
    finding("unexpanded_value", "doubt")
  } else if (name %in% c(FACTOR_OPTIONS, OVERHEAD_OPTIONS)) {
    table_findings(name, value, version)
  } else if (name %in% THRESHOLD_OPTIONS) {
    threshold_findings(value)
  } else if (name %in% c(CALL_OPTIONS, NUMBER_OPTIONS)) {
    number_findings(name, value)
  }
}

# Of all the options, a host takes only its overheads.
one_setting_findings <- function(name, value, line, origin, file, version) {
  is_global <- origin %in% c("flag", "config")
  found <- if (is_global && is_plain_factor(name, value)) {
    factor_findings(LATER_NAMES[[name]], split_pieces(paste0("0:", value)))
  } else if (is_global) {
    c(if (!is_unexpanded(name)) name_findings(name, version), value_findings(name, value, version))
  } else if (name %in% OVERHEAD_OPTIONS && origin %in% c("host", "cluster")) {
    # SimGrid reads a host's table only when a rank runs there.
    lapply(value_findings(name, value, version), replace, "aborts", FALSE)
  } else if (name %in% simgrid_options()) {
    finding("misplaced_option", "fault", tag = origin)
  }
  with_facts(found, option = name, file = file, line = line)
}

threshold_order_finding <- function(effective) {
  sizes <- simgrid_number(mapply(setting_value, list(effective), THRESHOLD_OPTIONS, c(0, 65536)))
  if (isTRUE(diff(sizes) < 0)) {
    found <- foreseen_abort("threshold_order", sizes = sizes)
    at_option(found, effective, intersect(THRESHOLD_OPTIONS, effective$name)[1])
  }
}

# Settings that SimGrid drops for another of the same file, or for smpirun's own.
overridden_findings <- function(settings, effective) {
  lost <- settings[is_global(settings) & !rownames(settings) %in% rownames(effective), ]
  names <- portable_name(lost$name)
  winner <- effective[match(names, portable_name(effective$name)), ]
  imposed <- unname(SMPIRUN_OPTIONS[names])
  is_same <- lost$value == imposed | simgrid_number(lost$value) == simgrid_number(imposed)
  facts <- data.frame(option = lost$name, lost[c("file", "line")], winner = winner$line, imposed)
  differs <- lost$value != winner$value & lost$origin == winner$origin
  c(
    finding_per_row("set_twice", "doubt", facts[which(differs), ]),
    finding_per_row("overridden", "doubt", facts[is.na(winner$name) & !is_same %in% TRUE, ])
  )
}

has_tables <- function(effective) {
  setting_value(effective, "network/model", "SMPI") %in% c("SMPI", "IB")
}

# In 3.32, a model takes either tables of factors or plain ones, and ignores the others.
model_findings <- function(settings, effective, version) {
  is_plain <- is_plain_factor(effective$name, effective$value)
  is_ignored <- if (has_tables(effective)) is_plain else effective$name %in% FACTOR_OPTIONS
  is_ignored <- is_ignored & !is_renamed_simgrid(version)
  # A file that names another model serves simulators that do not go through smpirun.
  gravity <- if (has_tables(effective) && !has_tables(settings)) "doubt" else "fault"
  facts <- data.frame(option = effective$name, effective[c("value", "file", "line")])[is_ignored, ]
  unset <- setdiff(FACTOR_OPTIONS, portable_name(effective$name))
  c(
    finding_per_row(if (has_tables(effective)) "plain_factor" else "ignored_table", gravity, facts),
    if (length(unset) && has_tables(effective)) finding("unset_factors", "doubt", unset = unset)
  )
}

collective_findings <- function(effective) {
  chosen <- effective[!is_unexpanded(effective$value), ]
  unsafe <- unsafe_collectives(stats::setNames(chosen$value, chosen$name))
  do.call(c, lapply(unique(unsafe$option), function(name) {
    code <- if (name == SELECTOR_OPTION) "unsafe_selector" else "unsafe_algorithm"
    found <- finding(
      code, "doubt",
      text = setting_value(chosen, name), operations = unsafe$operation[unsafe$option == name]
    )
    at_option(found, chosen, name)
  }))
}

capacity_findings <- function(effective) {
  names <- effective$name[portable_name(effective$name) == "smpi/bw-factor"]
  do.call(c, lapply(names, function(name) {
    at_option(capacity_finding(setting_value(effective, name)), effective, name)
  }))
}

# `burst_bytes` is the measured burst that the platform declares, or NULL.
settings_findings <- function(settings, version, burst_bytes = NULL) {
  rownames(settings) <- NULL
  effective <- effective_settings(settings, version)
  # A thousand hosts with one mistake make one finding.
  distinct <- settings[!duplicated(settings[c("name", "value", "origin")]), ]
  if (nrow(distinct) > MOST_SETTINGS) {
    refuse("%s sets more than the limit of %d different options", distinct$file[1], MOST_SETTINGS)
  }
  c(
    do.call(c, .mapply(one_setting_findings, distinct, list(version = version))),
    threshold_order_finding(effective), overridden_findings(settings, effective),
    model_findings(settings, effective, version), collective_findings(effective),
    if (!isTRUE(burst_bytes > 0)) capacity_findings(effective)
  )
}

# Options whose effect depends on the route. On an example's, the user's links are unknown.
route_findings <- function(route, effective, is_example) {
  doubt <- function(code, name, ...) {
    found <- finding(code, "doubt", is_default = !name %in% effective$name, ...)
    at_option(found, effective, name)
  }
  number <- function(name, default) simgrid_number(setting_value(effective, name, default))
  window_bytes <- number("network/TCP-gamma", DEFAULT_WINDOW_BYTES)
  cap <- window_bytes / (2 * route$latency_s)
  bandwidth <- route$bandwidth_bytes_per_s
  precision_s <- number("surf/precision", NA)
  c(
    if (is_example && !setting_value(effective, "network/crosstraffic") %in% SWITCH_OFF) {
      doubt("possible_crosstraffic", "network/crosstraffic")
    } else if (route$crosstraffic_slowdown > 0.005) {
      doubt("crosstraffic", "network/crosstraffic", slowdown = route$crosstraffic_slowdown)
    },
    if (is.finite(bandwidth) && isTRUE(cap > 0 && cap < 0.995 * bandwidth)) {
      doubt("window", "network/TCP-gamma", size_bytes = window_bytes, cap = cap, rate = bandwidth)
    },
    if (route$latency_s > 0 && isTRUE(precision_s > route$latency_s / 10)) {
      doubt("coarse_precision", "surf/precision", time_s = precision_s, latency_s = route$latency_s)
    }
  )
}
