timed <- function(simulated_s, scatter = 0.01, is_bounded = FALSE) {
  measured <- time_interval(1, scatter, 30)
  unaccounted(data.frame(measured, target_s = 1, limits = "other", is_bounded), simulated_s)
}

grades <- function(rows) grade_times(rows)$verdict

test_that("a miss beyond a factor of two is bad, either way", {
  expect_identical(
    grades(timed(c(1.1, 0.9, 1.6, 0.6, 2.2, 0.45, 1000, 0.17))),
    rep(c("good", "usable", "bad", "bad"), each = 2)
  )
})

test_that("no scatter and no account makes a row better than its error", {
  set.seed(1)
  rows <- timed(exp(stats::rnorm(2000)), scatter = stats::runif(2000, 0, 0.6))
  rows <- account_for(rows, "queues", exp(stats::rnorm(2000)), 1)
  graded <- grade_times(rows)
  is_close <- abs(log(rows$simulated_s)) <= log(1.25) & rows$scatter <= 0.25
  expect_identical(graded$verdict == "good", is_close)
  expect_setequal(graded$verdict, c("good", "unproven", "usable", "bad"))
  expect_identical(grades(timed(c(1, 0.4, 0.05), scatter = 0.5)), c("unproven", "unproven", "bad"))
})

test_that("a mechanism excuses a miss as far as it moves the row, and only that way", {
  rows <- account_for(timed(c(0.2, 0.05, 5)), "bursts", without_s = 0.2, with_s = 1)
  expect_identical(grades(rows), c("usable", "bad", "bad"))
  expect_identical(rows$cause[c(1, 3)], c("bursts", ""))
  twice <- account_for(rows, "queues", without_s = 0.2, with_s = 1)
  expect_identical(twice$explained_s, rows$explained_s)
})

test_that("the runtime excuses what our own plain platform misses too, and the cause is named", {
  times <- function(...) function(name) c(...)
  replayers <- list(
    full = times(1, 1, 1), plain = times(0.3, 0.3, 1),
    without = list(curves = times(0.3, 0.3, 1), bursts = times(0.4, 1, 1), queues = times(1, 1, 1))
  )
  rows <- account_for_runtime(timed(c(0.3, 0.3, 0.3)), replayers, "patterns")
  expect_identical(grades(rows), c("usable", "usable", "bad"))
  expect_identical(rows$cause, c("bursts", "curves", ""))
})

test_that("ranks that lacked cores can show a platform to be too slow, but not too fast", {
  expect_identical(grades(timed(c(3, 0.3), is_bounded = TRUE)), c("bad", "unproven"))
})

# The graded zoo of a platform whose times are the planted ones, times `factor` of each row.
graded_zoo <- local({
  campaign <- planted_campaign(noise = 0.1)
  model <- list(
    curves = planted_curves(), thresholds = PLANTED_THRESHOLDS, hosts = c("a", "b"),
    range_bytes = c(1, 1e7)
  )
  trial <- zoo_trial(campaign, model)
  function(factor) trial$grade(unaccounted(trial$rows, trial$rows$model_s * factor(trial$rows)))
})

test_that("a narrow range that is far off is bad, though its decade's mean is not", {
  errors <- graded_zoo(function(rows) {
    ifelse(rows$operation == "isend" & rows$size_bytes >= 1000 & rows$size_bytes < 1600, 4, 1)
  })
  bad <- errors[errors$verdict == "bad", ]
  expect_lt(bad$error, 0.5)
  expect_match(
    say_findings(table_objections(list(zoo = errors)))[1],
    "^isend from 1 kB to 10 kB, near 1.. kB, is off by a factor of [34].* [(]too slow[)]$"
  )
})

test_that("the scope says what is proven, what is off and by how much, and what is not measured", {
  errors <- graded_zoo(function(rows) {
    ifelse(rows$operation == "pingpong" & rows$size_bytes >= 1e5, 0.5, 1)
  })
  model <- list(hosts = c("a", "b"), range_bytes = c(1, 1e7))
  said <- scope_sentences(list(scope = verdict_scope(list(zoo = errors), model), model = model))
  expect_identical(said[1:2], c(
    "Proven within 25%: ping-pongs of 1 B to 100 kB, sends and receives.",
    "Off, at worst: ping-pongs of 100 kB to 10 MB (2x too fast)."
  ))
  expect_match(said[3], "^Not measured: more than 2 nodes, messages above 10 MB, .*collectives")
})

test_that("pairs that moved less than a lone flow were paced by the cores, unlike a trunk's", {
  rows <- data.frame(
    test = c("duplex", "pairs", "pairs", "switch"), traffic = c("duplex", rep("elephants", 3)),
    flows = c(1, 2, 2, 2), size_bytes = 1e6, measured_s = c(1, 2, 4, 4)
  )
  expect_identical(is_paced_by_cores(rows, 1e6), c(FALSE, FALSE, TRUE, FALSE))
})
