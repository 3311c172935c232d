planted_sockets <- function(factors) {
  samples <- expand.grid(
    side = names(factors), size_bytes = c(8, 2^20), start_s = 1:9, stringsAsFactors = FALSE
  )
  one_way_s <- (2e-7 + samples$size_bytes / 1e10) * factors[samples$side]
  samples$duration_s <- 2 * one_way_s * ifelse(samples$start_s == 9, 50, 1)
  list(sockets = summarise_sockets(list(sockets = samples)))
}

test_that("the cost of crossing sockets is recovered in spite of outliers, and said", {
  model <- planted_sockets(c(within = 1, across = 2.5))
  expect_equal(model$sockets$within_s, 2e-7 + c(8, 2^20) / 1e10)
  expect_equal(model$sockets$across_s, 2.5 * model$sockets$within_s)
  expect_match(say_findings(sockets_findings(model)), "2.5 to 2.5 times as long")
})

test_that("nothing is said of equal sides, or of one alone", {
  expect_null(sockets_findings(planted_sockets(c(within = 1, across = 1.02))))
  expect_null(sockets_findings(planted_sockets(c(across = 3))))
})
