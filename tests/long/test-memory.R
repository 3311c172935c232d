# The node experiment and the probes of traffic, on this machine. Only orders of magnitude count.

test_that("the probes find a large triad's traffic, and none in one that fits the cache", {
  # Contention is then all but the whole time, and so tells the traffic.
  slow <- data.frame(cores = 1:2, bytes_per_s = c(1e9, 2e6))
  platform <- memory_platform(smpizoo:::describe_memory(slow, "planted", 2, 8e6))
  platform$mechanisms$memory$memory.simulator_bytes_per_s <- 1e11
  traffic_share <- function(bytes, sweeps) {
    rate <- simulated_lines(platform, rep("left", 2), "triad.c", c(bytes, sweeps, 40), character())
    slow$bytes_per_s[2] / as.numeric(rate)
  }
  expect_lt(abs(log(traffic_share(2e8, 2))), log(3))
  expect_lt(traffic_share(1e6, 600), 0.1)
})

test_alone("one rank measures all the cores of its node, and the report shows them", {
  campaign <- scratch()
  succeed(run_program(c(
    "timeout", "60", "mpiexec.mpich", "-n", 2, "-bind-to", "core", "smpi-zoo-bench", "-o", campaign,
    "--only", "node", "--budget", 3
  )))
  read <- smpizoo::read_campaign(campaign)
  cores <- as.numeric(read$metadata$node[["Cores-Measured"]])
  expect_gte(cores, 2)
  expect_setequal(read$variation$core, seq_len(cores) - 1)
  rates <- smpizoo:::summarise_node(read)
  memory <- smpizoo:::fit_node_memory(rates, read$metadata$node)
  expect_equal(range(memory$triads$cores), c(1, cores))
  expect_gte(length(unique(rates$working_set_bytes[rates$cores == 1])), 8)
  expect_s3_class(ggplot2::ggplot_build(smpizoo:::plot_memory(memory, rates)), "ggplot_built")
  expect_match(succeed(smpi_zoo("fit", campaign))$stdout, "A triad on one node")
})
