# Slurm's shortest limit is a minute, and it strikes up to 30 s late.

test_alone("a run that the time limit ends is fitted, and its state says why it ended", {
  folder <- scratch("session")
  result <- succeed(testbed_script(c("--rate", "200mbit", "--slurm"), c(
    "! smpi-zoo sbatch --campaign cut -t 1 --budget 600 --wait"
  ), folder, timeout_s = 300))
  expect_match(result$stdout, "cut +partial +logs/job-1.out: CANCELLED AT .* DUE TO TIME LIMIT")
  expect_identical(recorded(file.path(folder, "cut"), "Stopped-By"), "SIGTERM")
  expect_fitted_as_partial(file.path(folder, "cut"))
})
