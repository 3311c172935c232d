# The whole chain on platforms whose truth is known. Simulated time makes every run repeat exactly.

test_that("a planted platform comes back within 1%, and within 2% from noisy samples", {
  expect_recovery(random_platform(3), budget_s = 5)
})

# A budget in which no decade below 100 kB is thinned: fewer such samples prove nothing within 5%.
campaign <- disturbed_campaign(simulated_campaign(budget_s = 3), noise = 0.2)
fitted <- succeed(smpi_zoo("fit", campaign))

test_that("the export holds the costs of Wtime, Iprobe and Test, and leaves computation on", {
  options <- platform_options(campaign)
  calls <- c("smpi/wtime", "smpi/iprobe", "smpi/test")
  ratios <- as.numeric(options[calls]) / as.numeric(PLANTED_CONFIG[calls])
  expect_equal(ratios, rep(1, 3), tolerance = 0.01)
  expect_false("smpi/simulate-computation" %in% names(options))
})

test_that("the printed smpirun line runs a program", {
  line <- regmatches(fitted$stdout, regexpr("smpirun -np[^\n]*", fitted$stdout))
  line <- sub("./your-program", compile("send_first.c", "smpicc"), line, fixed = TRUE)
  expect_match(succeed(run_program(c("sh", "-c", line), wd = tempdir()))$stdout, "exchanged")
})

test_that("the --cfg flags give the same times as the platform's own configuration", {
  bare <- dirname(spoil_platform(campaign, function(lines) {
    lines[-(grep("<config", lines):grep("</config>", lines))]
  }))
  flags <- readLines(file.path(campaign, "cfg-flags.txt"))
  sizes <- c(0, 1, 1499, 7999, 8000, 69999, 70000, 1e7)
  times <- simulated_times(campaign, sizes)$duration_s
  expect_identical(simulated_times(bare, sizes, flags = flags)$duration_s, times)
  expect_gt(max(abs(simulated_times(bare, sizes)$duration_s / times - 1)), 0.5)
})

test_that("with 20% of noise the few largest sizes are unproven, all else is good, and is drawn", {
  expect_match(succeed(smpi_zoo("validate", campaign))$stdout, "Verdict: usable")
  rows <- read_result(campaign, "validation.csv")
  expect_setequal(rows$verdict[rows$from_bytes < 1e6], "good")
  expect_setequal(rows$verdict, c("good", "unproven"))
  expect_gt(file.size(file.path(campaign, "validation.png")), 1e4)
})

test_that("half the bandwidth, or twice the latency in one decade, is bad", {
  wrong <- list(
    "from 100 kB to 1 MB" = with_half_the_bandwidth(campaign),
    "pingpong from 10 B to 100 B" = with_twice_the_latency(campaign, 1, "smpi/lat-factor")
  )
  for (reason in names(wrong)) {
    result <- smpi_zoo("validate", campaign, "--platform", wrong[[reason]])
    expect_identical(result$status, 1L)
    expect_match(result$stdout, paste0(reason, " is off by .*too slow.*Verdict: bad"))
  }
})
