# Fits on a wider machine, and what SimGrid makes of their routes.

written_file <- function(name, ...) {
  path <- scratch(name)
  writeLines(c(...), path)
  path
}

# A table of a network of `rate` bytes a second, with 2 us of latency.
network_table <- function(rate = 1e8, latency_s = 2e-6) {
  sizes <- 2^(0:22)
  rows <- sprintf("%.0f,%.9g", sizes, latency_s + sizes / rate)
  written_file("net.csv", "size (B),time (s)", rows)
}

fit_machine <- function(..., input = network_table()) {
  folder <- scratch()
  structure(folder, said = succeed(smpi_zoo("fit", input, "-o", folder, ...)))
}

flow_ends <- function(sources, destinations) as.vector(rbind(sources, destinations))

# The latency of each route, relative to the first's. A byte and its envelope travel at `rates`.
relative_latencies <- function(folder, hosts, rates = 1e8) {
  clock_s <- as.numeric(platform_options(folder)[["smpi/wtime"]])
  latencies_s <- 1 / simulated_rates(folder, hosts, 1) - 17 / rates - clock_s
  latencies_s / latencies_s[1]
}

FOUR_RACKS <- c(
  sprintf("SwitchName=leaf%d Nodes=n[%02d-%02d] LinkSpeed=100", 1:4, 0:3 * 16 + 1, 1:4 * 16),
  "SwitchName=spine Switches=leaf[1-4] LinkSpeed=400"
)

# The one-way time of each size between two hosts, as `simulate` gives it.
runtime_one_way_s <- function(folder, hosts, size_bytes) {
  platform <- smpizoo:::campaign_platform(smpizoo::read_model(folder))
  smpizoo:::replay_zoo(platform, hosts, data.frame(operation = "pingpong", size_bytes))
}
