# Platforms whose truth is known, and campaigns measured on them inside SimGrid.

# SimGrid's options. On the default link the one-way time has four pieces, which start at 0, 1500,
# 8000 (detached) and 70000 bytes (synchronous).
PLANTED_CONFIG <- c(
  "smpi/async-small-thresh" = "8000",
  "smpi/send-is-detached-thresh" = "70000",
  "smpi/os" = "0:4e-7:1e-10",
  "smpi/or" = "0:5e-7:1.25e-10",
  "smpi/ois" = "0:3e-7:5e-11;69999:1e-6:0",
  "smpi/lat-factor" = "0:1;1515:4;8015:11;70015:50",
  "smpi/bw-factor" = "0:0.3;8015:0.9;70015:1",
  "smpi/wtime" = "2e-8",
  "smpi/iprobe" = "9e-8",
  "smpi/test" = "6e-8",
  "smpi/grow-injected-times" = "no",
  "network/TCP-gamma" = "0",
  "network/crosstraffic" = "0"
)

# A folder with platform.xml and hostfile: `hosts` nodes, each on its own duplex link to a switch.
# `config` replaces options of PLANTED_CONFIG; `latency_s` is that of a whole route.
planted_platform <- function(config = character(), latency_s = 1e-6, bandwidth_bytes_per_s = 4e9,
                             hosts = 2) {
  config <- replace(PLANTED_CONFIG, names(config), config)
  folder <- scratch("planted")
  dir.create(folder)
  writeLines(c(
    '<?xml version="1.0"?>', '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">',
    '<platform version="4.1">', "<config>",
    sprintf('<prop id="%s" value="%s"/>', names(config), config), "</config>",
    sprintf('<cluster id="planted" prefix="node-" suffix="" radical="1-%d" speed="1Gf"', hosts),
    sprintf('  bw="%.9gBps" lat="%.9gs"/>', bandwidth_bytes_per_s, latency_s / 2), "</platform>"
  ), file.path(folder, "platform.xml"))
  writeLines(paste0("node-", seq_len(hosts)), file.path(folder, "hostfile"))
  folder
}

# Runs `words` on the platform.xml and hostfile of `folder`, with computation off.
simulate_on <- function(folder, words, ranks = 2, flags = character(), timeout_s = 600) {
  run_program(c(
    "smpirun", "-np", ranks, "-platform", file.path(folder, "platform.xml"),
    "-hostfile", file.path(folder, "hostfile"), "--cfg=smpi/simulate-computation:no", flags, words
  ), timeout_s = timeout_s, wd = tempdir())
}

# The folder of a new campaign. The budget is in simulated seconds; `options` are the benchmark's.
simulated_campaign <- function(folder = planted_platform(), budget_s = 1, seed = 1,
                               options = character(), only = "zoo", ...) {
  campaign <- scratch()
  succeed(simulate_on(folder, c(
    file.path(BUILD, "bin", "smpi-zoo-bench-smpi"), "-o", campaign, "--only", only,
    "--budget", budget_s, "--seed", seed, options
  ), ...))
  campaign
}

# A file for --plan: each operation at each size.
write_zoo_plan <- function(size_bytes) {
  plan <- expand.grid(operation = c("pingpong", "send", "isend", "recv"), size_bytes = size_bytes)
  file <- scratch("plan.csv")
  writeLines(sprintf("%s,%.0f", plan$operation, plan$size_bytes), file)
  file
}

# The rows of zoo.csv, less the timer's cost.
zoo_samples <- function(campaign) {
  rows <- utils::read.csv(file.path(campaign, "zoo.csv"))
  rows$duration_s <- rows$duration_s - as.numeric(zoo_metadata(campaign)[["Timer-Cost-Seconds"]])
  rows
}

# What SimGrid makes of each operation at each size.
simulated_times <- function(folder, size_bytes, ...) {
  options <- c("--plan", write_zoo_plan(size_bytes))
  zoo_samples(simulated_campaign(folder, 1e7, options = options, ...))
}

# The fewest samples of one operation in one decade, from 1 B to 100 kB.
fewest_per_decade <- function(campaign) {
  rows <- zoo_samples(campaign)
  min(table(rows$operation, factor(floor(log10(rows$size_bytes)), 0:4)))
}

zoo_metadata <- function(campaign) read.dcf(file.path(campaign, "zoo.meta"))[1, ]

# A copy of a campaign's samples with log-normal noise whose mean is 1, and a part `outliers` of
# them 3 to 30 times too long.
disturbed_campaign <- function(campaign, noise = 0.05, outliers = 0.01, seed = 1) {
  withr::local_seed(seed)
  copy <- scratch()
  dir.create(copy)
  file.copy(list.files(campaign, "[.](csv|meta)$", full.names = TRUE), copy)
  rows <- data.table::fread(file.path(copy, "zoo.csv"))
  accident <- ifelse(stats::runif(nrow(rows)) < outliers, 3 * 10^stats::runif(nrow(rows)), 1)
  rows$duration_s <- rows$duration_s * stats::rlnorm(nrow(rows), -noise^2 / 2, noise) * accident
  data.table::fwrite(rows, file.path(copy, "zoo.csv"))
  copy
}

# The options in a folder's platform.xml, as a named character vector.
platform_options <- function(folder) {
  props <- xml2::xml_find_all(xml2::read_xml(file.path(folder, "platform.xml")), "//config/prop")
  stats::setNames(xml2::xml_attr(props, "value"), xml2::xml_attr(props, "id"))
}
