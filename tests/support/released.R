# What the releases wrote: see tests/released/README.md.

RELEASED_FORMATS <- 1:2

released_file <- function(name, format = 1) {
  file.path(ROOT, "tests", "released", if (format > 1) paste0("format-", format) else ".", name)
}

# A fresh copy of an archive's folder, such as "campaign", which a test may change.
released <- function(name, format = 1) {
  copy <- scratch(name)
  utils::untar(released_file(paste0(name, ".tar.xz"), format), exdir = dirname(copy))
  copy
}

released_times <- function(format) utils::read.csv(released_file("simulated.csv", format))

expect_times <- function(found_s, wanted_s, tolerance) {
  testthat::expect_length(found_s, length(wanted_s))
  testthat::expect_lt(max(abs(found_s / wanted_s - 1)), tolerance)
}

# As users run it: by plain smpirun, with no part of smpi-zoo.
library_pingpong <- function(folder, seed) {
  result <- succeed(run_program(c(
    "smpirun", "-np", 2, "-platform", file.path(folder, "platform-noisy.so"),
    "-hostfile", file.path(folder, "hostfile"), "--cfg=smpi/simulate-computation:no",
    "--cfg=smpi/wtime:0", compile("pingpong.c", "smpicc"),
    sprintf("%.0f", released_times(1)$size_bytes)
  ), c(SMPI_ZOO_SEED = seed)))
  scan(text = result$stdout, quiet = TRUE)
}

# The stored library serves one SimGrid on one kind of processor; its source serves all.
noisy_campaign <- function(format) {
  folder <- released("campaign", format)
  if (format == 1) {
    file.copy(list.files(released("noisy"), "^platform-noisy", full.names = TRUE), folder)
  }
  version <- run_program(c("smpirun", "-version"))$stdout
  if (R.version$arch != "x86_64" || !grepl("3.32", version, fixed = TRUE)) {
    build <- "c++ -std=c++17 -shared -fPIC platform-noisy.cpp -o platform-noisy.so -lsimgrid -ldl"
    succeed(run_program(c("sh", "-c", build), wd = folder))
  }
  folder
}
