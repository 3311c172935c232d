# A setting is all that makes two launches measure different things, even on the same network.

# Launchers export these, with another value in every job.
JOB_VARIABLES <- "^[^=]*(HOSTNAME|UUID|JOBID|_PORT)=|^I_MPI_(INFO|PIN|HYDRA)_"

transport_variables <- function(metadata) {
  line <- metadata[["Transport-Variables"]] %||% ""
  words <- strsplit(line, " (?=[A-Za-z_][A-Za-z0-9_]*=)", perl = TRUE, useBytes = TRUE)[[1]]
  sort(words[!grepl(JOB_VARIABLES, words, useBytes = TRUE)], method = "radix")
}

# Such as "RoCE on mlx5_0:1". NULL for an import, a simulation, or a campaign of release 0.1.
name_transport <- function(metadata) {
  if (!is.null(metadata[["Transport"]])) {
    paste(c(metadata[["Transport"]], metadata[["Device"]]), collapse = " on ")
  }
}

# Nodes name the devices of one network differently, so the rate tells two networks apart.
name_network <- function(metadata) {
  rate <- metadata_number(metadata, "Device-Bits-Per-Second", 0) / 1e9
  paste0(sprintf("over %s", metadata[["Transport"]]), sprintf(" at %g Gbit/s", rate[rate > 0]))
}

# A set of phrases, in a fixed order.
setting_of <- function(campaign) {
  metadata <- campaign$metadata$zoo
  says <- function(key, value) identical(metadata[[key]], value)
  pair <- measured_pair(campaign)
  busy_cores <- setdiff(metadata[["Busy-Cores"]], c("0", "none"))
  c(
    if (identical(pair[1], pair[2])) "inside a node" else "between nodes",
    if (!is.null(metadata[["Imported-From"]])) metadata[["Source"]],
    metadata[["MPI-Library"]],
    name_network(metadata),
    transport_variables(metadata),
    if (says("Simulated", "yes")) "simulated",
    if (is_oversubscribed(metadata)) "ranks share cores",
    sprintf("%s busy cores", busy_cores)
  )
}

# For each campaign, what tells its setting from the others'. Equal names mean equal settings.
name_settings <- function(campaigns) {
  settings <- lapply(campaigns, setting_of)
  common <- Reduce(intersect, settings)
  names <- vapply(settings, function(setting) paste(setdiff(setting, common), collapse = ", "), "")
  unname(ifelse(nzchar(names), names, "default"))
}
