# The speed and the memory of `smpi-zoo fit`, start-up included.

# Seconds and the peak of resident bytes, for the quickest of some runs.
fit_cost <- function(input, runs = 3) {
  costs <- replicate(runs, {
    log <- scratch("time")
    output <- if (dir.exists(input)) input else scratch()
    words <- c("/usr/bin/time", "-f", "%e %M", "-o", log, "smpi-zoo", "fit", input, "-o", output)
    succeed(run_program(words, timeout_s = 900))
    scan(log, quiet = TRUE) * c(1, 1024)
  })
  list(seconds = min(costs[1, ]), bytes = max(costs[2, ]))
}

planting <- new.env(parent = asNamespace("smpizoo"))
sys.source("analysis/tests/testthat/helper-planted.R", planting)

planted_cost <- function(samples, runs) {
  folder <- scratch()
  on.exit(unlink(folder, recursive = TRUE))
  campaign <- planting$planted_campaign(count = samples / 4, noise = 0.05, outliers = 0.01)
  campaign$zoo$start_s <- round(campaign$zoo$start_s, 6)
  campaign$zoo$duration_s <- signif(campaign$zoo$duration_s, 7)
  smpizoo:::save_campaign(campaign, folder)
  rm(campaign)
  gc()
  fit_cost(folder, runs)
}

costs <- Map(planted_cost, c(1e5, 1e6, 1e7), runs = c(3, 2, 1))
seconds <- vapply(costs, `[[`, 1, "seconds")
figure("fit of 100 thousand samples", seconds[1], "s")
figure("fit of 1 million samples, against 100 thousand", seconds[2] / seconds[1], "x", at_most = 12)
figure("fit of 10 million samples, against 1 million", seconds[3] / seconds[2], "x", at_most = 12)
figure("fit of 10 million samples", seconds[3], "s")
figure("fit of 10 million samples: peak memory", costs[[3]]$bytes / 1e9, "GB", at_most = 2)

stampede <- file.path(shared_path("data", "clusters", "stampede"), "stampede")
figure("fit of stampede's files", fit_cost(stampede)$seconds, "s", at_most = 3)
