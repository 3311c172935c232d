# What the benchmark measures. Real runs follow a plan, so that a busy machine changes how long
# they take but not what they hold.

measure_plan <- function(env = character(), prefix = character()) {
  campaign <- scratch()
  plan <- write_zoo_plan(round(10^seq(0, 6, length.out = 40)))
  words <- c("smpi-zoo", "measure", "--only", "zoo", "--plan", plan, "--budget", 300)
  result <- succeed(run_program(c(prefix, words, "-o", campaign), env, timeout_s = 400))
  c(result, campaign = campaign)
}

for (transport in c("sm", "tcp")) {
  test_alone(paste("UCX_RNDV_THRESH is exported to the byte over", transport), {
    for (bytes in c("1000", "20001", "300007")) {
      env <- c(UCX_TLS = paste0(transport, ",self"), UCX_RNDV_THRESH = bytes)
      campaign <- measure_plan(env)$campaign
      succeed(smpi_zoo("fit", campaign))
      expect_identical(platform_options(campaign)[["smpi/send-is-detached-thresh"]], bytes)
      expect_match(zoo_metadata(campaign)[["Transport-Variables"]], paste0("THRESH=", bytes))
      named <- c(sm = "shared memory", tcp = "TCP")[[transport]]
      expect_identical(recorded(campaign, "Transport"), named)
    }
  })
}

test_that("two ranks on one core are named, when measuring and when fitting", {
  core <- parallel::mcaffinity()[1] - 1
  measured <- measure_plan(prefix = c("taskset", "-c", core))
  expect_match(measured$stderr, "two ranks on one core")
  expect_match(succeed(smpi_zoo("fit", measured$campaign))$stderr, "two ranks on one core")
})

test_that("one-rank worlds from another library's launcher are named, and leave no campaign", {
  campaign <- scratch()
  launcher <- c("mpiexec.openmpi", "--allow-run-as-root", "--oversubscribe", "-n", 2)
  result <- run_program(c(launcher, file.path(BUILD, "bin", "smpi-zoo-bench"), "-o", campaign))
  expect_refusal(result, "started 2 one-rank worlds")
  expect_false(file.exists(campaign))
})

test_that("missing modes are a result, and a library that buffers nothing causes no deadlock", {
  found <- function(detached, synchronous) {
    config <- c("smpi/async-small-thresh" = detached, "smpi/send-is-detached-thresh" = synchronous)
    options <- c("--plan", write_zoo_plan(1))
    metadata <- zoo_metadata(simulated_campaign(planted_platform(config), 10, options = options))
    unname(metadata[c("Detached-From-Bytes", "Synchronous-From-Bytes")])
  }
  expect_identical(found("0", "0"), c("none", "0"))
  expect_identical(found("0", "1"), c("0", "1"))
  expect_identical(found("4097", "4097"), c("none", "4097"))
  expect_identical(found("4097", "2000000000"), c("4097", "none"))
  expect_identical(found("2000000000", "2000000000"), c("none", "none"))
})

test_that("a link of 100 Mbit/s is thinned to fit 12 s, and keeps 200 samples a decade", {
  config <- c(
    "smpi/bw-factor" = "0:0.95", "smpi/lat-factor" = "0:1", "smpi/send-is-detached-thresh" = "20000"
  )
  # The zoo gets half of the budget, and its companions the rest.
  campaign <- simulated_campaign(planted_platform(config, 5e-5, 100e6 / 8), budget_s = 24)
  rows <- zoo_samples(campaign)
  expect_gte(fewest_per_decade(campaign), 200)
  expect_lt(max(rows$start_s + rows$duration_s), 24.5)
  expect_gt(max(rows$size_bytes), 1e6)
  expect_match(zoo_metadata(campaign)[["Thinning"]], "kept with probability")
})

test_that("a budget too short for the promise is a warning that reaches the model", {
  campaign <- simulated_campaign(planted_platform(latency_s = 1e-4), budget_s = 3)
  expect_lt(fewest_per_decade(campaign), 200)
  expect_match(smpi_zoo("fit", campaign)$stderr, "budget was too short")
})

test_that("a seed repeats the sizes, which are shuffled with the operations", {
  drawn <- function(seed) {
    campaign <- simulated_campaign(budget_s = 0.3, seed = seed, options = c("--max-size", "100kB"))
    expect_identical(zoo_metadata(campaign)[["Seed"]], as.character(seed))
    zoo_samples(campaign)[1:2000, c("operation", "size_bytes")]
  }
  rows <- drawn(7)
  expect_identical(drawn(7), rows)
  expect_false(identical(drawn(8), rows))
  expect_equal(mean(rows$operation[-1] == rows$operation[-2000]), 0.25, tolerance = 0.15)
})

test_that("a search that found no eager limit gives its bound, and no guess", {
  campaign <- simulated_campaign(planted_platform(), budget_s = 1)
  file <- file.path(campaign, "zoo.meta")
  lines <- sub("^(Synchronous-From-Bytes:).*", "\\1 none", readLines(file))
  writeLines(sub("^(Thresholds-Searched-To-Bytes:).*", "\\1 20000", lines), file)
  expect_match(succeed(smpi_zoo("fit", campaign))$stdout, "> 20.* kB +Eager limit.*search ended")
})
