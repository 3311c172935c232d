# The speed of the packet analysis, what capturing costs, and what ping adds to a run.
source("analysis/tests/testthat/helper-ping.R", local = TRUE)
internal <- asNamespace("smpizoo")

# The most messages that ping takes, in four frames each.
orders <- data.frame(
  kind = "grid", size_bytes = 5000 + 0:7, sleep_latencies = 1, messages = rep(250, 1000)
)
campaign <- planted_ping(buffer_bytes = 0, orders = orders)
frames <- cut_into_frames(attr(campaign, "packets"))
capture <- write_planted_capture(frames, origin = 2^32 - 1e8)
samples <- internal$mark_bursts(internal$ping_samples(campaign))
mapping_s <- elapsed_s({
  samples <- internal$map_capture(samples, capture, campaign$metadata$ping)
  found <- internal$describe_capture(samples, campaign$metadata$ping, aggregates = TRUE)
})
figure("packets mapped to messages", found$packets / 1e6, "million", at_least = 1)
figure("time to read, map and analyse them", mapping_s, "s", at_most = 2)
figure(
  "the same with all six answers on 250000 messages",
  elapsed_s(smpizoo::analyse_ping(campaign, capture)), "s"
)

# Ping's part of the default budget, with every stage of a run.
for (nodelay in c("y", "n")) {
  folder <- scratch()
  run <- c("smpi-zoo", "run", "--only", "ping", "--budget", 4, "-o", folder)
  run_s <- elapsed_s(succeed(on_testbed(character(), run, env = c(UCX_TCP_NODELAY = nodelay))))
  found <- jsonlite::read_json(file.path(folder, "ping.json"))
  if (nodelay == "y") {
    figure("a run of ping alone, on its part of the default budget", run_s, "s", at_most = 20)
    figure("round trip with the capture over without", found$capture_cost$ratio, "times")
    next
  }
  figure("Nagle: timer from the timings", 1e3 * found$triggers$timeout_s$value, "ms")
  figure("Nagle: timer from the packets", 1e3 * found$capture$timeout_s$value, "ms")
  figure("Nagle: buffer from the timings", found$triggers$buffer_bytes$value, "B")
  figure("Nagle: buffer from the packets", found$capture$buffer_bytes$value, "B")
}
