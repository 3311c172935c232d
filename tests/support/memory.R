# Nodes whose ranks share a memory, and programs that declare their traffic.

# A core streams 10 GB/s alone, and a domain of four 16 GB/s.
PLANTED_TRIADS <- data.frame(cores = 1:4, bytes_per_s = c(10, 14, 15, 16) * 1e9)

memory_platform <- function(memory = smpizoo:::describe_memory(PLANTED_TRIADS, "planted")) {
  platform <- BUSY
  platform$topology$hosts$cores <- 128
  platform$mechanisms$memory <- smpizoo:::memory_mechanism(list(memory = memory))
  platform
}

# Each rank's time: see tests/programs/declared.c.
declared_s <- function(platform, words, hosts = rep("left", length(words))) {
  times <- utils::read.table(text = simulated_lines(platform, hosts, "declared.c", words))
  times[order(times[[1]]), 2]
}

# The error for each of nine codes on `ranks` of Fritz, from its time on one and its traffic.
fritz_code_errors <- function(ranks) {
  file <- function(name) shared_path("data", "memory", sprintf("fritz-%s.csv", name))
  platform <- memory_platform(smpizoo:::describe_memory(smpizoo:::read_triads(file("triad")), ""))
  vapply(split(utils::read.csv(file("codes")), ~code), function(runs) {
    full <- runs[runs$ranks == ranks, ]
    work <- c(runs$time_s[runs$ranks == 1], 1e9 * full$memory_traffic_GB) / ranks
    max(declared_s(platform, rep(paste(work, collapse = ":"), ranks))) / full$time_s - 1
  }, 1)
}
