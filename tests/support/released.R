# What the release of format version 1 wrote: see tests/released/README.md.

# A fresh copy of "campaign", "noisy", "spy-log" or "job", which a test may change.
released <- function(name) {
  copy <- scratch(name)
  utils::untar(released_file(paste0(name, ".tar.xz")), exdir = dirname(copy))
  copy
}

released_file <- function(name) file.path(ROOT, "tests", "released", name)
