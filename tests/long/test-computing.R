# How closely computing is timed: short intervals, threads, variation and energy.

CAMPAIGN <- released("campaign")

expect_time <- function(time_s, expected_s, tolerance = 0.15) {
  testthat::expect_equal(time_s / expected_s, 1, tolerance = tolerance)
}

# A piece lasts up to two readings of the real clock longer than it is meant to.
test_that("work between readings of the clock or probes counts, however short", {
  for (how in c("clock", "probe")) {
    time_s <- worked_s(how, 0.02, 40000, flags = c("smpi/iprobe" = "1e-8"))
    expect_gt(time_s, 0.85 * 0.02)
    expect_lt(time_s, 2.5 * 0.02)
  }
})

test_that("threads gain what their cores allow, and nothing if they take turns", {
  expect_time(worked_s("threads", 0.2, 1, cores = 4), 0.2)
  expect_time(worked_s("threads", 0.2, 4), 0.2)
  expect_time(worked_s("threads", 0.4, 4, cores = 2), 0.2)
  expect_time(worked_s("in_turns", 0.2, 4, cores = 4), 0.2)
  expect_time(worked_s("openmp", 0.4, cores = 2, hosts = c("left", "right")), 0.2)
  expect_time(worked_s("openmp", 0.8, cores = 8), 0.1)
})

test_that("smoothing keeps true imbalance", {
  smoothed <- BUSY
  smoothed$mechanisms$smoothing <- list(smoothing.flops_per_s = 0)
  expect_time(worked_s("uneven", 0.05, 10, hosts = rep("left", 3), platform = smoothed), 0.15)
})

test_that("the target's variation makes equal ranks wait for the slowest", {
  varied <- function(...) {
    BUSY$mechanisms$variation <- list(...)
    worked_s("steps", 0.04, 20, hosts = rep("left", 8), platform = BUSY) / 0.04
  }
  slowest <- exp(0.5 * stats::qnorm(stats::ppoints(8, 0.5)))
  expect_time(varied(variation.between_cores = 0.5), max(slowest) / mean(slowest), 0.1)
  # A step scatters half as much, and the largest of eight such factors is 1.88 on average.
  over_time <- varied(variation.over_time = 1, variation.interval_s = 0.0005)
  expect_time(over_time, 1.88, 0.2)
})

# Two nodes of four cores, which take 100 W when idle and 20 W more for each busy core.
energy_platform <- function() {
  watts <- '<prop id="wattage_per_state" value="100:100:180"/>'
  host <- paste0('<host id="%s" speed="1Gf" core="4">', watts, "</host>")
  path <- scratch("watts.xml")
  writeLines(con = path, c(
    "<?xml version='1.0'?>", '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">',
    '<platform version="4.1"><zone id="all" routing="Full">', sprintf(host, c("a", "b")),
    '<link id="wire" bandwidth="1GBps" latency="1us"/>',
    '<route src="a" dst="b"><link_ctn id="wire"/></route></zone></platform>'
  ))
  path
}

ON_WATTS <- c("--platform", energy_platform(), "--nodes", 2, "--cfg=plugin:host_energy")
AS_HERE <- c("--cfg=smpi/host-speed:1Gf", "--without", "variation")

joules <- function(result) {
  as.numeric(sub(".*Total energy consumption: ([0-9.]+) Joules.*", "\\1", result$stderr))
}

test_that("the energy of a program and of its trace is that of the busy cores", {
  log <- scratch("log")
  program <- c("--record", log, "--", WORKERS, "uneven", 0.2)
  closed_form <- 2 * 100 * 0.4 + 20 * (0.2 + 0.4)
  result <- succeed(smpi_zoo("simulate", CAMPAIGN, ON_WATTS, AS_HERE, program))
  expect_time(joules(result), closed_form, 0.05)
  expect_match(result$stderr, "Energy consumption of host b")
  expect_no_match(result$stderr, "Configuration change")
  replayed <- succeed(smpi_zoo("simulate", CAMPAIGN, ON_WATTS, "--trace", log))
  expect_time(joules(replayed), closed_form, 0.05)
})

test_that("threads load their cores, and have no more than the node", {
  program <- c("--threads-per-rank", 8, "--", WORKERS, "openmp", 0.8)
  result <- succeed(smpi_zoo("simulate", CAMPAIGN, ON_WATTS, AS_HERE, program))
  time_s <- as.numeric(result$stdout)
  expect_time(time_s, 0.2)
  expect_time(joules(result), 2 * (100 * time_s + 20 * 0.8), 0.05)
  expect_match(result$stderr, "8 threads share 4 cores")
})
