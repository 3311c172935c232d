# A noisy network whose truth is known, as a platform library, and `smpi-zoo measure` on it.

# The unit tests' planted curves and campaigns.
unit_helpers <- function() {
  helpers <- new.env(parent = asNamespace("smpizoo"))
  for (name in c("helper-planted.R", "helper-rounds.R")) {
    sys.source(file.path(ROOT, "analysis", "tests", "testthat", name), helpers)
  }
  helpers
}

# Its folder, built once. Between nodes the one-way time is STEPPED and the log-normal noise 5%;
# inside a node the curve has another shape, and the noise is 10%.
noisy_truth <- local({
  folder <- NULL
  function() {
    if (is.null(folder)) {
      model <- evalq(envir = unit_helpers(), {
        model <- fit_model(planted_campaign(count = 500))
        model$curves$pingpong <- STEPPED
        noise <- function(sd) {
          quantiles <- rbind(stats::qlnorm(NOISE_PROBABILITIES, -sd^2 / 2, sd))
          bands <- list(from_bytes = 0, probabilities = NOISE_PROBABILITIES, quantiles = quantiles)
          list(bands = bands)
        }
        model$noise <- lapply(model$noise, function(measured) noise(0.05))
        model$inside <- list(
          range_bytes = c(1, 1e7), pingpong = planted_curve(c(0, 0.3, 10), c(300, 2, 8)),
          noise = noise(0.1)
        )
        model
      })
      made <- scratch("truth")
      smpizoo::export_platform(model, made, noisy = TRUE)
      folder <<- made
    }
    folder
  }
})

# A launcher that runs the benchmark's SimGrid build on the folder's library.
noisy_launcher <- function(folder, hosts) {
  script <- scratch("launcher")
  hostfile <- scratch("hostfile")
  writeLines(hosts, hostfile)
  writeLines(c("#!/bin/sh", 'bench=$1 && shift && cd "$(dirname "$0")"', paste(
    "exec smpirun -np", length(hosts), "-platform", file.path(folder, "platform-noisy.so"),
    "-hostfile", hostfile, '--cfg=smpi/simulate-computation:no "$bench-smpi" "$@"'
  )), script)
  Sys.chmod(script, "755")
  script
}

# Returns the new campaign's folder. The budget is in simulated seconds.
measure_noisy <- function(options, folder = noisy_truth(), hosts = c("left", "right"), seed = 1) {
  campaign <- scratch()
  succeed(smpi_zoo(
    "measure", "-o", campaign, "--launcher", noisy_launcher(folder, hosts),
    "--seed", sub("none", 1, seed), "--patience", 600, options,
    env = c(SMPI_ZOO_SEED = seed), timeout_s = 900
  ))
  campaign
}

# The one-way times that the folder's library gives ping-pongs of these sizes.
noisy_pingpongs <- function(size_bytes, ...) {
  plan <- scratch("plan.csv")
  writeLines(sprintf("pingpong,%.0f", size_bytes), plan)
  options <- c("--only", "zoo", "--budget", 1e5, "--plan", plan)
  campaign <- smpizoo::read_campaign(measure_noisy(options, ...))
  smpizoo:::sample_times(campaign, seq_along(size_bytes))
}

# The widths in bytes of the 95% intervals on STEPPED's breakpoints, and their true errors.
stepped_breakpoints <- function(campaign) {
  helpers <- unit_helpers()
  model <- smpizoo::fit_model(smpizoo::read_campaign(campaign))
  found <- helpers$intervals_on_truth(model, helpers$STEPPED)[1:3, ]
  data.frame(width = found$high - found$low + 1, error = abs(found$estimate - found$truth))
}

validated <- function(campaign, platform) {
  smpizoo::validate(smpizoo::read_campaign(campaign), platform = file.path(campaign, platform))
}

# The mean error of the ping-pongs in one `place` of a validation.
place_error <- function(validation, place, column) {
  rows <- validation$places[validation$places$place == place, ]
  stats::weighted.mean(rows[[column]], rows$observations)
}

ZOO_ONLY <- c("--only", "zoo", "--max-size", "2MB")

# No interval is tighter than the very byte.
expect_ten_times_tighter <- function(after, before) {
  expect_true(all(after$width <= pmax(before$width / 10, 1) & after$error <= after$width))
}
