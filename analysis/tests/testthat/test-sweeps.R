test_that("placeholders become numbers, and all other text stays", {
  words <- c("{ranks}", "-n{nodes},{20*px}x{py}", "{{ranks}}", "{steps}}", "\u00e9{r}{ranks}", "")
  filled <- filled_command(c("{ranks}", words), rep(1:3, each = 4), 1e5)
  expected <- c("{ranks}", "12", "-n3,80x3", "{ranks}", "100000}", "\u00e9{r}12", "")
  expect_identical(lapply(filled, charToRaw), lapply(expected, charToRaw))
})

test_that("a process grid holds the ranks, and no other has a smaller outline", {
  for (ranks in c(1:64, 97, 216, 1000)) {
    sides <- expand.grid(rep(list(which(ranks %% seq_len(ranks) == 0)), 3))
    sides <- sides[sides[[1]] * sides[[2]] * sides[[3]] == ranks, ]
    expect_equal(c(prod(process_grid(ranks, 3)), prod(process_grid(ranks, 2))), c(ranks, ranks))
    expect_equal(sum(process_grid(ranks, 3)), min(rowSums(sides)))
    expect_equal(sum(process_grid(ranks, 2)) + 1, min(rowSums(sides[sides[[3]] == 1, ])))
  }
})

test_that("the short runs take at most a twentieth of the steps", {
  for (steps in c(760, round(10^seq(3, 12, 0.1)))) expect_lte(sum(step_counts(steps)), steps / 20)
  for (steps in 1:760) expect_lte(sum(step_counts(steps)), steps)
})

fitted_steps <- function(truth, steps, noise = 0) {
  counts <- step_counts(steps)
  span_s <- truth(counts) * exp(stats::rnorm(length(counts), sd = noise))
  fit <- fit_steps(counts, span_s, span_s, steps)
  c(fit, list(error_s = sum(fit$weights * span_s) - truth(steps)))
}

test_that("a slow start counts as set-up, and a trend in either direction is in the range", {
  for (steps in c(1e4, 1e5)) {
    warming <- fitted_steps(\(count) 3 + count + 4 * pmin(count, 8), steps)
    expect_equal(c(warming$error_s, warming$step_s, warming$setup_s), c(0, 1, 35))
  }
  # It takes a fourth count to tell it from a trend.
  expect_null(warming$changing_s)
  for (truth in list(\(count) count + count^2 / 500, \(count) 10 * sqrt(count))) {
    fit <- fitted_steps(truth, 1e4)
    expect_length(fit$changing_s, 2)
    expect_true(fit$error_s <= fit$doubt_s[1] && -fit$error_s <= fit$doubt_s[2])
  }
  expect_false(fitted_steps(\(count) 1 + 0 * count, 1e4)$is_growing)
})

test_that("noise is seldom taken for a trend, and the doubt covers it", {
  withr::local_seed(1)
  for (steps in c(1e3, 1e4)) {
    fits <- replicate(300, fitted_steps(\(count) 5 + count, steps, 0.03), simplify = FALSE)
    expect_gt(mean(vapply(fits, \(fit) abs(fit$error_s) < min(fit$doubt_s), TRUE)), 0.88)
    expect_lt(mean(vapply(fits, \(fit) !is.null(fit$changing_s), TRUE)), 0.1)
  }
})

swept <- function(predicted_s, computing_s = predicted_s, ranks = c(8, 16, 32)) {
  data.frame(
    nodes = ranks / 8, ranks_per_node = 8, ranks, latency_s = 1e-6, bytes_per_s = 1e9, predicted_s,
    low_s = predicted_s, high_s = predicted_s, computing_s, mpi_share = 0
  )
}

test_that("scaling is weak where the arguments grow, unless the computing shows that they do not", {
  steady <- swept(c(10, 12.5, 20), 10)
  expect_identical(problem_growth(steady, c("a", "{ranks}")), "ranks")
  expect_identical(problem_growth(steady, c("a", "{20*px}")), "ranks")
  expect_null(problem_growth(steady, c("a", "{px}")))
  expect_null(problem_growth(swept(c(8, 4, 2)), c("a", "{ranks}")))
  expect_null(problem_growth(steady, c("a", "{ranks}"), "strong"))
  weak <- with_scaling(steady, "ranks")
  expect_equal(weak$efficiency, c(1, 0.8, 0.5))
  expect_equal(weak$speedup, c(1, 1.6, 2))
  expect_identical(largest_efficient(weak)$ranks, 16)
  said <- paste(format_scaling(with_scaling(steady), NULL, TRUE), collapse = " ")
  expect_match(gsub(" +", " ", said), "--scaling weak, whose answer is 16 ranks on 2 nodes")
})

test_that("each network has its own base, which is no point that failed", {
  rows <- with_scaling(rbind(swept(c(NA, 6, 4)), replace(swept(c(8, 4, 2)), "bytes_per_s", 2e9)))
  expect_equal(rows$efficiency, c(NA, 1, 0.75, 1, 1, 1))
  expect_match(format_sweep(rows)[2], "failed")
})

test_that("timed computing shares its node with nothing", {
  worker <- function(node, is_timed) list(node = node, is_timed = is_timed)
  expect_identical(free_node(c("a", "b"), list(worker("a", TRUE)), TRUE), "b")
  expect_null(free_node("a", list(worker("a", TRUE)), TRUE))
  expect_null(free_node(c("a", "b"), list(worker("a", TRUE)), FALSE))
  expect_null(free_node(c("a", "b"), list(worker("a", FALSE)), TRUE))
  expect_identical(free_node("a", list(worker("a", FALSE)), FALSE), "a")
})

test_that("progress projects the time and the memory of the points that are left", {
  job <- list(subject = list(command = "a"), jobs = 1, flags = character())
  tasks <- lapply(1:4, \(point) list(name = paste0("point-", point), ranks = 2^point))
  results <- list(
    "point-1" = list(elapsed_s = 20, peak_bytes = 1e9),
    "point-2" = list(elapsed_s = 40, peak_bytes = 2e9)
  )
  expect_identical(
    format_progress(sweep_progress(job, tasks, results)),
    "2 of 4 points done; the rest needs about 4 min and 8 GB of memory"
  )
})
