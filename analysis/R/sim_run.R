# Runs `command` under smpirun in the folder `work`, with a rank on each of `hosts`. Returns the
# status, and leaves the output in work/log. smpirun cannot take a path with a space, so everything
# needs a plain name in that folder.
run_smpirun <- function(work, platform, hosts, command, timeout_s) {
  write_text(platform_lines(platform), file.path(work, "platform.xml"))
  write_text(hosts, file.path(work, "hostfile"))
  library <- attr(platform, "library") # see read_judged_platform()
  if (!is.null(library)) file.symlink(library, file.path(work, "platform.so"))
  environment <- c("TMPDIR=.", sprintf("SMPI_ZOO_SEED=%s", attr(platform, "seed")))
  previous <- setwd(work)
  on.exit(setwd(previous))
  suppressWarnings(system2("smpirun", c(
    "-np", length(hosts), "-hostfile hostfile",
    "-platform", if (is.null(library)) "platform.xml" else "./platform.so",
    "--cfg=path:/", # see read_platform()
    "--cfg=smpi/simulate-computation:no", command
  ), stdout = "log", stderr = "log", env = environment, timeout = timeout_s))
}
