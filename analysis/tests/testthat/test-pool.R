# `slow` gives the factor of some nodes; a pair is as slow as its slower node.
launches_on <- function(pairs, slow = c(), ...) {
  stats::setNames(lapply(seq_along(pairs), function(i) {
    nodes <- strsplit(pairs[i], "")[[1]]
    planted_launch(i, paste(nodes, collapse = ", "), max(1, slow[nodes], na.rm = TRUE), ...)
  }), make.unique(pairs))
}

uses <- function(launches) judge_launches(launches)$verdicts$use

test_that("a slow node is named, also when it spoils half of the runs or most of them", {
  designs <- strsplit(c("ab bc cd da", "ab ac ad bc bd cd", "ab bc ca"), " ")
  for (pairs in designs) {
    verdicts <- judge_launches(launches_on(pairs, c(c = 1.15)))$verdicts
    expect_identical(verdicts$use, ifelse(grepl("c", pairs), "slow node", "pooled"))
    expect_identical(verdicts$culprit, ifelse(grepl("c", pairs), "c", ""))
  }
})

test_that("a slow node is named though the healthy runs differ among themselves", {
  for (pairs in strsplit(c("ab bc cd da", "ab da cd bc"), " ")) {
    launches <- launches_on(pairs, c(c = 8))
    launches$da <- slowed(launches$da, 2)
    verdicts <- judge_launches(launches)$verdicts
    expect_identical(verdicts$use == "slow node", grepl("c", pairs))
    expect_identical(verdicts$use == "pooled", pairs == "ab")
  }
})

test_that("two slow nodes are both named, and their partners are not", {
  pairs <- utils::combn(letters[1:5], 2, paste, collapse = "")
  verdicts <- judge_launches(launches_on(pairs, c(b = 1.3, e = 2)))$verdicts
  expect_identical(verdicts$use == "pooled", !grepl("[be]", pairs))
  expect_setequal(verdicts$culprit, c("", "b", "e"))
})

test_that("a node that met one partner only cannot be told from it", {
  verdicts <- judge_launches(launches_on(c("ab", "cd"), c(a = 1.3)))$verdicts
  expect_identical(verdicts$use, c("slow pair", "pooled"))
  expect_identical(verdicts$culprit[1], "a and b")
})

test_that("one fast pair does not make the others slow, and one bad launch blames no pair", {
  launches <- launches_on(c("ab", "cd", "ef", "gh"))
  launches$ef <- slowed(launches$ef, 0.7)
  expect_identical(uses(launches), c("pooled", "pooled", "fast pair", "pooled"))
  launches <- launches_on(c("ab", "ab", "cd", "cd"))
  launches[[2]] <- slowed(launches[[2]], 1.4)
  expect_identical(uses(launches), c("pooled", "slow run", "pooled", "pooled"))
})

test_that("a very noisy launch does not bridge a slow pair and the others", {
  launches <- launches_on(c("ab", "cd", "ef", "gh"), c(g = 1.13))
  launches$noisy <- planted_launch(9, "i, j", 1.07, count = 60, noise = 0.3)
  expect_identical(uses(launches)[1:4], c("pooled", "pooled", "pooled", "slow pair"))
})

test_that("launches of a machine whose speed moves are all pooled", {
  set.seed(1)
  for (trial in 1:5) {
    launches <- launches_on(c("ab", "bc", "cd", "da", "ac", "bd"))
    launches <- Map(on_moody_machine, launches, stats::runif(6, 1, 1.4), 10 * trial + 1:6)
    expect_identical(unique(uses(launches)), "pooled")
  }
})

test_that("the model of a pool is the healthy nodes', and the spread is the planted one", {
  launches <- launches_on(c("ab", "ac", "ad", "bc", "bd", "cd"), c(c = 1.5), count = 1500)
  launches$ab <- slowed(launches$ab, 0.98)
  launches$bd <- slowed(launches$bd, 1.02)
  path <- folder_of_runs(launches)
  result <- command_result("fit", path)
  expect_identical(result$status, 0L)
  expect_match(result$stdout, "Pooled 3 of 6.*Slow node: c[.] Left out: ac [(](49|5[01])% slower")
  expect_lt(largest_gap(read_model(path)$curves$pingpong, planted_curves()$pingpong), 0.03)
  expect_false("c" %in% read_model(path)$hosts)
  spread <- as.numeric(sub("%", "", spread_columns(read_pool(path))$spread))
  expect_equal(median(spread), 2, tolerance = 0.25)
  again <- split_launches(read_campaign(path))
  expect_named(again, c("ab", "ad", "bd"))
  expect_equal(again$bd$zoo$duration_s, launches$bd$zoo$duration_s)
})

test_that("two launches of one pair that disagree are pooled with a caveat", {
  path <- folder_of_runs(list(one = planted_launch(1), two = planted_launch(2, factor = 2)))
  expect_match(command_result("fit", path)$stderr, "runs disagree.*two is (9.|10.)% slower")
  expect_match(caveats(read_model(path)), "runs disagree")
})

test_that("other settings are never averaged, and the order of variables does not count", {
  launch <- function(seed, line, ...) planted_launch(seed, "Transport-Variables" = line, ...)
  path <- folder_of_runs(list(
    r1 = launch(1, "UCX_A=1 UCX_TLS=rc MPIR_CVAR_CH3_INTERFACE_HOSTNAME=left"),
    r2 = launch(2, "UCX_TLS=rc UCX_A=1 MPIR_CVAR_CH3_INTERFACE_HOSTNAME=right"),
    r3 = launch(3, "UCX_A=1 UCX_TLS=../tcp", factor = 1.04),
    r4 = launch(4, "UCX_A=1 UCX_TLS=rc", "MPI-Library" = "Other MPI", factor = 3),
    r10 = launch(5, "UCX_A=1 UCX_TLS=rc", hosts = "left, left", factor = 0.2)
  ))
  expect_identical(command_result("fit", path)$status, 0L)
  folders <- c(path, list.dirs(file.path(path, "settings"), recursive = FALSE))
  runs <- lapply(folders, function(folder) read_pool(folder)$runs$run)
  expect_identical(runs[[1]], c("r1", "r2"))
  expect_setequal(runs[-1], list("r3", "r4", "r10"))
  times <- vapply(folders, function(folder) curve_time(read_model(folder)$curves$pingpong, 1e6), 1)
  expect_equal(unname(sort(times)) / 300e-6, c(0.2, 1, 1.04, 3), tolerance = 0.02)
})

test_that("missing, damaged, partial and copied runs are told, and later ones join the next fit", {
  path <- folder_of_runs(list(
    a = planted_launch(1), b = planted_launch(2, Finished = "no"), c = planted_launch(3),
    d = planted_launch(1)
  ))
  writeLines("garbage", file.path(path, "runs", "c", "zoo.csv"))
  dir.create(file.path(path, "runs", "e"))
  result <- command_result("fit", path)
  expect_identical(result$status, 0L)
  expect_match(result$stdout, "Not used: c [(]unreadable[)], d [(]duplicate[)], e [(]missing[)]")
  expect_match(result$stderr, "left out c: .*garbled.*partial: b did not finish")
  expect_identical(nrow(read_campaign(path)$zoo), 2L * 2800L)
  save_campaign(planted_launch(5), file.path(path, "runs", "e"))
  expect_match(command_result("fit", path)$stdout, "Pooled 3 of 5 runs")
  expect_identical(nrow(read_campaign(path)$zoo), 3L * 2800L)
})

test_that("follow-ups keep their place in their launch's time, and their rounds stay apart", {
  launches <- lapply(1:2, function(seed) {
    launch <- planted_launch(seed, count = 50)
    launch$followup <- data.frame(launch$zoo[c(10, 20), ], round = 1:2, aim = "piece")
    launch
  })
  joined <- join_samples(launches, 0)$tables
  expect_identical(joined$followup$round, c(1, 2, 3, 4))
  expect_identical(joined$followup$start_s, joined$zoo$start_s[c(10, 20, 210, 220)])
  expect_false(is.unsorted(joined$zoo$start_s, strictly = TRUE))
})

test_that("several inputs are copied into a pool, which never swallows other data", {
  inputs <- file.path(tempfile(), c("monday", "tuesday", "wednesday"), "run")
  Map(function(seed, path) save_campaign(planted_launch(seed), path), 1:3, inputs)
  output <- tempfile()
  expect_identical(command_result("fit", inputs[1:2])$status, 2L)
  expect_match(command_result("fit", inputs[1:2], "-o", inputs[3])$stderr, "already holds a")
  expect_match(command_result("fit", inputs[1], "none", "-o", output)$stderr, "none is missing")
  expect_false(file.exists(output))
  expect_match(command_result("fit", inputs[1:2], "-o", output)$stdout, "Pooled 2 of 2")
  expect_named(run_folders(output), c("monday-run", "tuesday-run"), ignore.order = TRUE)
  expect_match(command_result("fit", inputs[2:3], "-o", output)$stderr, "already pools other runs")
  expect_match(command_result("fit", output, inputs[3], "-o", output)$stdout, "Pooled 3 of 3")
  expect_match(command_result("fit", inputs, "-o", output)$stdout, "Pooled 3 of 3")
})

test_that("a measured campaign with a folder of runs keeps its samples", {
  path <- folder_of_runs(list(a = planted_launch(1)))
  save_campaign(planted_launch(2), path)
  before <- tools::md5sum(file.path(path, "zoo.csv"))
  expect_no_match(command_result("fit", path)$stdout, "Pooled")
  expect_identical(tools::md5sum(file.path(path, "zoo.csv")), before)
})

test_that("a pool without a usable run says why", {
  path <- tempfile()
  dir.create(file.path(path, "runs", "first"), recursive = TRUE)
  result <- command_result("fit", path)
  expect_identical(result$status, 1L)
  expect_match(result$stderr, "no run to fit yet.*first: no zoo was measured")
})

test_that("transports are never pooled, and a comparison names them", {
  over <- function(seed, transport, device, rate = "25000000000") {
    planted_launch(seed, Transport = transport, Device = device, "Device-Bits-Per-Second" = rate)
  }
  launches <- list(
    a = over(1, "RoCE", "mlx5_0:1"), b = over(2, "TCP", "ens2"), c = over(3, "RoCE", "mlx5_1:1"),
    d = over(4, "TCP", "eno1", "1000000000")
  )
  pools <- build_pools(folder_of_runs(launches))
  expect_identical(lapply(pools, \(pool) read_pool(pool)$runs$run), list(c("a", "c"), "b", "d"))
  expect_identical(read_pool(pools[3])$setting, "over TCP at 1 Gbit/s")
  said <- gsub("\\s+", " ", paste(format(compare_campaigns(launches[1:2])), collapse = " "))
  expect_match(said, "Transport: TCP on ens2; the baseline has RoCE on mlx5_0:1.", fixed = TRUE)
})
