# Independent pieces of work, in copies of this R. Only the smpi-zoo command sets the option: a
# user's session may have threads, such as those of its fonts, which a copy would wait for in vain.

# Login nodes are shared, and each copy takes memory.
MOST_COPIES <- 8

copies_allowed <- function() {
  if (!getOption("smpizoo.may_copy", FALSE)) {
    return(1)
  }
  clamp(length(parallel::mcaffinity()), 1, MOST_COPIES)
}

# Its `value` or `error`, and the warnings and messages that it `said`.
outcome_of <- function(task) {
  said <- list()
  keep <- function(restart) {
    function(condition) {
      said <<- c(said, list(condition))
      invokeRestart(restart)
    }
  }
  outcome <- withCallingHandlers(
    tryCatch(list(value = task()), error = \(condition) list(error = condition)),
    warning = keep("muffleWarning"), message = keep("muffleMessage")
  )
  c(outcome, list(said = said))
}

# A copy takes each task that no other has claimed, and never returns.
work_as_copy <- function(tasks, folder) {
  on.exit(.Call(C_end_copy))
  options(smpizoo.may_copy = FALSE)
  for (i in seq_along(tasks)) {
    claim <- file.path(folder, i)
    if (dir.create(claim, showWarnings = FALSE)) {
      saveRDS(outcome_of(tasks[[i]]), file.path(claim, "draft"), compress = FALSE)
      file.rename(file.path(claim, "draft"), file.path(claim, "outcome"))
    }
  }
}

taken_outcome <- function(file) {
  if (!file.exists(file)) refuse("some work was lost: is the memory or %s full?", tempdir())
  outcome <- readRDS(file)
  for (said in outcome$said) if (inherits(said, "warning")) warning(said) else message(said)
  if (!is.null(outcome$error)) stop(outcome$error)
  outcome$value
}

# The values of a list of functions. Their warnings and the first error come as if they had run in
# order, but what they assign stays in the copies.
side_by_side <- function(tasks) {
  if (copies_allowed() == 1) {
    return(lapply(tasks, \(task) task()))
  }
  folder <- tempfile("copies")
  create_folder(folder)
  running <- integer()
  on.exit({
    tools::pskill(running, tools::SIGKILL)
    unlink(folder, recursive = TRUE)
  })
  for (copy in seq_len(min(copies_allowed(), length(tasks)))) {
    pid <- .Call(C_fork_copy)
    if (pid == 0) work_as_copy(tasks, folder)
    if (pid > 0) running <- c(running, pid)
  }
  while (length(running)) if (.Call(C_await_copy, running[1])) running <- running[-1]
  files <- file.path(folder, seq_along(tasks), "outcome")
  stats::setNames(lapply(files, taken_outcome), names(tasks))
}

# As list(), with each argument evaluated side by side.
list_side_by_side <- function(...) {
  tasks <- lapply(seq_len(...length()), \(i) function() ...elt(i))
  side_by_side(stats::setNames(tasks, ...names()))
}
