# A platform is all that SimGrid needs to know, as a value. Files are written from it, and a variant
# is another value: nothing edits a file.
#   topology     hosts, switches and links
#   config       SimGrid's options, by name
#   mechanisms   for the runtime: by name, each one's tables. Without any, SimGrid runs plain
#   burst_bytes  the measured burst that lets the tables beat a link, or NULL
#   remarks      sentences for the reader: on the `file`, its `options` by name, and its `zones`
#   library      the `path` and `seed` of a platform library that SimGrid loads instead, or NULL
#   threads      how many OpenMP starts in each rank, or NULL
#   verbatim     set by `check` alone: the bytes of the file that it judges, which SimGrid must read
new_platform <- function(topology, config = character(), mechanisms = list(), burst_bytes = NULL,
                         library = NULL) {
  list(
    topology = topology, config = config, mechanisms = mechanisms, burst_bytes = burst_bytes,
    library = library
  )
}

# `simulator` is what time_simulator() found.
model_platform <- function(model, topology = model_topology(model), simulator = NULL) {
  link <- nominal_link(model)
  speed <- paste0(format_number(simulator_speed(model$node, simulator, model$variation)), "f")
  config <- c(smpi_config(model, link), "smpi/host-speed" = speed)
  new_platform(topology, c(config, topology$config), burst_bytes = burst_bytes(model))
}

is_library <- function(path) grepl("[.]so$", path)

# Anyone's file, with its own configuration. A library stands for the XML beside it.
file_platform <- function(path, seed = "none") {
  require_file(path)
  read <- read_simgrid(if (is_library(path)) sub("so$", "xml", path) else path)
  new_platform(
    given_topology(read$hosts, read$zones), read$config,
    burst_bytes = read$burst_bytes,
    library = if (is_library(path)) list(path = normalizePath(path), seed = seed)
  )
}

without_mechanisms <- function(platform) replace(platform, "mechanisms", list(list()))

# The same hosts and links, as SMPI treats them out of the box.
without_configuration <- function(platform) new_platform(platform$topology)

# A fitted campaign's platform as `simulate` runs it, with at least `nodes` hosts of `cores` each.
campaign_platform <- function(model, nodes = NULL, cores = NULL, simulator = NULL) {
  topology <- model_topology(model, nodes, cores, has_runtime = TRUE)
  mechanisms <- model_mechanisms(model)
  replace(model_platform(model, topology, simulator), "mechanisms", list(mechanisms))
}
