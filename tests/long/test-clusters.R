test_that("fits of six real clusters match a reference, and let small sends return", {
  fits <- do.call(rbind, lapply(rownames(REFERENCE_ERRORS), judged_fit))
  for (error in names(REFERENCE_ERRORS)) {
    is_worse <- fits[[error]] > REFERENCE_ERRORS[[error]] + WIRE_FIRST_COST[[error]] + 0.5
    expect_identical(rownames(REFERENCE_ERRORS)[is_worse], character(), label = error)
    expect_lt(mean(fits[[error]]), mean(REFERENCE_ERRORS[[error]]))
  }
  expect_lte(max(fits$rows), 32)

  # A deadlock ends with status 0, so only the output tells.
  program <- compile("send_first.c", "smpicc")
  for (campaign in fits$campaign) expect_match(simulate_on(campaign, program)$stdout, "exchanged")
  blocking <- c("smpi/async-small-thresh" = "0", "smpi/send-is-detached-thresh" = "256")
  expect_no_match(simulate_on(planted_platform(blocking), program)$stdout, "exchanged")
})

test_that("on graphene no crowd of 16 nodes beats a link, whose rate is the best measured one", {
  found <- crowded_link("graphene", c(100, 1400, 9000, 33000, 65000, 1e6))
  expect_lte(found$most, 1.05)
  expect_gt(found$most, 0.9)
  expect_equal(found$best, 1, tolerance = 0.15)
})
