# What the runtime itself costs a prediction, and what a longer route adds, on real campaigns.

measured_platform <- function(...) {
  campaign <- scratch()
  succeed(run_program(c(..., "measure", "--only", "zoo,jumbo", "--budget", 8, "-o", campaign)))
  succeed(smpi_zoo("fit", campaign))
  smpizoo:::campaign_platform(smpizoo::read_model(campaign))
}

memory <- measured_platform("smpi-zoo")
one_host <- rep(memory$topology$hosts$name, 2)
computed_s <- function(platform, seconds) {
  median(replicate(5, simulated_step_s(platform, "pingpong", 0, seconds, one_host, character())))
}
off_s <- simulated_step_s(memory, "pingpong", 0, 0, one_host)
figure(
  "empty ping-pong, computation on against off", computed_s(memory, 0) / off_s, "times", 1, 1.05
)
figure("a real burst of 1 us counts as", 1e6 * (computed_s(memory, 1e-6) - off_s), "us", 0.9, 1.3)

network <- measured_platform("smpi-zoo", "testbed", "--", "smpi-zoo")
longer <- network
longer$topology$links$latency_s[1] <- longer$topology$links$latency_s[1] + 10e-6
added_us <- function(bytes) {
  one_way_s <- function(platform) {
    simulated_step_s(platform, "pingpong", bytes, 0, c("node1", "node2"))
  }
  1e6 * (one_way_s(longer) - one_way_s(network))
}
figure("10 us more on the route add to 1 B", added_us(1), "us", 9, 11)
figure("and to 1 MB", added_us(1e6), "us", 9, 40)
