# What was measured stays when processes are killed.

ranks_of <- function(process) {
  Filter(function(child) process_name(child) == "smpi-zoo-bench", descendants(process))
}

test_alone("after SIGKILL to every process, the samples reach to the last 2 s", {
  campaign <- scratch()
  process <- start_measuring(campaign)
  last_start_s <- function() max(suppressWarnings(smpizoo::read_campaign(campaign))$zoo$start_s)
  since <- Sys.time()
  Sys.sleep(2.5)
  measured_s <- as.numeric(Sys.time() - since, units = "secs")
  process$kill_tree()
  expect_gt(last_start_s(), measured_s - 2)
  expect_fitted_as_partial(campaign)
})

test_alone("a dead rank ends the run, and its samples stay", {
  campaign <- scratch()
  process <- start_measuring(campaign)
  children <- descendants(process)
  ps::ps_kill(ranks_of(process)[[2]])
  expect_refusal(finish_program(process), "did not finish.*The campaign is partial")
  wait_until_gone(children)
  expect_gt(nrow(suppressWarnings(smpizoo::read_campaign(campaign))$zoo), 1000)
})
