# The C search against trying every partition.

run_kernel <- function(points, penalties, starts = seq_len(nrow(points)), fewest = 1, free = 0) {
  best_partition(
    points$x, points$y, points$weight, starts, penalties, starts + fewest - 1,
    free * points$x[starts]
  )
}

line_cost <- function(points, line) sum(points$weight * (points$y - line[1] - line[2] * points$x)^2)

# Counted from its root, the best line is the free one, or has one or both at 0.
least_cost <- function(points, free) {
  points$x <- points$x - free * points$x[1]
  lines <- lapply(list(1:2, 1, 2), function(used) {
    fit <- stats::lm.wfit(cbind(1, points$x)[, used, drop = FALSE], points$y, points$weight)
    replace(c(0, 0), used, replace(fit$coefficients, is.na(fit$coefficients), 0))
  })
  lines <- c(Filter(function(line) all(line >= 0), lines), list(c(0, 0)))
  min(vapply(lines, line_cost, 1, points = points))
}

brute_force <- function(points, penalties, starts, fewest, free) {
  bounds <- c(starts, nrow(points) + 1)
  cells <- length(starts)
  costs <- outer(seq_len(cells), seq_len(cells), Vectorize(function(first, last) {
    is_long <- bounds[last + 1] - bounds[first] >= fewest
    piece <- points[bounds[first]:(bounds[last + 1] - 1), ]
    if (is_long) least_cost(piece, free * (last == cells)) else Inf
  }))
  min(apply(expand.grid(rep(list(c(FALSE, TRUE)), cells - 1)), 1, function(breaks) {
    firsts <- which(c(TRUE, breaks))
    if (!all(which(penalties < 0) %in% firsts)) {
      return(Inf)
    }
    sum(costs[cbind(firsts, c(firsts[-1] - 1, cells))]) + sum(pmax(penalties[firsts[-1]], 0))
  }))
}

partition_cost <- function(points, found, penalties, starts) {
  pieces <- split(points, findInterval(seq_len(nrow(points)), starts[found[, 1]]))
  costs <- vapply(seq_along(pieces), function(i) line_cost(pieces[[i]], found[i, 2:3]), 1)
  sum(costs) + sum(pmax(penalties[found[-1, 1]], 0))
}

test_that("no partition beats the one found, whatever the weights, penalties and pins", {
  withr::local_seed(1)
  for (case in 1:40) {
    x <- sort(round(10^stats::runif(20, 0, sample(c(1, 3, 9), 1))))
    y <- stats::rlnorm(20, 0, 0.5) * (1 + x * 10^-stats::runif(1, 0, 6)) - (case %% 5 == 0)
    points <- data.frame(x, y, weight = stats::runif(20, 1, 30) / (1 + abs(y))^2)
    starts <- c(1L, sort(sample(4:17, 7)))
    penalties <- replace(stats::runif(8, 0, 2), if (case %% 2) sample(2:8, 1), -1)
    fewest <- sample(3, 1)
    free <- sample(c(0, 0.5), 1)
    found <- run_kernel(points, penalties, starts, fewest, free)
    roots <- free * x[starts[found[, 1]]] * (seq_len(nrow(found)) == nrow(found))
    at_roots <- found[, 2] + found[, 3] * roots
    expect_true(all(found[, 3] >= 0 & at_roots >= -1e-15 * abs(found[, 2])))
    expect_equal(
      partition_cost(points, found, penalties, starts),
      brute_force(points, penalties, starts, fewest, free),
      tolerance = 1e-8
    )
  }
})

test_that("a narrow range of huge sizes keeps its precision", {
  x <- 2^30 - 1000 + 0:999
  found <- run_kernel(data.frame(x, y = 1e-3 + x * 1e-10, weight = 1e8), rep(1, 1000))
  expect_equal(found[1, 2] / 1e-3, 1, tolerance = 1e-3)
  expect_equal(found[1, 3] / 1e-10, 1, tolerance = 1e-5)
  expect_identical(nrow(found), 1L)
})

test_that("two pins are kept even if they leave a piece too short", {
  points <- data.frame(x = 1:9 + 0, y = 1, weight = 1)
  found <- run_kernel(points, c(1, 1, 1, -1, -1, 1, 1, 1, 1), fewest = 3)
  expect_identical(found[, 1], c(1, 4, 5))
})
