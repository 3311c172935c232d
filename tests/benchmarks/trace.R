# The time and the memory that it takes to predict from a long trace: a stencil's, over TCP.
EVENTS_PER_STEP <- 8.2

campaign <- scratch()
measure <- c("smpi-zoo", "measure", "--only", "zoo,jumbo", "--budget", 10, "-o", campaign)
succeed(on_testbed(character(), measure))
succeed(smpi_zoo("fit", campaign))
stencil <- compile("../../examples/stencil.c", flags = "-lm")

trace_of <- function(events) {
  words <- c(launcher("mpich", 2), stencil, 12, sprintf("%.0f", events / EVENTS_PER_STEP))
  trace <- succeed(spy(words, "--trace"))
  stopifnot(abs(sum(spy_table(trace, "ranks")$events) / events - 1) < 0.01)
  trace$log
}

# The memory is that of the largest process.
cost_of <- function(...) {
  figures <- scratch("time")
  timed <- c("/usr/bin/time", "-f", "%e %M", "-o", figures)
  succeed(run_program(c(timed, "smpi-zoo", ..., "--ranks-per-node", 1), timeout_s = 900))
  stats::setNames(scan(figures, quiet = TRUE) * c(1, 1024e-6), c("time_s", "megabytes"))
}

log <- trace_of(1e6)
million <- cost_of("simulate", campaign, "--trace", log)
figure("a million events: time to predict", million[["time_s"]], "s", at_most = 10)
figure("a million events: memory", million[["megabytes"]], "MB", at_most = 500)

log <- trace_of(1e7)
longer <- cost_of("simulate", campaign, "--trace", log)
figure("ten million events: time against a million", longer[[1]] / million[[1]], "x", at_most = 12)
figure("ten million events: memory", longer[["megabytes"]], "MB")
report <- cost_of("spy", "--report", log, "--campaign", campaign)
figure("their report, with two predictions: time", report[["time_s"]], "s", at_most = 60)
figure("their report: memory", report[["megabytes"]], "MB", at_most = 1000)
page_bytes <- file.size(file.path(log, "report.html"))
figure("their report: the page", page_bytes / 1e6, "MB", at_most = 10)
