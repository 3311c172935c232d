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
