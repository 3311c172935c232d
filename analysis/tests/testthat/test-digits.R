test_that("an estimate shows only the digits that mean something", {
  shown <- function(value, error) format_estimate(list(value = value, error = error))
  expect_identical(shown(69.9e-9, 1.8e-15), "69.9 ns")
  expect_identical(shown(61.5e-9, 20.3e-9), "62 ns +/- 20 ns")
  expect_identical(shown(8.853e-6, 0.1234e-6), "8.85 us +/- 120 ns")
})

test_that("a clock's offset ends where its bound begins", {
  expect_identical(format_offset(-5e-8, 9.2e-6), "within 9.25 us of")
  expect_identical(format_offset(12.345678912, 9.2e-6), "+12.345679 s +/- 9.2 us from")
})

test_that("a percentage has three digits at most", {
  expect_identical(format_percent(c(0.0374, 1.876, 25, NA)), c("3.7%", "188%", ">999%", "-"))
  expect_length(format_percent(numeric()), 0)
})
