# The one way to start a simulation.

require_simgrid <- function(purpose) {
  if (!nzchar(Sys.which("smpirun"))) {
    refuse("%s needs SimGrid's smpirun: install SimGrid (Debian: libsimgrid-dev)", purpose)
  }
}

# Writes the simulation's files into `folder`. Returns smpirun's `options` for them, and the
# `environment` of the simulator. `flags` are options of SimGrid that win over the platform's.
stage_simulation <- function(platform, placement, folder, flags = character()) {
  inside <- function(name) file.path(folder, name)
  has_runtime <- length(platform$mechanisms) > 0
  write_simgrid(if (has_runtime) runtime_view(platform, flags) else platform, folder, placement)
  if (!is.null(platform$verbatim)) writeBin(platform$verbatim, inside("platform.xml"))
  library <- platform$library
  linked <- c(platform.so = library$path, runtime.so = if (has_runtime) runtime_library())
  unlink(inside(names(linked)))
  if (length(linked)) file.symlink(linked, inside(names(linked)))
  list(
    options = c(
      "-np", format_whole(length(placement)), "-hostfile", inside("hostfile"),
      "-platform", inside(if (is.null(library)) "platform.xml" else "platform.so"),
      if (!is.null(platform$topology$zones)) "--cfg=path:/", # see read_simgrid()
      config_flags(flags)
    ),
    environment = c(SMPI_ZOO_SEED = library$seed, if (has_runtime) {
      c(LD_PRELOAD = inside("runtime.so"), SMPI_ZOO_PARAMETERS = inside("platform.txt"))
    })
  )
}

# smpirun splits words at spaces, expands wildcards and prints on standard output. So the command
# goes round it, in the script that it starts the simulator with.
wrapper_lines <- function(command, environment) {
  c("simulator=$1 && shift 2", paste(
    "exec env", paste(shQuote(sprintf("%s=%s", names(environment), environment)), collapse = " "),
    '"$simulator"', shQuote(command[1]), '"$@" --', paste(shQuote(command[-1]), collapse = " "),
    ">&4 2>&5"
  ))
}

# Runs `command` with a rank on each host of `placement`, and keeps its files in the folder `work`.
# The program runs in `work`; or, if it `is_users`, here and with our standard streams.
# Returns its exit `status`, its `output`, and the `log` of all else that was printed.
run_simgrid <- function(platform, placement, command, work, flags = character(), timeout_s = 0,
                        is_users = FALSE) {
  require_simgrid("simulating")
  staged <- stage_simulation(platform, placement, work, flags)
  inside <- function(name) file.path(work, name)
  write_text(
    wrapper_lines(command, c(staged$environment, SMPI_ZOO_ACCOUNT = work)), inside("wrapper")
  )
  words <- c(
    "smpirun", staged$options, "-wrapper", paste("sh", inside("wrapper")),
    paste0("--cfg=smpi/tmpdir:", work),
    if (is_users) c("--log=root.thres:warning", paste0("--log=root.app:file:", inside("said"))),
    "program"
  )
  streams <- if (is_users) "4>&1 5>&2" else sprintf("4>%s 5>%s", inside("output"), inside("said"))
  status <- suppressWarnings(system(timeout = timeout_s, paste(
    "sh -c", shQuote(paste(
      if (!is_users) paste("cd", work, "&&"), "exec", paste(shQuote(words), collapse = " "),
      streams, ">/dev/null", paste0("2>", inside("smpirun"))
    ))
  )))
  lines <- function(name) if (file.exists(inside(name))) readLines(inside(name), warn = FALSE)
  list(status = status, output = lines("output"), log = c(lines("said"), lines("smpirun")))
}

# Simulated time is then exact.
NO_COMPUTATION <- c("smpi/simulate-computation" = "no")

# SimGrid's own reason, from a log that is mostly notices and a backtrace.
simgrid_complaint <- function(log) {
  signs <- "CRITICAL|ERROR|[Ee]rror|Deadlock|smpi-zoo-bench:"
  telling <- grep(signs, log, value = TRUE, useBytes = TRUE)
  paste(substr(utils::head(c(telling, rev(log)), 1), 1, 400), collapse = "")
}
