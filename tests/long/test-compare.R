launch_at <- function(rate, budget_s = 4) {
  campaign <- scratch()
  measure <- c("smpi-zoo", "measure", "--only", "zoo", "--budget", budget_s, "-o", campaign)
  succeed(on_testbed(c("--rate", rate), measure))
  campaign
}

test_alone("after three launches at 200 Mbit/s, at most one of ten more differs, and 180 does", {
  baseline <- vapply(rep("200mbit", 3), launch_at, "")
  later <- vapply(rep("200mbit", 10), launch_at, "")
  slower <- launch_at("180mbit")
  results <- lapply(later, function(campaign) smpi_zoo("compare", baseline, campaign))
  flagged <- Filter(function(result) result$status != 0, results)
  cat(length(flagged), "of ten launches at 200 Mbit/s were flagged\n")
  for (result in flagged) cat(result$stdout)
  expect_lte(length(flagged), 1)
  result <- smpi_zoo("compare", baseline, slower)
  # On a disturbed machine such launches say that they are too short: once more, as the manual does.
  if (result$status == 0 && grepl("too short or too disturbed", result$stdout)) {
    result <- smpi_zoo("compare", vapply(paste0(c(200, 200, 200, 180), "mbit"), launch_at, "", 10))
  }
  expect_identical(result$status, 1L)
  expect_match(result$stdout, "- (pingpong|send|recv) from [0-9]+ kB to [^:]*: (9|1[0-5])% slower")
})
