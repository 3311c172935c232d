# Shared by the tests and the benchmarks, which start in the repository's root.

ROOT <- getwd()

# Tests write files with micro signs and byte-order marks. The programs keep the caller's locale.
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))

# Puts a build first on the search paths, and loads the other files of this folder.
use_build <- function(build) {
  BUILD <<- normalizePath(build)
  library <- file.path(BUILD, "lib", "smpi-zoo", "R")
  .libPaths(c(library, .libPaths()))
  path <- c(file.path(BUILD, "bin"), Sys.getenv("PATH"), "/usr/sbin", "/sbin")
  Sys.setenv(PATH = paste(path, collapse = ":"), R_LIBS = library, TESTTHAT_EDITION = 3)
  for (file in setdiff(list.files("tests/support", "[.]R$"), "setup.R")) {
    source(file.path("tests/support", file))
  }
}

# test_that() for a test that needs the machine to itself, as one that times real ranks does. Its
# file is read twice, so what stands outside the tests should be cheap.
test_alone <- function(desc, code) eval.parent(substitute(testthat::test_that(desc, code)))

# Public measurements, which are read in place and are no part of the repository.
shared_path <- function(...) {
  path <- file.path(dirname(ROOT), "shared", ...)
  testthat::skip_if_not(file.exists(path), paste("needs", file.path("../shared", ...)))
  path
}

# A path that does not exist yet, in a folder that R removes when it ends.
scratch <- function(name = "campaign") {
  folder <- tempfile("test")
  dir.create(folder)
  file.path(folder, name)
}
