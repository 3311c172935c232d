# tests/long/test-mutants.R tries every parameter.

test_that("a campaign whose platform.xml has a wrong trunk and a wrong call is bad, and says so", {
  folder <- released("campaign")
  unlink(file.path(folder, c("speed.csv", "speed.meta"))) # or this machine's speed would count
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

test_that("a plain file has no time for a campaign's patterns if all need the runtime", {
  rows <- data.frame(pattern = smpizoo:::RUNTIME_PATTERNS, ranks = 2, size_bytes = 8)
  times <- smpizoo:::replay_patterns(rows, smpizoo:::without_mechanisms(BUSY), c("left", "right"))
  expect_identical(times, rep(NA_real_, nrow(rows)))
})

test_that("a stretch of missed sizes is bad among exact samples, and chance among scattered ones", {
  sizes <- round(10^seq(2, 3.99, length.out = 48))
  samples <- data.frame(test = "any", size_bytes = sizes, time_s = 1e-5, is_oversubscribed = FALSE)
  trial <- smpizoo:::sampled_trial(samples, "test", NULL)
  bad_rows <- function(missed) {
    simulated_s <- replace(samples$time_s, missed, 4e-5)
    table <- trial$grade(data.frame(trial$rows, simulated_s))
    table[table$verdict == "bad", ]
  }
  bad <- bad_rows(30:34)
  expect_identical(c(bad$from_bytes, bad$to_bytes), sizes[c(30, 34)])
  expect_identical(nrow(bad_rows(c(30:34, seq(1, 48, by = 4)))), 0L)
})
