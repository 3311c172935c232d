# The runtime: finding or building it, and telling it of a platform.

# Options of SimGrid that time messages. A user who sets one means SMPI's own messages.
MESSAGE_OPTIONS <- "^(network/|smpi/(os|or|ois|.*-factor|async-small-thresh|.*detached-thresh)$)"
COLLECTIVE_OPTIONS <- c(
  "allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "barrier", "bcast", "gather",
  "reduce", "reduce_scatter", "scatter"
)

simgrid_version_line <- function() system2("smpirun", "-version", stdout = TRUE)[1]

is_built_for <- function(folder, version) {
  stamp <- file.path(folder, "simgrid-version")
  file.exists(stamp) && identical(readLines(stamp)[1], version)
}

# In a folder of its own, and then moved, so that two first uses do not meet.
build_runtime <- function(sources, folder) {
  message("Building the runtime for this SimGrid, once")
  with_work_folder(function(work) {
    words <- c("-s", "-j2", "-C", shQuote(file.path(sources, "runtime")), paste0("OUT=", work))
    said <- suppressWarnings(system2("make", words, stdout = TRUE, stderr = TRUE))
    if (!is.null(attr(said, "status"))) {
      refuse(
        "cannot build the runtime, which needs make, a C++ compiler and SimGrid's headers: %s",
        c(grep("error", said, value = TRUE), said)[1]
      )
    }
    create_folder(folder)
    for (name in c("runtime.so", "simgrid-version")) {
      write_atomically(file.path(folder, name), \(draft) file.copy(file.path(work, name), draft))
    }
  })
}

# The one that came with the product, or else one for the SimGrid at hand, in the user's cache.
runtime_library <- function() {
  folder <- find_program(file.path("..", "lib", "smpi-zoo", "runtime")) %||%
    refuse("simulating needs smpi-zoo on the PATH")
  version <- simgrid_version_line()
  if (!is_built_for(folder, version)) {
    sources <- file.path(folder, "sources")
    files <- c(Sys.which("smpirun"), list.files(sources, recursive = TRUE, full.names = TRUE))
    key <- sum(strtoi(substr(tools::md5sum(files), 1, 7), 16))
    folder <- file.path(tools::R_user_dir("smpi-zoo", "cache"), sprintf("runtime-%.0f", key))
    if (!is_built_for(folder, version)) build_runtime(sources, folder)
  }
  file.path(folder, "runtime.so")
}

# The platform as SimGrid and the runtime share it, once the user's `flags` have won.
runtime_view <- function(platform, flags) {
  mechanisms <- platform$mechanisms
  if (any(grepl(MESSAGE_OPTIONS, names(flags)))) mechanisms$curves <- NULL
  # SimGrid swaps the ranks' globals as it starts its own timer.
  if (identical(unname(flags["smpi/privatization"]), "mmap")) mechanisms$computing <- NULL
  is_chosen <- paste0("smpi/", COLLECTIVE_OPTIONS) %in% names(flags) |
    "smpi/coll-selector" %in% names(flags) | is.null(mechanisms$collectives)
  simgrid <- list(
    collectives = if (any(is_chosen)) data.frame(operation = COLLECTIVE_OPTIONS[is_chosen])
  )
  if (!is.null(mechanisms$curves)) {
    # The runtime answers for the factors, and SimGrid refuses to have both.
    factors <- function(option) parse_pieces(platform$config[[option]])[c("above_bytes", "value")]
    simgrid$bandwidth_factors <- factors("smpi/bw-factor")
    simgrid$latency_factors <- factors("smpi/lat-factor")
    platform$config <- platform$config[!names(platform$config) %in% FACTOR_OPTIONS]
  }
  if (SELECTOR_OPTION %in% names(flags)) {
    # An operation's own option would win over the user's selector.
    platform$config <- platform$config[!basename(names(platform$config)) %in% COLLECTIVE_OPTIONS]
  }
  if (!is.null(mechanisms$computing)) platform$config[["smpi/cpu-threshold"]] <- "0"
  mechanisms$simgrid <- prefixed("simgrid", simgrid)
  replace(platform, "mechanisms", list(mechanisms))
}
