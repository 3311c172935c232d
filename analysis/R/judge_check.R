#' Check an SMPI configuration
#'
#' Finds what SimGrid would abort on or silently misread, and simulates a ping-pong on one route.
#'
#' @param path A platform, a `<config>` alone, any text with `--cfg=` flags, or a campaign's folder.
#' @param platform The path of the platform that such flags go with, or `NULL`.
#' @param hostfile The path of a hostfile whose first two hosts give the route, or `NULL`.
#' @return An object of class `smpizoo_check`: a list with the `findings` (a data frame of
#'   `severity`, `file`, `line`, `problem`, `effect` and `fix`) and, as far as SimGrid runs, the
#'   `route` and its one-way `times`.
#' @export
check_configuration <- function(path, platform = NULL, hostfile = NULL) {
  if (dir.exists(path)) path <- file.path(path, "platform.xml")
  read <- read_configurations(c(path, platform))
  installed <- installed_simgrid()
  version <- installed %||% OLDEST_SIMGRID
  found <- findings(read$findings, settings_findings(read$settings, version))
  is_example <- is.null(read$platform)
  if (is_example && !is.null(hostfile)) refuse_usage("--hostfile needs a platform")
  document <- read$platform %||% xml2::read_xml(EXAMPLE_PLATFORM)
  examined <- if (can_simulate()) {
    hosts <- rep_len(offered_hosts(reconfigured(document), platform %||% path, hostfile), 2)
    examine_route(document, hosts, effective_settings(read$settings, version), found, is_example)
  }
  structure(class = "smpizoo_check", list(
    findings = locate_findings(findings(found, examined$findings), c(path, platform)),
    route = examined$route, times = examined$times, is_example = is_example, version = version,
    is_simulated = !is.null(examined)
  ))
}

can_simulate <- function() {
  !is.null(tryCatch(simulated_bench(), smpizoo_error = function(condition) NULL))
}

# Flags and their platform are checked as one. The platform's lines are then negative.
read_configurations <- function(paths) {
  first <- read_configuration(paths[1])
  if (length(paths) == 1) {
    return(first)
  }
  if (!is.null(first$platform)) {
    refuse_usage("--platform goes with flags, and %s is a platform", paths[1])
  }
  second <- read_configuration(paths[2])
  if (is.null(second$platform)) refuse("%s is no SimGrid platform", paths[2])
  second$settings$line <- -second$settings$line
  second$findings$line <- -second$findings$line
  list(
    settings = rbind(first$settings, second$settings), platform = second$platform,
    findings = findings(first$findings, second$findings)
  )
}

locate_findings <- function(found, paths) {
  found <- data.frame(found[1], file = paths[1 + (found$line < 0) %in% TRUE], found[-1])
  found$line <- abs(found$line)
  `rownames<-`(found[order(found$severity, found$file, found$line), ], NULL)
}
