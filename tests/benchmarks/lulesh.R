# LULESH at size 30 on Fritz's tables, with one rank scaled to its measured time. $SMPI_ZOO_LULESH
# names the program, as smpicxx built it without OpenMP.

lulesh <- Sys.getenv("SMPI_ZOO_LULESH")
testthat::skip_if_not(nzchar(lulesh), "needs $SMPI_ZOO_LULESH")
fritz <- function(name) shared_path("data", "memory", sprintf("fritz-%s.csv", name))
real <- subset(utils::read.csv(fritz("lulesh")), size == 30)
REAL_STEPS <- 300

# Each simulation should last long enough to see this machine at more than one speed.
steps_on <- function(ranks) max(round(400 / ranks), 10)

# The table starts at 2 kB. Smaller messages are a guess.
guessed <- data.frame(size_bytes = c(1, 8, 64, 256, 1024), latency_us = c(1.5, 1.5, 1.6, 1.9, 2.6))
pingpong <- scratch("pingpong.csv")
utils::write.csv(rbind(guessed, utils::read.csv(fritz("pingpong"))), pingpong, row.names = FALSE)
campaign <- scratch()
succeed(smpi_zoo(
  "fit", pingpong, "--memory", fritz("triad"), "--cores-per-domain", 18, "--cache", "49.5MB",
  "-o", campaign
))

# The time of the real run's steps by the program's own timer, and the range around it.
predicted_s <- function(ranks, steps, speed = 1) {
  csv <- scratch("prediction.csv")
  nodes <- real$nodes[real$ranks == ranks]
  result <- succeed(smpi_zoo(
    "simulate", campaign, "--nodes", nodes, "--ranks-per-node", ranks / nodes, "--csv", csv,
    "--cpu-speed", sprintf("%.4fx", speed), "--", lulesh, "-s", 30, "-b", 0, "-c", 0, "-i", steps,
    timeout_s = 600
  ))
  row <- utils::read.csv(csv)
  steps_s <- as.numeric(sub(".*[(] *([0-9.]+) overall.*", "\\1", result$stdout))
  steps_s * REAL_STEPS / steps * unlist(row[c("predicted_s", "low_s", "high_s")]) / row$predicted_s
}

speed <- predicted_s(1, steps_on(1))[1] / real$time_s[real$ranks == 1]
times_s <- numeric()
for (ranks in c(8, 64, 216)) {
  found_s <- predicted_s(ranks, steps_on(ranks), speed)
  real_s <- real$time_s[real$ranks == ranks]
  figure(sprintf("%d ranks, error", ranks), 100 * (found_s[1] / real_s - 1), "%", -25, 25)
  figure("the range's lower end over the real time", found_s[2] / real_s, "times", at_most = 1)
  figure("its upper end over the real time", found_s[3] / real_s, "times", at_least = 1)
  times_s <- c(times_s, found_s[1])
}
figure("216 ranks over 64", times_s[3] / times_s[2], "times", at_most = 1.1)
