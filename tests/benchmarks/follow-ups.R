# What follow-ups gain, how often the intervals hold, and how close the noisy library comes.
# About 8 minutes.

planting <- unit_helpers()
places <- c("a jump of 20%", "a jump of 100%", "a change of slope")

# The real benchmark and planner inside SimGrid, with 5% noise and one budget in simulated seconds.
located <- lapply(c(random = 0, followed = 3), function(rounds) {
  options <- c("--only", "zoo", "--budget", 6, "--rounds", rounds)
  trials <- lapply(1:9, function(seed) stepped_breakpoints(measure_noisy(options, seed = seed)))
  lapply(c(width = "width", error = "error"), function(name) rowMeans(sapply(trials, `[[`, name)))
})
for (i in 1:3) {
  figure(paste("interval on", places[i], "from random sizes"), located$random$width[i], "B")
  gain <- located$random$width[i] / located$followed$width[i]
  figure("  times tighter with follow-ups", gain, "x", at_least = if (i < 3) 10 else -Inf)
  figure("  true error from random sizes", located$random$error[i], "B")
  figure("  true error with follow-ups", located$followed$error[i], "B")
}

report_coverage <- function(name, trials) {
  coverage <- 100 * tapply(trials$holds, trials$parameter, mean)
  for (parameter in names(coverage)) {
    # Follow-ups find the very byte of a jump, and that interval cannot miss 5% of the time.
    is_exact <- parameter == "from_bytes" && endsWith(name, "followed up")
    figure(sprintf("95%% intervals that hold %s, %s", parameter, name), coverage[[parameter]], "%",
      at_least = 88, at_most = if (is_exact) Inf else 99
    )
  }
}
for (name in names(planting$NOISES)) {
  measure <- function() planting$random_pingpongs(2000, noise = planting$NOISES[[name]])
  report_coverage(name, planting$planted_trials(200, measure))
}
report_coverage("correlated, followed up", planting$planted_trials(200, function() {
  planting$followed_pingpongs(2000, noise = planting$NOISES$correlated)
}))

counts <- planting$restless_breakpoints(201:300)
figure("restless campaigns with a false breakpoint, of 100", counts[["false"]], at_most = 5)
figure("  in which both jumps are found", counts[["found"]])

noisy_validation <- function(name, campaign) {
  succeed(smpi_zoo("fit", campaign, "--noisy"))
  validation <- validated(campaign, "platform-noisy.so")
  worst <- 100 * max(abs(validation$noise$error))
  figure(paste("worst percentile of a decade on", name), worst, "%", at_most = 10)
  validation
}

options <- c("--only", "zoo,jumbo", "--budget", 90, "--rounds", 3)
testbed <- noisy_validation("the testbed", testbed_campaign(c("--rate", "200mbit"), options))
for (place in c("between nodes", "inside a node")) {
  error <- 100 * place_error(testbed, place, "library_error")
  figure(paste("the library's ping-pong error", place), error, "%", at_most = 15)
}

taurus <- scratch()
succeed(smpi_zoo("fit", shared_path("data", "clusters", "taurus"), "-o", taurus))
invisible(noisy_validation("taurus", taurus))
