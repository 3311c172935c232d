# tests/long/test-mutants.R tries every parameter.

test_that("a campaign whose platform.xml has a wrong trunk and a wrong call is bad, and says so", {
  folder <- released("campaign")
  for (name in c("trunk bandwidth", "iprobe")) {
    mutant <- mutate_platform(folder, measured_parameters()[[name]], 4)
    file.copy(mutant, folder, overwrite = TRUE)
  }
  result <- smpi_zoo("validate", folder)
  expect_identical(result$status, 1L)
  expect_match(result$stdout, "mean error of +simulate +platform.xml +SMPI default")
  reasons <- smpizoo::caveats(smpizoo::read_validation(folder))
  expect_match(reasons[1], "^in platform.xml, a flow .*trunk.* factor of [34].*too fast")
  expect_match(reasons[2], "^in platform.xml, the cost of MPI_Iprobe .* factor of 4 [(]too slow")
  expect_match(reasons, "trunk|MPI_Iprobe|of 4 ranks")
})

test_that("costs or full nodes that took six times as long as was fitted are bad, and named", {
  folder <- planted_runtime_campaign(BUSY, 1, "100kB")
  campaign <- smpizoo::read_campaign(folder)
  model <- smpizoo::fit_model(campaign)
  for (name in c("costs", "fullnode")) {
    expect_identical(runtime_verdict(campaign, model, name)$reasons, character())
    slower <- campaign
    slower[[name]]$duration_s <- 6 * slower[[name]]$duration_s
    judged <- runtime_verdict(slower, model, name)
    expect_identical(judged$verdict, "bad")
    expect_match(judged$reasons, sprintf("[(]%s: .*too fast", name))
  }
})
