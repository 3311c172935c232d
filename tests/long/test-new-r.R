test_that("R 4.5 with ggplot2 4 passes the package's tests, and fits, validates and reports", {
  packages <- c("data.table", "jsonlite", "optparse", "xml2", "rmarkdown", "testthat", "withr")
  prefix <- conda_prefix("r45", c("r-base=4.5", "r-ggplot2>=4", paste0("r-", packages)))
  # Only R and the compilers that it asks for come from there.
  dir.create(programs <- scratch("bin"))
  file.symlink(Sys.glob(file.path(prefix, "bin", c("R", "Rscript", "*-conda-*"))), programs)
  build <- scratch("build")
  command <- copy_build(build)
  library <- file.path(build, "lib", "smpi-zoo", "R")
  env <- c(
    PATH = paste(programs, dirname(command), Sys.getenv("PATH"), sep = ":"), R_HOME = "",
    R_LIBS = library, R_LIBS_SITE = "none", R_LIBS_USER = "none", MAKEFLAGS = ""
  )
  in_new_r <- function(...) succeed(run_program(c("env", ...), env, timeout_s = 900, wd = build))
  file.copy(file.path(ROOT, "analysis"), build, recursive = TRUE)
  in_new_r("R", "CMD", "INSTALL", "--preclean", "-l", library, "analysis")
  expect_match(in_new_r(command, "doctor")$stdout, "R version 4[.]5")
  campaign <- released("campaign")
  for (step in c("fit", "validate", "report")) {
    expect_no_match(in_new_r(command, step, campaign)$stderr, "Warning|deprecated")
  }
  expect_no_match(in_new_r(command, "spy", "--report", released("spy-log"))$stderr, "deprecated")
  in_new_r("Rscript", "-e", paste(
    "testthat::test_dir('analysis/tests/testthat', package = 'smpizoo',",
    "load_package = 'installed', reporter = 'check')"
  ))
})
