test_that("the five numbers are those of the planted curves", {
  numbers <- five_numbers(fit_model(planted_campaign(count = 1000)))
  # 1e7 B take 2550 us, and half of that rate is reached where size / (50 us + size / 4 GB/s) is.
  truth <- c(2.1e-6, 1e7 / 2550e-6, 192300, 0.4e-6, 70000)
  expect_equal(numbers$value / truth, rep(1, 5), tolerance = 0.03)
  expect_identical(numbers["synchronous_from_bytes", "text"], "70 kB")
})

test_that("the residuals show what a model misses, where it misses it", {
  campaign <- planted_campaign(noise = 0.03, outliers = 0.01)
  bins <- binned_residuals(slowed(campaign, 1.1, 1e5, 1e6), fit_model(campaign), "pingpong")
  is_hit <- bins$size_bytes > 1e5 & bins$size_bytes < 1e6
  expect_lt(max(abs(bins$ratio - 1 - 0.1 * is_hit)), 0.035)
})

test_that("a stored validation comes back whole, until the platform changes", {
  path <- tempfile()
  export_platform(fit_model(planted_campaign(count = 300)), path)
  validation <- list(
    verdict = "good", is_summary = FALSE,
    errors = data.frame(operation = "send", error = 0.25, scatter = NA), patterns = NULL,
    replayed = data.frame(operation = "send", time_s = 1e-6 * 1:2000)
  )
  write_validation(validation, path)
  stored <- read_validation(path)
  same <- c("verdict", "is_summary", "errors")
  expect_identical(unclass(stored)[same], validation[same])
  expect_equal(c(nrow(stored$replayed), range(stored$replayed$time_s)), c(1500, 1e-6, 2e-3))
  cat("<!-- edited -->\n", file = file.path(path, "platform.xml"), append = TRUE)
  expect_null(read_validation(path))
  writeLines("{\"verdict\": ", file.path(path, "validation.json"))
  expect_error(read_validation(path), "garbled or cut")
})

test_that("the notebook needs only what the package exports", {
  code <- paste(readLines(page_file("report.Rmd")), collapse = "\n")
  names <- regmatches(code, gregexpr("[A-Za-z_.]+(?=[(])", code, perl = TRUE))[[1]]
  ours <- intersect(names, ls(asNamespace("smpizoo")))
  expect_gt(length(ours), 3)
  expect_identical(setdiff(ours, getNamespaceExports("smpizoo")), character())
})
