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
