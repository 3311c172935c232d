# The folder in which a sweep keeps its finished tasks, so that the same command resumes it. They
# are used only if all that they depend on is as it was: see sweep_inputs().

# These tell one terminal, login or batch job from another, and steer no program.
SESSION_VARIABLES <- paste0(
  "^(_|OLDPWD|SHLVL|HOSTNAME|TMPDIR|ENVIRONMENT|COLUMNS|LINES|DISPLAY|XAUTHORITY|WINDOW(ID)?|STY|",
  "R_SESSION_TMPDIR|KRB5CCNAME|GPG_TTY|(SSH|XDG|DBUS|TERM|TMUX|GNOME|VSCODE|SLURMD?|SRUN|PBS|LSB|",
  "PMIX?|PROCESSX|SMPI_ZOO_(ARGUMENT|HELD)).*|PS[A-Z0-9]{10}_[0-9]+)$"
)

value_digest <- function(value) {
  file <- tempfile()
  on.exit(unlink(file))
  writeBin(serialize(value, NULL, version = 2), file)
  tools::md5sum(file)[[1]]
}

file_stamps <- function(paths) {
  about <- file.info(paths, extra_cols = FALSE)
  stamps <- sprintf("%.0f %.6f", about$size, as.numeric(about$mtime))
  stats::setNames(stamps, paths)[about$isdir %in% FALSE]
}

# Digests, named for the user. An environment variable's value may be a secret, so it is not kept.
sweep_inputs <- function(job) {
  program <- job$subject$command[1]
  log <- job$subject$log
  variables <- Sys.getenv()
  variables <- variables[!grepl(SESSION_VARIABLES, names(variables), useBytes = TRUE)]
  code <- c(program, if (length(program)) private_libraries(program))
  product <- c(simulated_part("runtime"), system.file("R", "smpizoo.rdb", package = "smpizoo"))
  vapply(FUN = value_digest, FUN.VALUE = "", c(list(
    "the program" = unname(tools::md5sum(as.character(code))),
    "the trace" = if (!is.null(log)) file_stamps(log$anchor %||% spy_trace_files(log)),
    "the campaign" = list(job$model, job$standing),
    "the placement or the platform" = lapply(job$requests, function(request) {
      timed_anew <- c("simulator", "streaming_bytes_per_s")
      list(requested_layout(request), request[!names(request) %in% timed_anew])
    }),
    "the run of --computing-from" = job$anchor_log,
    "the processor" = job$computing$processor,
    "smpi-zoo or SimGrid" = list(unname(tools::md5sum(product)), simgrid_version_line()),
    "the environment" = as.list(variables)
  )))
}

# What a program may read: the files that its arguments name, and those in the current folder and
# in the folders that they name. Our `table` and our streams are none of them.
nearby_files <- function(job, table) {
  if (!is.null(job$subject$log)) {
    return(character())
  }
  words <- unlist(lapply(job$requests, function(request) {
    filled_command(job$subject$command, requested_layout(request)$node, job$steps)[-1]
  }))
  paths <- unique(c(".", words, sub("^[^=]*=", "", words, useBytes = TRUE)))
  paths <- paths[nchar(paths, "bytes") < 4096]
  paths <- c(paths, list.files(paths[dir.exists(paths)], full.names = TRUE))
  paths <- unique(normalizePath(paths[file.exists(paths)]))
  own <- c(normalizePath(table, mustWork = FALSE), Sys.readlink(file.path("/proc/self/fd", 1:2)))
  file_stamps(setdiff(paths, own))
}

unchanged_files <- function(stamps) {
  stamps[(file_stamps(as.character(names(stamps)))[names(stamps)] == stamps) %in% TRUE]
}

# Reads as much of the standard input as the `spool` holds, and puts that in its place. Returns
# whether it is the same. See spooled_input().
renew_spool <- function(spool) {
  before <- tools::md5sum(spool)
  with_work_folder(function(work) {
    run_tethered(is_users = TRUE, work = work, script = c(
      sprintf("spool=%s", shQuote(spool)),
      sprintf('{ [ -t 0 ] || head -c %.0f; } >"$spool"', file.size(spool)),
      'if [ -e "$spool.end" ] && [ ! -t 0 ]; then timeout 2 head -c 1 >>"$spool"; fi',
      'rm -f -- "$spool.end"'
    ))
  })
  before == tools::md5sum(spool)
}

store_file <- function(store, name) file.path(store, paste0(name, ".rds"))

stored_tasks <- function(store) list.files(store, "^(point|record)-[0-9]+[.]rds$")

save_in_store <- function(value, store, name) {
  write_atomically(store_file(store, name), \(draft) saveRDS(value, draft, compress = FALSE))
}

# Readies `job$store` for the job. Returns the `results` that it holds; or else what has `changed`
# since they were made. Files that change while the sweep runs are its output.
open_store <- function(job, table) {
  store <- job$store
  spool <- file.path(store, "input")
  inputs <- sweep_inputs(job)
  listing <- file.path(store, "inputs.json")
  saved <- stored_tasks(store)
  changed <- NULL
  if (length(saved)) {
    earlier <- tryCatch(unlist(jsonlite::read_json(listing)), condition = \(damage) NULL)
    changed <- names(inputs)[!inputs %in% earlier]
    if (!length(changed)) {
      files <- readRDS(store_file(store, "files"))
      changed <- basename(as.character(setdiff(names(files), names(unchanged_files(files)))))
    }
  }
  is_read <- length(saved) && !length(changed)
  if (is_read && !renew_spool(spool)) changed <- "the standard input"
  if (is_read && !length(changed)) {
    saved <- c(saved, "speeds.rds")
    results <- lapply(file.path(store, saved), readRDS)
    return(list(results = stats::setNames(results, sub("[.]rds$", "", saved))))
  }
  stale <- setdiff(list.files(store, full.names = TRUE), if (is_read) spool)
  unlink(stale, recursive = TRUE, expand = FALSE)
  if (!is_read) file.create(spool)
  write_atomically(listing, \(draft) jsonlite::write_json(as.list(inputs), draft))
  save_in_store(nearby_files(job, table), store, "files")
  list(results = list(), changed = changed)
}

keep_in_store <- function(store, name, result) {
  save_in_store(unchanged_files(readRDS(store_file(store, "files"))), store, "files")
  save_in_store(result, store, name)
}
