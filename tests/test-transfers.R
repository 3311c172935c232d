# Windows, progress, packing and buffers: planted, measured inside SimGrid, fitted and put on trial.

PLANTED <- with_transfers(BUSY)
delayedAssign("CAMPAIGN", planted_transfers_campaign(PLANTED))
delayedAssign("MODEL", {
  model <- planted_model(BUSY)
  c(model, smpizoo:::fit_transfers(CAMPAIGN, model))
})

expect_near <- function(found, planted, tolerance = 0.05) {
  expect_length(found, length(planted))
  expect_lt(max(abs(found / planted - 1)), tolerance)
}

run_s <- function(platform, what, ...) {
  words <- c(what, sprintf("%.0f", c(...)))
  as.numeric(simulated_lines(platform, c("left", "right"), "transfers.c", words))
}

test_that("planted windows are recovered within 5%", {
  sizes <- c(8, 1e3, 3e4, 5e5)
  for (name in names(TRANSFERS$window)) {
    planted <- TRANSFERS$window[[name]]
    found <- MODEL$window$between[[sub(".*[.]", "", name)]]
    if (is.data.frame(planted)) {
      expect_near(curve_us(found, sizes), curve_us(planted, sizes))
    } else {
      expect_near(found, planted)
    }
  }
})

test_that("planted progress, packing and buffers are recovered within 5%", {
  nonblocking <- MODEL$nonblocking$between
  expect_near(nonblocking$progress_share, 0.8)
  expect_near(range(nonblocking$allreduce$factor), c(1.6, 1.6))
  expect_near(range(nonblocking$other$factor), c(1.3, 1.3))
  expect_near(MODEL$neighbourhood$between$setup_s, 40e-6)
  shapes <- MODEL$packing$between$shapes
  expect_near(shapes$delay_s, planted_delay_s(shapes))
  expect_near(shapes$work_s, 1.5 * planted_delay_s(shapes))
  copies <- MODEL$buffered$between$copies
  expect_near(copies$time_s, 0.25e-9 * copies$size_bytes)
  expect_near(unlist(MODEL$eager_buffer$between), c(300, 6e5))
})

test_that("what a library does not do is found absent", {
  other <- TRANSFERS[c("window", "eager_buffer")]
  other$window[c("between.window.needs_target", "between.window.confirms")] <- 0
  other$eager_buffer <- list(between.eager_buffer.messages = 1e9)
  campaign <- planted_transfers_campaign(with_transfers(BUSY, other))
  found <- smpizoo:::fit_transfers(campaign, planted_model(BUSY))
  expect_identical(with(found$window$between, c(needs_target, confirms)), c(0, 0))
  expect_identical(found$nonblocking$between$progress_share, 0)
  expect_near(range(found$nonblocking$between$other$factor), c(1, 1), 0.01)
  expect_lt(found$neighbourhood$between$setup_s, 1e-8)
  expect_identical(found$eager_buffer$between, list(bytes = smpizoo:::LARGEST_THRESHOLD))
})

test_that("the trial passes the fitted model, and fails each parameter that is wrong", {
  trial <- smpizoo:::transfers_trial(CAMPAIGN, MODEL)
  fitted <- lapply(smpizoo:::transfers_mechanisms(), \(tables_of) tables_of(MODEL))
  missed <- function(transfers) {
    simulated_s <- trial$replay(with_transfers(BUSY, transfers), c("left", "right"))
    table <- trial$grade(smpizoo:::unaccounted(trial$rows, simulated_s))
    split(table$test, table$verdict)
  }
  expect_named(missed(fitted), "good")
  # Those of one row do not meet in a test, so that one simulation tries them all.
  rows <- list(
    c(put = "put", fence_s = "fence", allreduce = "iallreduce", shapes = "round_trip"),
    c(get = "get", issue = "train", other = "ialltoall", copy = "bsend", messages = "flood"),
    c(accumulate = "accumulate", serve = "train_duplex", pscw_s = "pscw", bytes = "flood"),
    c(atomic_s = "atomic", lock_s = "lock", progress_share = "iallreduce_away"),
    c(needs_target = "put_away", setup_s = "neighbours")
  )
  for (tests in rows) {
    wrong <- lapply(fitted, function(tables) {
      is_spoiled <- sub(".*[.]", "", names(tables)) %in% names(tests)
      replace(tables, is_spoiled, lapply(tables[is_spoiled], spoiled_parameter))
    })
    expect_identical(setdiff(tests, missed(wrong)$bad), character())
  }
})

test_that("a strided message pays for its shape, also between the measured ones", {
  plain_s <- run_s(PLANTED, "strided", 50000, 1)
  expect_near(plain_s, 440e-6, 0.01)
  narrow_s <- 4e5 * (20e-9 / 8 + 0.2e-9)
  strided_s <- vapply(c(2, 4, 16, 64), \(stride) run_s(PLANTED, "strided", 50000, stride), 1)
  expect_near(strided_s - plain_s, narrow_s * c(1, 4 / 3, 2, 2), 0.02)
})

test_that("a long flood ends, though each side wakes the other again and again", {
  expect_gt(run_s(PLANTED, "flood", 6000, 3000), 50e-3 + 2900 * 6e-6)
})

test_that("a buffered send copies, and detaching its buffer waits for the receiver", {
  times_s <- run_s(PLANTED, "bsend", 4e6)
  expect_near(c(times_s[1], sum(times_s)), c(1e-3, 50e-3 + 4e-3), 0.02)
})

test_that("eager sends block at the buffer's bytes or at its number of messages", {
  flood_s <- function(bytes, messages) run_s(PLANTED, "flood", bytes, messages)
  expect_lt(max(flood_s(8, 300), flood_s(6000, 100)), 5e-3)
  expect_near(c(flood_s(8, 301), flood_s(6000, 101)), c(50e-3, 50e-3), 0.01)
})

test_that("a campaign without the experiment gets derived costs, and a prediction says so", {
  program <- compile("transfers.c", "smpicc")
  campaign <- released("campaign", 2)
  said <- function(...) {
    succeed(smpi_zoo("simulate", campaign, "--ranks-per-node", 1, "--", program, ...))
  }
  strided <- said("strided", 65536, 16)
  plain <- said("strided", 65536, 1)
  expect_match(strided$stderr, "Assumed instead: packing")
  expect_false(grepl("Assumed instead: packing", plain$stderr))
  seconds <- function(result) as.numeric(sub("\n.*", "", result$stdout))
  expect_gt(seconds(strided) - seconds(plain), 65536 * 2e-9)
})
