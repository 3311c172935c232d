# What S4U programs and SimGrid's tracing make of an export.

S4U_SIZES <- c(1, 8, 1024, 8192, 19521, 19522, 65536, 524288)

# `said` is what examples/transfer.cpp printed on the S4U platform of `folder`.
expect_one_way_times <- function(said, folder) {
  sizes <- as.numeric(regmatches(said, gregexpr("[0-9]+(?= B:)", said, perl = TRUE))[[1]])
  times_s <- 1e-6 * as.numeric(regmatches(said, gregexpr("[0-9.]+(?= us)", said, perl = TRUE))[[1]])
  testthat::expect_identical(sizes, S4U_SIZES)
  wanted_s <- stats::predict(smpizoo::read_model(folder), sizes)
  testthat::expect_lt(max(abs(times_s / wanted_s - 1)), 0.03)
}

# The links that carried something, in a Paje trace.
loaded_links <- function(trace) {
  dump <- succeed(run_program(c("pj_dump", "-z", trace)))$stdout
  find_all(dump, "(?m)^Variable, \\K[^,]+(?=, bandwidth_used, .*, [1-9][0-9.]*$)")
}
