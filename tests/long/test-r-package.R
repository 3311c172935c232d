test_that("the R package builds and installs by itself, and passes R CMD check", {
  dir.create(folder <- scratch("check"))
  # Neither this build's library nor its programs may help.
  r_cmd <- function(...) {
    alone <- c(R_LIBS = "", PATH = "/usr/local/bin:/usr/bin:/bin", MAKEFLAGS = "")
    run_program(c("R", "CMD", ...), alone, timeout_s = 1800, wd = folder)
  }
  succeed(r_cmd("build", file.path(ROOT, "analysis")))
  check <- r_cmd("check", "--no-manual", list.files(folder, "[.]tar[.]gz$"))
  expect_match(check$stdout, "Status: OK", fixed = TRUE)
})
