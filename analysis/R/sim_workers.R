# Runs a job's tasks: here, one after the other, or up to `job$jobs` at once in workers. A worker is
# another R on this machine, whose simulations go to its `node` of the allocation, if there is one.

MOST_JOBS <- 1000

# What a worker runs. R took its temporary folder from TMPDIR, and the program gets the user's.
work_on_task <- function(folder) {
  order <- readRDS(file.path(folder, "order.rds"))
  Sys.setenv(TMPDIR = order$temporary)
  warnings <- list()
  outcome <- withCallingHandlers(
    tryCatch(
      with_node(order$node, run_task(order$job, order$task, order$needed)),
      error = identity
    ),
    smpizoo_warning = function(condition) {
      warnings <<- c(warnings, list(condition))
      invokeRestart("muffleWarning")
    }
  )
  saveRDS(list(outcome = outcome, warnings = warnings), file.path(folder, "outcome.rds"))
}

start_worker <- function(job, task, needed, node) {
  folder <- tempfile("worker", job$store)
  create_folder(folder)
  temporary <- Sys.getenv("TMPDIR", "/tmp")
  order <- list(
    job = job, task = task, needed = needed, node = if (nzchar(node)) node, temporary = temporary
  )
  saveRDS(order, file.path(folder, "order.rds"), compress = FALSE)
  words <- c(
    "env", paste0("R_LIBS=", paste(.libPaths(), collapse = ":")),
    paste0("TMPDIR=", if (nzchar(node)) folder else tempdir()), paste0("SMPI_ZOO_TASK=", folder),
    file.path(R.home("bin"), "Rscript"), "--vanilla", "-e",
    "smpizoo:::work_on_task(Sys.getenv('SMPI_ZOO_TASK'))"
  )
  script <- paste("exec", paste(shQuote(words), collapse = " "), '>"$1/output" 2>"$1/errors"')
  c(start_tethered(script, folder, is_users = TRUE), list(
    task = task, folder = folder, node = node, is_timed = is_timed(job, task, needed)
  ))
}

worker_result <- function(worker) {
  file <- file.path(worker$folder, "outcome.rds")
  if (!file.exists(file)) {
    pass_on_output(worker$folder)
    refuse("a worker of --jobs ended with status %d", worker$process$get_exit_status())
  }
  sent <- readRDS(file)
  for (condition in sent$warnings) warning(condition)
  if (inherits(sent$outcome, "error")) stop(sent$outcome)
  sent$outcome
}

pass_on_output <- function(folder) {
  status <- run_tethered('cat "$1/errors" >&2 && exec cat "$1/output"', folder, is_users = TRUE)
  unlink(folder, recursive = TRUE, expand = FALSE)
  if (status == 128 + 13) refuse("the reader of the standard output closed its pipe")
}

# The node for a task beside these workers, or NULL. Computing is timed on a node that does nothing
# else. Other tasks wait for that to end, since part of their work is done on this machine.
free_node <- function(nodes, workers, is_timed) {
  load <- vapply(nodes, \(node) sum(vapply(workers, \(one) one$node == node, TRUE)), 1)
  is_mixed <- any(vapply(workers, \(one) one$is_timed != is_timed, TRUE))
  if (!is_mixed && (!is_timed || min(load) == 0)) nodes[which.min(load)]
}

needed_result <- function(task, results) if (!is.null(task$needs)) results[[task$needs]]

# The programs' output is held back, and passed on in the order of the tasks.
run_side_by_side <- function(job, tasks, results, keep) {
  nodes <- if (length(job$nodes)) job$nodes else ""
  waiting <- tasks[order(!vapply(tasks, \(task) is.null(task$needs), TRUE))]
  workers <- list()
  unprinted <- list()
  on.exit(for (worker in workers) cut_tether(worker))
  while (length(waiting) || length(workers)) {
    task <- if (length(waiting) && length(workers) < job$jobs) waiting[[1]]
    needed <- needed_result(task, results)
    is_ready <- !is.null(task) && is.null(task$needs) == is.null(needed)
    node <- if (is_ready) free_node(nodes, workers, is_timed(job, task, needed))
    if (!is.null(node)) {
      workers[[task$name]] <- start_worker(job, task, needed, node)
      unprinted[[task$name]] <- workers[[task$name]]$folder
      waiting <- waiting[-1]
      next
    }
    workers[[1]]$process$wait(100)
    for (worker in Filter(\(one) !one$process$is_alive(), workers)) {
      workers[[worker$task$name]] <- NULL
      cut_tether(worker)
      results <- keep(worker$task, worker_result(worker))
    }
    while (length(unprinted) && !names(unprinted)[1] %in% names(workers)) {
      pass_on_output(unprinted[[1]])
      unprinted <- unprinted[-1]
    }
  }
}

# Runs the `tasks` that `results` lacks. `keep(task, result)` returns the results with that one.
run_tasks <- function(job, tasks, results, keep, report) {
  tasks <- Filter(\(task) is.null(results[[task$name]]), tasks)
  if (job$jobs > 1) {
    return(run_side_by_side(job, tasks, results, keep))
  }
  for (task in tasks) {
    results <- keep(task, run_task(job, task, needed_result(task, results), report))
  }
}
