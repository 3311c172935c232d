# The time and the weight of a default run's page, and the time to compare and to pool.
campaign <- scratch()
succeed(on_testbed(c("--nodes", 4), c("smpi-zoo", "measure", "-o", campaign), timeout_s = 300))
succeed(smpi_zoo("fit", campaign))
invisible(smpi_zoo("validate", campaign))
figure("report of a default run on four nodes", elapsed_s(succeed(smpi_zoo("report", campaign))),
  "s",
  at_most = 30
)
page <- file.path(campaign, "report.html")
figure("its page", file.size(page) / 1e6, "MB", at_most = 5)
figure("its figures, as Chromium shows them", length(expect_sound_page(page)$image_widths))
unlink(file.path(campaign, "validation.json"))
figure("the same, replaying first", elapsed_s(succeed(smpi_zoo("report", campaign))), "s",
  at_most = 30
)

planted <- simulated_campaign(budget_s = 0.5)
runs <- vapply(1:30, function(seed) disturbed_campaign(planted, seed = seed), "")
samples <- zoo_metadata(planted)[["Samples"]]
figure(
  sprintf("compare 4 campaigns of %s samples", samples),
  elapsed_s(succeed(smpi_zoo("compare", runs[1:4]))), "s"
)
figure(
  sprintf("pool and fit 30 campaigns of %s samples", samples),
  elapsed_s(succeed(smpi_zoo("fit", runs, "-o", scratch()))), "s"
)
