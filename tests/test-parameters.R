# What R writes for the runtime must fit the schema in common/parameters.def.

said_with <- function(...) {
  platform <- BUSY
  platform$mechanisms <- utils::modifyList(platform$mechanisms, list(...))
  simulated_lines(platform, c("left", "right"), "timings.c", c("pingpong", 0, 0))
}

test_that("the runtime refuses what the schema lacks, and the lack of what it needs", {
  line <- planted_line(c(0, 1, 1))
  memory <- function(table) list(sharing.memory = table)
  expect_match(said_with(sharing = list(sharing.memroy = line)), "sharing.memroy is unknown")
  expect_match(said_with(sharing = memory(cbind(line, slope = 1))), "the unknown column slope")
  expect_match(said_with(sharing = memory(line[-2])), "lacks the column intercept_s")
  expect_match(said_with(sharing = memory(1)), "must be a table")
  expect_match(said_with(bursts = list(bursts.bytes = NA_real_)), "needs a number, not NA")
  expect_match(said_with(other = list(computing = 1)), "computing is given twice")
  expect_match(said_with(curves = list(between.isend = NULL)), "between.isend is missing")
  expect_match(said_with(kinds = list(kinds.1.between.send = line)), "is unknown")
})

test_that("columns are read by their names", {
  platform <- BUSY
  platform$mechanisms$curves$between.pingpong <- rev(BUSY$mechanisms$curves$between.pingpong)
  expect_equal(1e6 * simulated_step_s(platform, "pingpong", 1000), 11, tolerance = 0.005)
})

test_that("every mechanism of a measured model fits the schema", {
  model <- smpizoo::read_model(released("campaign"))
  platform <- smpizoo:::campaign_platform(model, 2, 1)
  model$machine$kinds <- list(other = model)
  platform$mechanisms <- c(
    smpizoo:::model_mechanisms(model), list(noise = smpizoo:::noise_mechanism(model, 1))
  )
  hosts <- smpizoo:::filled_placement(platform$topology, 2, 1)
  expect_gt(simulated_step_s(platform, "pingpong", 1000, hosts = hosts), 0)
})
