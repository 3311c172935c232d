differences_of <- function(launches) compare_campaigns(launches)$baselines[[1]]$differences

saved <- function(launches) {
  paths <- file.path(tempfile(), seq_along(launches))
  Map(save_campaign, launches, paths)
  paths
}

test_that("a 10% slowdown in one range is found where it was planted, and nowhere else", {
  baseline <- lapply(1:3, planted_launch)
  for (ends in list(c(1, 20), c(100, 1000), c(2e4, 5e4), c(1e6, 1e7))) {
    judged <- list(slowed(planted_launch(4), 1.1, ends[1], ends[2]))
    for (count in c(1, 3)) {
      found <- differences_of(c(baseline[seq_len(count)], judged))
      expect_identical(found$operation[1:3], OPERATIONS[1:3])
      expect_true(all(found$from_bytes >= ends[1] & found$to_bytes <= ends[2]))
      expect_equal(found$change / 0.1, rep(1, nrow(found)), tolerance = 0.2)
    }
  }
})

test_that("a change among small messages shows although the machine's speed moves by more", {
  launches <- Map(on_moody_machine, lapply(1:4, planted_launch), c(1, 1.2, 0.9, 1.1), 1:4)
  launches[[4]] <- slowed(launches[[4]], 1.1, 10, 100)
  found <- differences_of(launches)
  pingpong <- found[found$operation == "pingpong", ]
  expect_identical(c(pingpong$from_bytes, pingpong$to_bytes), c(10, 100))
  expect_identical(pingpong$against, "neighbours")
  expect_equal(pingpong$change / 0.1, 1, tolerance = 0.25)
})

test_that("launches of one network rarely differ, whatever their noise and their machine's speed", {
  set.seed(1)
  differs <- vapply(1:20, function(trial) {
    seeds <- 10 * trial + 1:4
    launches <- lapply(seeds, planted_launch, count = 400, noise = stats::runif(1, 0.02, 0.4))
    if (trial %% 2) launches <- Map(on_moody_machine, launches, stats::runif(4, 1, 1.4), seeds)
    compare_campaigns(launches)$differs
  }, TRUE)
  expect_lte(sum(differs), 1)
})

test_that("the baseline's spread counts as noise, and the tolerance is kept", {
  with_factors <- function(factors) Map(planted_launch, seq_along(factors), factor = factors)
  expect_true(compare_campaigns(with_factors(c(1, 1, 1, 1.08)))$differs)
  expect_false(compare_campaigns(with_factors(c(0.97, 1, 1.03, 1.08)))$differs)
  expect_false(compare_campaigns(with_factors(c(1, 1, 1, 1.08)), tolerance = 0.12)$differs)
})

test_that("one bad launch in the baseline is named, and hides nothing", {
  launches <- Map(planted_launch, 1:4, factor = c(1, 1.6, 1, 1.1))
  comparison <- compare_campaigns(stats::setNames(launches, c("a", "b", "c", "d")))
  expect_true(comparison$differs)
  expect_match(comparison$baselines[[1]]$notes, "Slow run.*Left out: b ")
  expect_false(compare_campaigns(c(launches[1:3], list(planted_launch(5))))$differs)
})

test_that("other libraries and slow hosts among the earlier campaigns are differences", {
  libraries <- Map(planted_launch, 1:3, factor = c(1.3, 1, 1), "MPI-Library" = c("A", "B", "C"))
  comparison <- compare_campaigns(libraries)
  expect_identical(vapply(comparison$baselines, function(one) nrow(one$differences), 1L), c(4L, 0L))
  expect_match(comparison$baselines[[1]]$notes, "Setting: C; the baseline has A")
  expect_no_error(ggplot2::ggplot_build(plot(comparison)))
  pairs <- Map(planted_launch, 1:3, c("a, b", "c, d", "e, f"), c(1.3, 1, 1))
  expect_match(format(compare_campaigns(pairs)), "Slow pair: a and b", all = FALSE)
  expect_true(compare_campaigns(pairs)$differs)
})

test_that("the judged launch does not count in its own baseline", {
  launches <- list(a = planted_launch(1), b = planted_launch(2, factor = 1.07))
  comparison <- compare_campaigns(launches[c(1, 2, 2)])
  expect_identical(comparison$baselines[[1]]$launches, "a")
  expect_true(comparison$differs)
})

test_that("launches that could not show a change say so", {
  blind <- "too short or too disturbed"
  noisy <- lapply(1:2, planted_launch, count = 100, noise = 0.5)
  expect_match(format(compare_campaigns(noisy)), blind, all = FALSE)
  expect_no_match(format(compare_campaigns(lapply(1:2, planted_launch))), blind)
})

test_that("only the sizes that both sides measured are compared", {
  narrow <- planted_campaign(count = 300, noise = 0.05, seed = 2, range_bytes = c(100, 1e4))
  comparison <- compare_campaigns(list(planted_launch(1), narrow))
  expect_false(comparison$differs)
  expect_identical(range(comparison$baselines[[1]]$cells[c("from_bytes", "to_bytes")]), c(100, 1e4))
  large <- planted_campaign(count = 300, range_bytes = c(1e5, 1e7))
  expect_error(compare_campaigns(list(narrow, large)), "too few samples of the same sizes")
})

test_that("the command exits with 1 on a difference, and writes the table and the figure", {
  paths <- saved(list(planted_launch(1), planted_launch(2), slowed(planted_launch(3), 1.2, 1e5)))
  same <- command_result("compare", paths[1:2])
  expect_identical(same$status, 0L)
  expect_match(same$stdout, "Result: no difference")
  other <- command_result("compare", paths)
  expect_identical(other$status, 1L)
  expect_match(other$stdout, "pingpong from 100 kB to 10 MB: (19|20|21)% slower")
  table <- utils::read.csv(file.path(paths[3], "comparison.csv"))
  expect_identical(table$from_bytes[table$kind == "difference"], rep(1e5, 4))
  expect_gt(file.size(file.path(paths[3], "comparison.png")), 1e4)
  expect_identical(command_result("compare", paths[1])$status, 2L)
  expect_identical(command_result("compare", paths, "--tolerance", "much")$status, 2L)
  expect_identical(command_result("compare", paths, "--tolerance", "30%")$status, 0L)
})

test_that("a pool counts as its runs", {
  runs <- Map(planted_launch, c(a = 1, b = 2, c = 3), factor = c(0.97, 1, 1.03))
  path <- folder_of_runs(runs)
  build_pools(path)
  later <- planted_launch(4, factor = 1.08)
  comparison <- compare_campaigns(list(p = read_campaign(path), later = later))
  expect_identical(comparison$baselines[[1]]$launches, c("p/runs/a", "p/runs/b", "p/runs/c"))
  expect_false(comparison$differs)
})
