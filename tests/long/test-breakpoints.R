test_that("of 100 restless campaigns at most 5 get a false break, and 90 show a jump of 20%", {
  counts <- unit_helpers()$restless_breakpoints(201:300)
  expect_lte(counts[["false"]], 5)
  expect_gte(counts[["found"]], 90)
})
