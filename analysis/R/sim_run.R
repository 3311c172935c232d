# The one way to start a simulation.

# Writes the simulation's files into `folder`. Returns smpirun's `options` for them, and the
# `environment` of the simulator, both of which know the folder as `seen_as`. `flags` are options of
# SimGrid that win over the platform's. Each rank gets its own copy of the libraries of a `program`.
stage_simulation <- function(platform, placement, folder, flags = character(), seen_as = folder,
                             program = NULL) {
  inside <- function(name) file.path(folder, name)
  seen <- function(name) file.path(seen_as, name)
  has_runtime <- length(platform$mechanisms) > 0
  write_simgrid(if (has_runtime) runtime_view(platform, flags) else platform, folder, placement)
  if (!is.null(platform$verbatim)) writeBin(platform$verbatim, inside("platform.xml"))
  library <- platform$library
  linked <- c(platform.so = library$path, runtime.so = if (has_runtime) simulated_part("runtime"))
  linked <- linked[!file.exists(inside(names(linked)))]
  unlink(inside(names(linked)))
  if (length(linked)) file.symlink(linked, inside(names(linked)))
  has_libraries <- has_runtime && length(program) && !"smpi/privatize-libs" %in% names(flags) &&
    list_libraries(program, inside("libraries"))
  list(
    options = c(
      "-np", format_whole(length(placement)), "-hostfile", seen("hostfile"),
      "-platform", seen(if (is.null(library)) "platform.xml" else "platform.so"),
      if (!is.null(platform$topology$zones)) "--cfg=path:/", # see read_simgrid()
      config_flags(flags)
    ),
    environment = c(SMPI_ZOO_SEED = library$seed, openmp_environment(platform), if (has_runtime) {
      c(
        LD_PRELOAD = seen("runtime.so"), SMPI_ZOO_PARAMETERS = seen("platform.txt"),
        # Each rank's libgfortran would hold its output back until the end.
        if (has_libraries) {
          c(SMPI_ZOO_LIBRARIES = seen("libraries"), GFORTRAN_UNBUFFERED_PRECONNECTED = "y")
        }
      )
    })
  )
}

# smpirun splits words at spaces, expands wildcards and prints on standard output. So it knows the
# work folder by an open descriptor, and the command goes round it, in the script that it starts the
# simulator with.
WORK_DESCRIPTOR <- "/proc/self/fd/6"

wrapper_lines <- function(command, environment) {
  c("simulator=$1 && shift 2", paste(
    "exec env", paste(shQuote(sprintf("%s=%s", names(environment), environment)), collapse = " "),
    '"$simulator"', shQuote(command[1]), '"$@" --', paste(shQuote(command[-1]), collapse = " "),
    ">&4 2>&5"
  ))
}

# Gives a run the standard input from its start: first what other runs have read, which is kept in
# the file $spool, and then the rest as it comes. The input may never end, so it is not read ahead.
SPOOL_FEEDER <- 'kept() { stat -c %s -- "$spool"; }
given=0
while size=$(kept); do
  if [ "$size" -gt "$given" ]; then
    tail -c +$((given + 1)) -- "$spool" | head -c $((size - given)) || exit
    given=$size
  else
    {
      flock 8
      [ "$(kept)" -gt "$given" ] || [ -e "$spool.end" ] || dd bs=1M count=1 >&8
      [ "$(kept)" -gt "$given" ] || { : >"$spool.end" && exit; }
    } 8>>"$spool"
  fi
done'

spooled_input <- function(spool) {
  c(
    paste0("spool=", shQuote(spool)), 'mkfifo "$1/input" && exec 7<&0',
    "{", SPOOL_FEEDER, '} <&7 >"$1/input" 2>/dev/null &', 'exec <"$1/input" 7<&-'
  )
}

# Runs `command` with a rank on each host of `placement`, and keeps its files in the folder `work`.
# The program runs in `work`; or, if it `is_users`, here and with our standard streams.
# Returns its exit `status`, its `output`, and the `log` of all else that was printed.
run_simgrid <- function(platform, placement, command, work, flags = character(), timeout_s = Inf,
                        is_users = FALSE, spool = NULL, environment = NULL, is_quiet = FALSE) {
  require_simgrid("simulating")
  program <- if (is_users) command[1]
  staged <- stage_simulation(platform, placement, work, flags, WORK_DESCRIPTOR, program)
  seen <- function(name) file.path(WORK_DESCRIPTOR, name)
  environment <- c(
    environment, staged$environment,
    SMPI_ZOO_ACCOUNT = WORK_DESCRIPTOR, TMPDIR = Sys.getenv("TMPDIR", "/tmp")
  )
  write_text(wrapper_lines(command, environment), file.path(work, "wrapper"))
  words <- c(
    "env", paste0("TMPDIR=", seen(".")), "smpirun", staged$options,
    "-wrapper", paste("sh", seen("wrapper")),
    if (is_users) {
      threshold <- paste0("root.thres:", if (length(flags)) "info" else "warning")
      paste0("--log=", c("no_loc", threshold, paste0("root.app:file:", seen("said"))))
    },
    "program"
  )
  streams <- if (is_users) "4>&1 5>&2" else '4>"$1/output" 5>"$1/said"'
  if (is_quiet) streams <- "4>/dev/null 5>/dev/null"
  status <- run_tethered(c(if (!is.null(spool)) spooled_input(spool), on_node(c(
    'exec 6<"$1"', if (!is_users) 'cd "$1"',
    paste("exec", paste(shQuote(words), collapse = " "), streams, '>/dev/null 2>"$1/smpirun"')
  ))), normalizePath(work), timeout_s, is_users)
  lines <- function(name) {
    if (file.exists(file.path(work, name))) readLines(file.path(work, name), warn = FALSE)
  }
  list(status = status, output = lines("output"), log = c(lines("said"), lines("smpirun")))
}

# Simulated time is then exact.
NO_COMPUTATION <- c("smpi/simulate-computation" = "no")

# SimGrid's own reason, from a log that is mostly notices and a backtrace.
simgrid_complaint <- function(log) {
  signs <- "CRITICAL|ERROR|[Ee]rror|Deadlock|smpi-zoo-bench:"
  telling <- grep(signs, log, value = TRUE, useBytes = TRUE)
  said <- paste(substr(utils::head(c(telling, rev(log)), 1), 1, 400), collapse = "")
  gsub(paste0(WORK_DESCRIPTOR, "/"), "", said, fixed = TRUE, useBytes = TRUE)
}
