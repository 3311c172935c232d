# Networks and runs that once gave a plausible wrong model, and what each must come to.

# A fresh copy of a campaign of tests/stored.
stored_campaign <- function(name) {
  copy <- scratch(name)
  utils::untar(file.path(ROOT, "tests", "stored", paste0(name, ".tar.xz")), exdir = dirname(copy))
  copy
}

# Each finding's gravity, by its code.
gravities <- function(findings) {
  stats::setNames(vapply(findings, `[[`, "", "gravity"), vapply(findings, `[[`, "", "code"))
}

# What SimGrid gives one long message between two nodes of the testbed, against the planted rate.
expect_rate <- function(campaign, hosts, mbit_per_s, tolerance) {
  rate <- simulated_rates(campaign, hosts, 2e7)
  testthat::expect_equal(rate / goodput(mbit_per_s), 1, tolerance = tolerance)
}

# `cause` must be among the reasons that validate prints by default, however its lines are wrapped.
expect_verdict_names <- function(campaign, cause, verdicts) {
  said <- gsub("\\s+", " ", smpi_zoo("validate", campaign)$stdout)
  testthat::expect_match(said, cause)
  testthat::expect_match(said, sprintf("Verdict: (%s)", paste(verdicts, collapse = "|")))
}
