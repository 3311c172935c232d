# The first release's example is of format version 1: every later release must open all of it.

test_that("the first example's stored platform still holds", {
  stored <- released("example")
  campaign <- smpizoo::read_campaign(stored)
  campaign$speed <- NULL # the stored smpi/host-speed is that of the machine that fitted
  expect_true(smpizoo::validate(campaign)$verdict %in% c("good", "usable"))
  exported <- scratch()
  smpizoo::export_platform(smpizoo::read_model(stored), exported)
  expect_equal(simulated_rates(exported, c("node1", "node2")), goodput(200), tolerance = 0.02)
})

test_that("fitting the example again finds the testbed's rate and its sharing", {
  fitted <- scratch()
  succeed(smpi_zoo("fit", released("example"), "-o", fitted))
  both_ways <- simulated_rates(fitted, c("node1", "node2", "node2", "node1"))
  expect_equal(both_ways, rep(goodput(200), 2), tolerance = 0.03)
  same_way <- simulated_rates(fitted, c("node1", "node2", "node1", "node2"))
  expect_equal(same_way, rep(goodput(100), 2), tolerance = 0.03)
})
