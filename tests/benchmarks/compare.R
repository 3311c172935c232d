# Whether `compare` tells live launches on one network from a launch on a slower one.
launch_at <- function(rate, budget_s = 4) {
  campaign <- scratch()
  measure <- c("smpi-zoo", "measure", "--only", "zoo", "--budget", budget_s, "-o", campaign)
  succeed(on_testbed(c("--rate", rate), measure))
  campaign
}

baseline <- vapply(rep("200mbit", 3), launch_at, "")
differs <- function(rate) smpi_zoo("compare", baseline, launch_at(rate))$status != 0
flagged <- vapply(rep("200mbit", 10), differs, TRUE)
figure("of ten more launches at 200 Mbit/s, those flagged", sum(flagged), at_most = 1)
said <- smpi_zoo("compare", baseline, launch_at("180mbit"))$stdout
slower <- find_all(said, "- (pingpong|send|recv) from [0-9]+ kB to [^:]*: \\K[0-9]+(?=% slower)")
figure("slowdown found at 180 Mbit/s", max(as.numeric(slower), 0), "%", at_least = 9, at_most = 15)
