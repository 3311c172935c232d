test_that("each threshold is the first size of its mode", {
  expect_identical(
    mode_at(PLANTED_THRESHOLDS, c(0, 7999, 8000, 69999, 70000)),
    c("eager", "eager", "detached", "detached", "synchronous")
  )
})

test_that("overheads are kept if they fit, and otherwise the longer one gives way first", {
  shared <- share_room(c(2, 2, 9, 7), c(3, 9, 2, 8), 10)
  expect_identical(shared, list(send_s = c(2, 2, 8, 5), recv_s = c(3, 8, 2, 5)))
})

test_that("no other way to share the room has a smaller relative error", {
  withr::local_seed(1)
  for (case in 1:50) {
    wanted <- stats::runif(2, 0.05, 1.5)
    misfit <- function(send_s, recv_s) abs(log(send_s / wanted[1])) + abs(log(recv_s / wanted[2]))
    send_s <- 1:999 / 1000
    others <- misfit(send_s, pmin(wanted[2], 1 - send_s))
    expect_lte(do.call(misfit, share_room(wanted[1], wanted[2], 1)), min(others) + 1e-12)
  }
})

test_that("thresholds that were not measured are inferred from the curves", {
  inferred <- fit_model(planted_campaign(noise = 0.03, thresholds = NULL))$thresholds
  expect_identical(inferred$source, "inferred")
  expect_equal(inferred$detached_from_bytes, 8000, tolerance = 0.05)
  expect_equal(inferred$synchronous_from_bytes, 70000, tolerance = 0.05)
})

test_that("small sends never block on a guess, however synchronous they look", {
  curves <- planted_curves()
  curves$send <- curves$recv <- curves$pingpong
  expect_identical(infer_thresholds(curves, c(1, 1e7))$synchronous_from_bytes, 1025)
})

test_that("a mode that the library lacks starts where the next one does", {
  settled <- function(detached, synchronous, searched = "10000000") {
    unlist(settle_thresholds(list(
      "Detached-From-Bytes" = detached, "Synchronous-From-Bytes" = synchronous,
      "Thresholds-Searched-To-Bytes" = searched
    ), planted_curves(), c(1, 1e7))[1:2], use.names = FALSE)
  }
  expect_identical(settled("none", "300"), c(300, 300))
  expect_identical(settled("0", "none"), c(0, Inf))
  expect_identical(settled("none", "none"), c(Inf, Inf))
  # The search stopped short of the range, so the curves decide beyond it.
  expect_identical(settled("8000", "none", searched = "20000"), c(8000, 70000))
})
