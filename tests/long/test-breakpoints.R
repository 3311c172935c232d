test_that("of 100 restless campaigns at most 5 get a false breakpoint, and jumps of 20% are found", {
  counts <- unit_helpers()$restless_breakpoints(201:300)
  expect_lte(counts[["false"]], 5)
  expect_gte(counts[["found"]], 95)
})
