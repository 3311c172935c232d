regimes_of <- function(curve, range_bytes = c(1, 1e7)) {
  summarise_regimes(curve, planted_observations(curve, noise = 0.1, range_bytes = range_bytes))
}

test_that("a constant, a power law and a line are told apart and recovered", {
  sizes <- log_grid(1, 1e7, per_decade = 40)
  cats_s <- 1e-6 * (clamp(sizes, 100, 1e5) / 100)^0.7
  time_s <- cats_s + pmax(sizes - 1e5, 0) / 1e9
  slopes <- diff(time_s) / diff(sizes)
  first <- seq_along(slopes)
  regimes <- regimes_of(new_curve(sizes[first], time_s[first] - slopes * sizes[first], slopes))
  expect_equal(regimes$mice$time_s * 1e6, 1, tolerance = 0.01)
  expect_equal(unlist(regimes$mice[c("p10_s", "p90_s")]) * 1e6, c(p10_s = 0.88, p90_s = 1.13),
    tolerance = 0.03
  )
  expect_equal(regimes$cats$exponent, 0.7, tolerance = 0.02)
  expect_equal(regimes$cats$from_bytes, 100, tolerance = 0.3)
  expect_equal(regimes$elephants$bandwidth_bytes_per_s, 1e9, tolerance = 0.02)
  expect_match(format_regimes(regimes)[4], "us + size / 1", fixed = TRUE)
})

test_that("a shaper's burst reads as free bytes, and leaves the bandwidth right", {
  regimes <- regimes_of(planted_curve(c(0, 10, 1), c(12000, -458, 0.025)))
  expect_match(format_regimes(regimes)[4], "size / 25 MB/s, with the first 11.[45] kB free")
})

test_that("a line through the origin has no free bytes", {
  regimes <- regimes_of(planted_curve(c(0, 10, 1), c(12000, 0, 0.025)))
  expect_match(format_regimes(regimes)[4], "  size / 25 MB/s  ")
})

test_that("a regime outside the measured sizes is named as absent", {
  line <- planted_curve(c(0, 2, 1))
  expect_named(regimes_of(line, c(1e6, 1e8)), "elephants")
  small <- regimes_of(line, c(1, 100))
  expect_null(small$elephants)
  expect_match(format_regimes(small)[4], "elephants .* not seen in this range")
})
