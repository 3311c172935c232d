# Findings in a configuration's options, without running SimGrid.

# The last flag wins; without one, the first <prop> does.
effective_settings <- function(settings, version) {
  rows <- c(rev(which(settings$origin == "flag")), which(settings$origin == "config"))
  names <- if (is_renamed_simgrid(version)) portable_name(settings$name) else settings$name
  settings$name <- names
  settings[rows[!duplicated(names[rows])], ]
}

setting_value <- function(effective, name, default) {
  c(effective$value[effective$name == name], default)[1]
}

setting_line <- function(effective, name) effective$line[match(name, effective$name)]

later_name_finding <- function(name, value, version) {
  older <- LATER_NAMES[name]
  is_ignored <- older %in% FACTOR_OPTIONS && !is_garbage(simgrid_number(value))
  report <- if (is_renamed_simgrid(version)) doubt else fault
  report(
    "is a name of SimGrid 3.34 and later",
    if (is_ignored) "SMPI ignores it in version 3.32" else "SimGrid aborts in version 3.32",
    if (is.na(older)) {
      "remove it, or use a later SimGrid"
    } else {
      sprintf(
        "write %s%s, which every version takes", older,
        if (is_ignored) paste0(" with 0:", value) else ""
      )
    }
  )
}

name_findings <- function(name, value, version) {
  if (name %in% c(names(LATER_NAMES), LATER_OPTIONS)) {
    return(later_name_finding(name, value, version))
  }
  if (name %in% simgrid_options() || grepl(UNCHECKED_OPTIONS, name)) {
    return(NULL)
  }
  likely <- likely_option(name)
  report <- if (is.na(likely) && version > NEWEST_SIMGRID) doubt else fault
  report(
    sprintf("is no option of SimGrid %s to %s", OLDEST_SIMGRID, NEWEST_SIMGRID), ABORTS,
    if (is.na(likely)) "remove it" else sprintf("write %s", likely)
  )
}

threshold_findings <- function(value) {
  bytes <- simgrid_number(value)
  is_whole <- isTRUE(bytes == round(bytes) && abs(bytes) <= LARGEST_THRESHOLD)
  problem <- sprintf("is '%s'", excerpt(value))
  if (grepl("^0[xX][0-9a-fA-F]{1,7}$", value)) {
    NULL
  } else if (!grepl("^[-+]?[0-9]+$", value) || !is_whole) {
    wanted <- if (is_whole) {
      format_whole(bytes)
    } else {
      "whole bytes, below 2147483648, in plain digits"
    }
    fault(problem, ABORTS, paste("write", wanted))
  } else if (grepl("^0[0-9]*[1-9]", value)) {
    fault(problem, "SimGrid reads it in base 8, or aborts", paste("write", format_whole(bytes)))
  } else if (bytes < 0) {
    fault(problem, "no message is that small", "write 0 or more bytes")
  }
}

number_findings <- function(name, value) {
  number <- simgrid_number(value)
  problem <- sprintf("is '%s'", excerpt(value))
  is_call <- name %in% CALL_OPTIONS
  fix <- if (is_call) {
    "write a positive number of seconds, without a unit"
  } else {
    "write a plain number, 0 or more"
  }
  if (is_garbage(number) || is_call && identical(number, Inf)) {
    fault(problem, ABORTS, fix)
  } else if (is.nan(number) || number < 0) {
    fault(problem, "SimGrid takes it in silence, and it means nothing", fix)
  } else if (name == "smpi/iprobe" && number == 0) {
    fault(
      problem, "a loop that polls with MPI_Iprobe never ends", "write 1e-7, or the measured time"
    )
  } else if (is_call && name != "smpi/init" && number > SANE_OVERHEAD[["intercept_s"]]) {
    fault(problem, sprintf("each call lasts %s", format_seconds(number)), fix)
  }
}

value_findings <- function(name, value, version) {
  if (is_renamed_simgrid(version)) name <- portable_name(name)
  if (grepl("[$`]", value)) {
    doubt("holds a shell variable", "its value was not checked", "check the expanded command")
  } else if (name %in% c(FACTOR_OPTIONS, OVERHEAD_OPTIONS)) {
    table_findings(name, value, version)
  } else if (name %in% THRESHOLD_OPTIONS) {
    threshold_findings(value)
  } else if (name %in% c(CALL_OPTIONS, NUMBER_OPTIONS)) {
    number_findings(name, value)
  } else if (name %in% SWITCH_OPTIONS && !value %in% c(SWITCH_ON, SWITCH_OFF)) {
    fault(sprintf("is '%s'", excerpt(value)), ABORTS, "write yes or no, in small letters")
  }
}

SWITCH_ON <- c("1", "yes", "on", "true")
SWITCH_OFF <- c("0", "no", "off", "false")

# Of all the options, a host takes only its overheads.
one_setting_findings <- function(name, value, line, origin, version) {
  found <- if (origin %in% c("flag", "config")) {
    findings(name_findings(name, value, version), value_findings(name, value, version))
  } else if (name %in% OVERHEAD_OPTIONS && origin %in% c("host", "cluster")) {
    value_findings(name, value, version)
  } else {
    fault(
      sprintf("is set on a <%s>", origin), "SimGrid ignores it there",
      "move it to <config>; only smpi/os, smpi/or and smpi/ois can differ between hosts"
    )
  }
  at_line(found, line, excerpt(name))
}

threshold_order_finding <- function(effective) {
  values <- c(
    setting_value(effective, THRESHOLD_OPTIONS[1], "0"),
    setting_value(effective, THRESHOLD_OPTIONS[2], "65536")
  )
  if (isTRUE(diff(simgrid_number(values)) < 0)) {
    at_line(fault(
      sprintf(
        "%s (%s) lies above %s (%s)", THRESHOLD_OPTIONS[1], values[1], THRESHOLD_OPTIONS[2],
        values[2]
      ),
      ABORTS, "set both, the first at or below the second"
    ), min(setting_line(effective, THRESHOLD_OPTIONS), na.rm = !all(is.na(effective$line))))
  }
}

overridden_findings <- function(settings, effective) {
  lost <- settings[is_global(settings) & !rownames(settings) %in% rownames(effective), ]
  winner <- match(portable_name(lost$name), portable_name(effective$name))
  differs <- lost$value != effective$value[winner] & lost$origin == effective$origin[winner]
  if (any(differs)) {
    new_findings(
      "warning", sprintf("%s is set more than once", excerpt(lost$name[differs])),
      sprintf("SimGrid uses the value of line %d, not this one", effective$line[winner[differs]]),
      "remove one", lost$line[differs]
    )
  }
}

model_findings <- function(effective, version) {
  model <- effective[effective$name == "network/model", ]
  if (!nrow(model) || model$value %in% c("SMPI", "IB")) {
    return(NULL)
  }
  problem <- sprintf("network/model is %s", excerpt(model$value))
  found <- if (model$origin == "config") {
    doubt(problem, "smpirun overrides it with SMPI", "remove it, or pass it with --cfg")
  } else if (any(FACTOR_OPTIONS %in% effective$name)) {
    report <- if (is_renamed_simgrid(version)) doubt else fault
    report(problem, "that model ignores the tables of factors in version 3.32", "remove it")
  }
  at_line(found, model$line)
}

unset_factor_finding <- function(effective) {
  unset <- setdiff(FACTOR_OPTIONS, portable_name(effective$name))
  if (length(unset)) {
    doubt(
      sprintf("%s %s not set", paste(unset, collapse = " and "), c("is", "are")[length(unset)]),
      "SimGrid applies its built-in factors, which describe another network",
      "calibrate with `smpi-zoo run`, or write 0:1 to take the links as they are"
    )
  }
}

settings_findings <- function(settings, version) {
  rownames(settings) <- NULL
  effective <- effective_settings(settings, version)
  # A thousand hosts with one mistake make one finding.
  distinct <- settings[!duplicated(settings[c("name", "value", "origin")]), ]
  do.call(findings, c(
    unname(do.call(Map, c(one_setting_findings, distinct, list(MoreArgs = list(version))))),
    list(
      threshold_order_finding(effective), overridden_findings(settings, effective),
      model_findings(effective, version), unset_factor_finding(effective)
    )
  ))
}
