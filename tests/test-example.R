# The committed campaign is of format version 1: every later release must open all of it.

test_that("the example campaign opens whole, and its stored platform still holds", {
  stored <- file.path(ROOT, "results", "example")
  campaign <- smpizoo::read_campaign(stored)
  for (table in c("zoo", "calls", "followup", "jumbo", "local", "patterns", "speed")) {
    rows <- length(readLines(file.path(stored, paste0(table, ".csv")))) - 1
    expect_equal(nrow(campaign[[table]]), rows, label = table)
  }
  expect_true(smpizoo::validate(campaign)$verdict %in% c("good", "usable"))
  exported <- scratch()
  smpizoo::export_platform(smpizoo::read_model(stored), exported)
  expect_equal(simulated_rates(exported, c("node1", "node2")), goodput(200), tolerance = 0.02)
})

test_that("fitting the example again finds the testbed's rate and its sharing", {
  fitted <- scratch()
  succeed(smpi_zoo("fit", file.path(ROOT, "results", "example"), "-o", fitted))
  both_ways <- simulated_rates(fitted, c("node1", "node2", "node2", "node1"))
  expect_equal(both_ways, rep(goodput(200), 2), tolerance = 0.03)
  same_way <- simulated_rates(fitted, c("node1", "node2", "node1", "node2"))
  expect_equal(same_way, rep(goodput(100), 2), tolerance = 0.03)
})
