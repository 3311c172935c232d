# Runs the benchmark inside SimGrid, so that the same code times the real and the simulated network.

REPLAY_TIMEOUT_S <- 600
REPLAY_BUDGET_S <- 1e7

# Runs the experiment `only`. `plan` is a data frame of operation and size_bytes, or NULL, and
# `options` are further words for the benchmark. Returns the simulated campaign.
simulate_campaign <- function(platform, placement, plan, only, flags = NO_COMPUTATION,
                              options = c("--budget", REPLAY_BUDGET_S)) {
  with_work_folder(function(work) {
    rows <- sprintf("%s,%s", plan$operation, format_whole(plan$size_bytes))
    write_text(c("operation,size_bytes", rows), file.path(work, "plan.csv"))
    command <- c(
      simulated_part("benchmark"), "-o", "simulated", "--plan", "plan.csv", "--seed", 1,
      "--only", only, options
    )
    run <- run_simgrid(platform, placement, command, work, flags, REPLAY_TIMEOUT_S)
    # A deadlock ends with status 0, so the metadata must say that the run finished.
    metadata <- file.path(work, "simulated", paste0(only, ".meta"))
    if (run$status != 0 || !file.exists(metadata) || !is_finished(read_metadata(metadata))) {
      refuse("SimGrid did not finish the replay: %s", simgrid_complaint(run$log))
    }
    load_campaign(file.path(work, "simulated"))
  })
}

# The simulated time of each row of `plan`, one way for the ping-pong.
replay_zoo <- function(platform, placement, plan, ...) {
  simulated <- simulate_campaign(platform, placement[1:2], plan, "zoo", ...)
  if (nrow(simulated$zoo) != nrow(plan)) refuse("the platform is too slow to finish the replay")
  pmax(sample_times(simulated, seq_len(nrow(plan))), SHORTEST_TIME_S)
}

# The samples that the benchmark prints when it is given `words`: see bench/replay.
replayed_samples <- function(platform, placement, words, flags, lines = character()) {
  with_work_folder(function(work) {
    write_text(lines, file.path(work, "input"))
    command <- c(simulated_part("benchmark"), words)
    run <- run_simgrid(platform, placement, command, work, flags, REPLAY_TIMEOUT_S)
    if (run$status != 0 || !"done" %in% run$output) {
      refuse("SimGrid did not finish the replay: %s", simgrid_complaint(run$log))
    }
    utils::read.csv(text = run$output[run$output != "done"])
  })
}

# `flows` has a row of jumbo.csv for each flow of some phases. Returns their simulated jumbo.csv.
simulate_flows <- function(platform, placement, flows) {
  lines <- sprintf(
    "%.0f %s %.0f %.0f %g %.0f", flows$phase, flows$traffic, flows$source, flows$destination,
    flows$pacing, flows$size_bytes
  )
  words <- c("--replay-flows", "input")
  samples <- replayed_samples(platform, placement, words, NO_COMPUTATION, lines)
  flow <- match(paste(samples$phase, samples$flow), paste(flows$phase, flows$flow))
  data.frame(flows[flow, setdiff(names(flows), names(samples))], samples)
}

# How long a second of this machine's computing lasts on each host.
simulate_computing <- function(platform, placement) {
  flags <- c("smpi/simulate-computation" = "yes")
  bursts <- replayed_samples(platform, placement, "--replay-computing", flags)
  as.vector(tapply(bursts$simulated_s / bursts$real_s, bursts$rank, median))
}
