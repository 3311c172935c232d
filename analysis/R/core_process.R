# Child processes.

# The exit `status` of a helper program, and the lines of its `stdout` and `stderr`.
run_child <- function(words, timeout_s = Inf) {
  run <- processx::run(words[1], words[-1], error_on_status = FALSE, timeout = timeout_s)
  lines <- function(text) strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  list(status = run$status, stdout = lines(run$stdout), stderr = lines(run$stderr))
}

# R cannot catch SIGTERM, so a shell waits for the pipe from R to close. Then it ends the script's
# process group; and if R said nothing first, it has died, and cannot remove the folder itself.
TETHER <- "(
  trap '' TERM
  read -r _ || { kill -TERM 0; sleep 0.1; rm -rf -- \"$1\"; }
  kill -KILL 0
) <&3 >/dev/null 2>&1 &
exec 3<&-"

# As `timeout` gives it.
TIMED_OUT_STATUS <- 124L

# Starts a shell script, none of whose processes outlives cut_tether() or R itself. It gets its
# `work` folder as $1, and our standard streams if it `is_users`.
start_tethered <- function(script, work, is_users = FALSE) {
  tether <- processx::conn_create_pipepair(nonblocking = c(FALSE, FALSE))
  stream <- if (is_users) ""
  list(tether = tether, process = processx::process$new(
    "sh", c("-c", paste(c(TETHER, script), collapse = "\n"), "sh", work),
    stdin = stream, stdout = stream, stderr = stream, connections = tether[1],
    poll_connection = FALSE
  ))
}

cut_tether <- function(child) {
  processx::conn_write(child$tether[[2]], "\n")
  lapply(child$tether, close)
}

# Waits for such a script, and returns its exit status.
run_tethered <- function(script, work, timeout_s = Inf, is_users = FALSE) {
  child <- start_tethered(script, work, is_users)
  on.exit(cut_tether(child))
  child$process$wait(if (is.finite(timeout_s)) 1000 * timeout_s else -1)
  status <- child$process$get_exit_status() %||% TIMED_OUT_STATUS
  if (status < 0) 128L - status else status
}
