# Programs that count their own processor time.

delayedAssign("WORKERS", compile("workers.c", "smpicc", c("-fopenmp", "-pthread")))

worked_s <- function(..., cores = 1, hosts = "left", platform = BUSY, flags = character()) {
  platform$topology$hosts$cores <- 64
  platform$mechanisms$threads <- list(threads.cores = cores)
  platform$threads <- 16
  command <- c(WORKERS, vapply(list(...), format, "", scientific = FALSE))
  run <- smpizoo:::run_simgrid(platform, hosts, command, dirname(scratch()), flags, 120)
  as.numeric(run$output)
}
