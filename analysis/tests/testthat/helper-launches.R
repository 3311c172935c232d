# Launches drawn from the planted curves, with the differences that a test plants.

slowed <- function(campaign, factor, from_bytes = 0, to_bytes = Inf) {
  is_hit <- campaign$zoo$size_bytes >= from_bytes & campaign$zoo$size_bytes < to_bytes
  campaign$zoo$duration_s[is_hit] <- factor * campaign$zoo$duration_s[is_hit]
  campaign
}

# `...` adds or replaces lines of zoo.meta.
planted_launch <- function(seed, hosts = "left, right", factor = 1, count = 700, noise = 0.05,
                           ...) {
  metadata <- list(Hosts = hosts, ...)
  launch <- planted_campaign(
    count = count, noise = noise, outliers = 0.01, seed = seed, metadata = metadata
  )
  slowed(launch, factor)
}

# A machine whose speed wanders within a launch, and is `speed` times its usual on average. Only
# the first 2 us of each time follow it.
on_moody_machine <- function(launch, speed, seed) {
  withr::local_seed(seed)
  moments <- cut(seq_len(nrow(launch$zoo)), 12, labels = FALSE)
  factor <- speed * stats::rlnorm(12, 0, 0.05)[moments]
  fixed_s <- pmin(launch$zoo$duration_s, 2e-6 * (1 + (launch$zoo$operation == "pingpong")))
  launch$zoo$duration_s <- launch$zoo$duration_s + fixed_s * (factor - 1)
  launch
}

# The folder of a pool whose runs are the named `launches`.
folder_of_runs <- function(launches, path = tempfile("pool")) {
  Map(save_campaign, launches, file.path(path, "runs", names(launches)))
  path
}

# The `status`, `stdout` and `stderr` of a command.
command_result <- function(...) {
  stderr <- utils::capture.output(
    stdout <- utils::capture.output(status <- main(c(...))),
    type = "message"
  )
  lapply(list(status = status, stdout = stdout, stderr = stderr), function(part) {
    if (is.character(part)) paste(part, collapse = "\n") else part
  })
}
