test_that("the load keeps its totals, however the ranks' points fall", {
  withr::local_seed(1)
  for (trial in 1:20) {
    load <- bind_rows(lapply(0:2, function(rank) {
      edges_s <- round(sort(stats::runif(sample(2:300, 1), 0, 5)), 9)
      count <- length(edges_s) - 1
      data.frame(
        rank, from_s = edges_s[1:count], to_s = edges_s[-1], messages = stats::rpois(count, 5),
        bytes = stats::rexp(count), collective_bytes = 0, mpi_s = diff(edges_s) / 2
      )
    }))
    steps <- spy_load(load)
    expect_equal(sum(steps$bytes_per_s) * 2 * steps$time_s[1], sum(load$bytes))
    expect_true(all(steps$mpi_share <= 0.5 + 1e-9))
  }
})

test_that("sizes fall into the campaign's regimes, and those outside its range are named", {
  sizes <- data.frame(
    smallest_bytes = c(0, 5000, 2e6), largest_bytes = c(0, 5000, 2e6), messages = c(7, 3, 2),
    bytes = c(0, 15000, 4e6), duration_s = c(1, 1, 2)
  )
  expect_identical(spy_regimes(sizes)$messages, c(7, 3, 2))
  model <- list(regimes = list(mice = list(from_bytes = 1), elephants = list(from_bytes = 8000)))
  expect_identical(spy_regimes(sizes, model)$messages, c(10, 2))
  expect_null(unmeasured_sizes(sizes, c(1, 2e6)))
  expect_match(
    say_findings(unmeasured_sizes(sizes, c(1, 1e6))), "up to 2 MB .* up to 2 messages, 50.0%"
  )
  expect_match(
    say_findings(unmeasured_sizes(sizes, c(64, 2e6))), "down to 0 B .* up to 7 messages"
  )
})
