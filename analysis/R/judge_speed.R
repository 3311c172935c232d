# The trial of the hosts' speed.

# A program computes on this machine, and SimGrid scales the time that it took. So the kernel is
# timed here too: that judges the hosts' speed, and smpi/host-speed against this machine.
speed_trial <- function(campaign, model) {
  timings <- campaign$speed
  if (!NROW(timings)) {
    return(NULL)
  }
  measured <- factor(model$hosts[timings$rank + 1], unique(model$hosts[1:2]))
  times <- split(timings$duration_s, measured, drop = TRUE)
  speed_here <- function() time_simulator(model$node)$flops_per_s %||% kernel_speed(timings)
  first_speed <- speed_here()
  rows <- data.frame(name = names(times))
  trial <- timed_trial(rows, lapply(times, typical_mean), function(platform, hosts) {
    scales <- simulate_computing(platform, hosts[match(names(times), model$hosts)])
    # Whatever else runs on this machine only slows the kernel, and seldom twice.
    here_s <- median(timings$flops) / max(first_speed, speed_here())
    pmax(here_s * scales, SHORTEST_TIME_S)
  })
  # A processor's speed moves between two launches.
  trial$rows$low_s <- trial$rows$measured_s / SLOWDOWNS[["clear"]]
  trial$rows$high_s <- trial$rows$measured_s * SLOWDOWNS[["clear"]]
  trial
}
