# Checks each run that a file describes: its text by our rules, and the rest by running SimGrid.

# The `findings`, and for each of the `runs` its `line`, `route` and `times`.
check_file <- function(path, platform = NULL, hostfile = NULL) {
  if (dir.exists(path)) path <- file.path(path, "platform.xml")
  runs <- read_simgrid_runs(path)
  if (is.null(runs)) {
    if (!is.null(platform)) refuse_usage("--platform goes with flags, and %s is a platform", path)
    platform <- path
    runs <- list(new_simgrid_run())
  }
  version <- installed_simgrid() %||% OLDEST_SIMGRID
  checked <- lapply(runs, \(run) check_run(gather_subject(run, path, platform, hostfile), version))
  in_a_file <- function(one) if (is.na(one$file %||% NA)) replace(one, "file", path) else one
  list(
    findings = unique(lapply(do.call(c, lapply(checked, `[[`, "findings")), in_a_file)),
    runs = lapply(checked, `[[`, "run"), version = version,
    is_simulated = can_simulate()
  )
}

without_installed_options <- function(found) {
  is_unknown <- finding_codes(found) == "unknown_name"
  known <- if (any(is_unknown) && !is.null(installed_simgrid())) installed_options()
  found[!(is_unknown & vapply(found, \(one) isTRUE(one$option %in% known), TRUE))]
}

check_run <- function(subject, version) {
  found <- c(
    subject$findings, if (!is.null(subject$read)) platform_findings(subject$read),
    settings_findings(subject$settings, version, subject$burst_bytes)
  )
  found <- without_installed_options(found)
  can_run <- can_simulate() && !has_fault(subject$findings)
  simulated <- if (can_run) simulate_subject(subject, found, version) else list(findings = found)
  list(findings = simulated$findings, run = list(
    line = subject$line, is_example = is.null(subject$read), route = simulated$route,
    times = simulated$times
  ))
}

# What SimGrid is given: the `platform`, the `flags`, and all the `settings` that these hold. It
# reads the user's own file, unless an option there would make it touch others.
trial_of <- function(subject) {
  settings <- subject$settings[is_global(subject$settings), ]
  text <- sprintf("%s:%s", settings$name, settings$value)
  is_kept <- !is_unexpanded(text) & !grepl(OUTSIDE_OPTIONS, text, perl = TRUE)
  is_inside <- settings$file %in% subject$read$path
  is_flag <- settings$origin == "flag" | !is_inside & !settings$name %in% names(SMPIRUN_OPTIONS)
  # A last flag turns computation off, which would hide a wrong value in the file.
  is_flag <- is_flag | settings$name == names(NO_COMPUTATION)
  options <- function(rows) stats::setNames(settings$value[rows], settings$name[rows])
  platform <- new_platform(subject$topology, options(is_kept & is_inside))
  if (!is.null(subject$read) && all(is_kept[is_inside & settings$name != "path"])) {
    platform$verbatim <- readBin(subject$read$path, "raw", file.size(subject$read$path))
  }
  list(platform = platform, flags = options(is_kept & is_flag), settings = settings[is_kept, ])
}

# The `findings` as SimGrid confirms them, and if it gets through, the `route` and its `times`.
simulate_subject <- function(subject, found, version) {
  trial <- trial_of(subject)
  is_verbatim <- !is.null(trial$platform$verbatim)
  is_tried <- vapply(found, function(one) {
    if (is.null(one$option)) is_verbatim else one$option %in% trial$settings$name
  }, TRUE)
  run <- simulate_pingpong(
    trial$platform, subject$hosts, CHECKED_SIZES, trial$flags, subject$read$folders
  )
  if (is.null(run$time_s)) {
    abort <- abort_finding(run, subject, trial$settings, is_verbatim)
    return(list(findings = with_abort(found, is_tried, abort)))
  }
  effective <- effective_settings(trial$settings, version)
  route <- probe_route(subject$topology, subject$hosts, effective)
  list(
    findings = c(
      found[!(is_foreseen(found) & is_tried)],
      if (!is.null(route)) route_findings(route, effective, is.null(subject$read))
    ),
    route = route %||% list(hosts = subject$hosts),
    times = data.frame(size_bytes = sort(CHECKED_SIZES), time_s = run$time_s[order(CHECKED_SIZES)])
  )
}
