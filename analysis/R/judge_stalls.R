# The trial of the stalls: a small ping-pong, at the mean time that it was measured to take.

stalls_trial <- function(campaign, model) {
  measured <- fit_stalls(campaign, model$curves$pingpong) %||% return(NULL)
  plan <- data.frame(operation = "pingpong", size_bytes = max(model$range_bytes[1], 1))
  mean_s <- curve_time(model$curves$pingpong, plan$size_bytes) * stall_slowdown(measured)
  timed_trial(plan["size_bytes"], list(mean_s), function(platform, hosts) {
    platform$mechanisms$stalls <- stalls_mechanism(model)
    replay_zoo(platform, hosts, plan)
  })
}
