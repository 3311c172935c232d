# What runs inside SimGrid: finding or building it, and telling the runtime of a platform.

require_simgrid <- function(purpose) {
  if (!nzchar(Sys.which("smpirun"))) {
    refuse("%s needs SimGrid's smpirun: install SimGrid (Debian: libsimgrid-dev)", purpose)
  }
}

# Options of SimGrid that time messages. A user who sets one means SMPI's own messages.
MESSAGE_OPTIONS <- "^(network/|smpi/(os|or|ois|.*-factor|async-small-thresh|.*detached-thresh)$)"
COLLECTIVE_OPTIONS <- c(
  "allgather", "allgatherv", "allreduce", "alltoall", "alltoallv", "barrier", "bcast", "gather",
  "reduce", "reduce_scatter", "scatter"
)

# What runs inside SimGrid: where each lies in a build, and what building it needs.
SIMULATED_PARTS <- list(
  runtime = c(path = "lib/smpi-zoo/runtime/runtime.so", needs = "a C++ compiler"),
  benchmark = c(path = "bin/smpi-zoo-bench-smpi", needs = "GSL"),
  "ping-pong" = c(path = "bin/smpi-zoo-pingpong-smpi", needs = "a C compiler"),
  recorder = c(path = "lib/smpi-zoo/spy/simulated-recorder.so", needs = "a C compiler"),
  replayer = c(path = "lib/smpi-zoo/spy/replayer", needs = "a C compiler")
)

simgrid_version_line <- function() system2("smpirun", "-version", stdout = TRUE)[1]

installed_file <- function(path) find_program(file.path("..", path))

installed_sources <- function() installed_file("lib/smpi-zoo/sources.tar")

can_simulate <- function() nzchar(Sys.which("smpirun")) && !is.null(installed_sources())

# In a folder of its own, and then moved, so that two first uses do not meet.
build_part <- function(name, destination) {
  message(sprintf("Building the %s for this SimGrid, once", name))
  part <- SIMULATED_PARTS[[name]]
  with_work_folder(function(work) {
    utils::untar(installed_sources(), exdir = work, tar = "internal")
    target <- file.path("build", part[["path"]])
    words <- c("-s", "-j2", "-f", "settings.mk", "-f", "Makefile", "R_LACKS=", target)
    run <- processx::run(
      "env", c("MAKEFLAGS=", "make", words), wd = work, error_on_status = FALSE,
      stderr_to_stdout = TRUE
    )
    if (run$status != 0) {
      said <- strsplit(run$stdout, "\n")[[1]]
      refuse(
        "cannot build the %s, which needs make, %s and SimGrid's headers: %s",
        name, part[["needs"]], c(grep("error", said, value = TRUE), said)[1]
      )
    }
    create_folder(dirname(destination))
    write_atomically(destination, \(draft) file.copy(file.path(work, target), draft))
  })
}

# The one that came with the product, or else one for the SimGrid at hand, in the user's cache.
simulated_part <- function(name) {
  require_simgrid("simulating")
  sources <- installed_sources() %||% refuse("simulating needs smpi-zoo on the PATH")
  path <- SIMULATED_PARTS[[name]][["path"]]
  stamp <- installed_file("lib/smpi-zoo/simgrid-version")
  is_fit <- !is.null(stamp) && identical(readLines(stamp)[1], simgrid_version_line())
  if (is_fit && !is.null(installed_file(path))) {
    return(installed_file(path))
  }
  key <- paste(substr(tools::md5sum(c(Sys.which("smpirun"), sources)), 1, 12), collapse = "-")
  cached <- file.path(tools::R_user_dir("smpi-zoo", "cache"), key, basename(path))
  if (!file.exists(cached)) build_part(name, cached)
  cached
}

# The platform as SimGrid and the runtime share it, once the user's `flags` have won.
runtime_view <- function(platform, flags) {
  mechanisms <- platform$mechanisms
  if (any(grepl(MESSAGE_OPTIONS, names(flags)))) mechanisms$curves <- NULL
  # SimGrid swaps the ranks' globals as it starts its own timer.
  if (identical(unname(flags["smpi/privatization"]), "mmap")) mechanisms$computing <- NULL
  is_chosen <- paste0("smpi/", COLLECTIVE_OPTIONS) %in% names(flags) |
    SELECTOR_OPTION %in% names(flags) | is.null(mechanisms$collectives)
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
  mechanisms$limits <- prefixed("limits", platform$topology$limits)
  mechanisms$simgrid <- prefixed("simgrid", simgrid)
  replace(platform, "mechanisms", list(mechanisms))
}
