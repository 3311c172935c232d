# What a user asks of SimGrid with --cfg: its plugins, and the options that make it print.

plugins_in <- function(flags) unlist(strsplit(flags[names(flags) == "plugin"], ","), FALSE, FALSE)

# A plugin that would report 0 for lack of input is refused.
require_informed_plugins <- function(flags, model, request) {
  plugins <- plugins_in(flags)
  of_links <- grep("^link_", plugins, value = TRUE)
  if (length(of_links) && !any(c("all", "calibration") %in% request$without)) {
    refuse_usage(
      "the plugin %s does not see the messages that smpi-zoo simulates: add --without all",
      of_links[1]
    )
  }
  zones <- request$file$topology$zones %||% model$machine$zones
  has_wattages <- any(grepl("wattage_per_state", zones, fixed = TRUE))
  if ("host_energy" %in% plugins && !has_wattages) {
    refuse(paste(
      "the plugin host_energy needs wattages, and a campaign measures none. Give each host in a",
      'copy of platform.xml a <prop id="wattage_per_state" value="IDLE:EPSILON:ALL_CORES"/>,',
      "and name that copy with --platform"
    ))
  }
}

# SimGrid's notices, without those on its own configuration, which every run has.
asked_output <- function(log, flags) {
  if (length(flags)) {
    notices <- grep("/INFO] ", log, value = TRUE, fixed = TRUE, useBytes = TRUE)
    routine <- "[[](xbt_cfg|smpi_config|smpi_coll|[a-z]+_parse)/"
    grep(routine, notices, value = TRUE, invert = TRUE, useBytes = TRUE)
  }
}
