# Whatever ends a run, what was measured stays, and can be fitted.

test_alone("SIGINT stops the run in good order, and the campaign is fitted as partial", {
  campaign <- scratch("a campaign")
  process <- start_measuring(campaign)
  children <- descendants(process)
  tools::pskill(process$get_pid(), tools::SIGINT)
  expect_refusal(finish_program(process), "interrupted by SIGINT.*partial.*fit '.*a campaign'")
  wait_until_gone(children)
  expect_match(recorded(campaign, "Stopped-By"), "^SIG")
  expect_fitted_as_partial(campaign)

  samples <- tools::md5sum(file.path(campaign, "zoo.csv"))
  again <- c("measure", "--only", "zoo", "--budget", 0.2, "-o", campaign)
  expect_refusal(smpi_zoo(again), "already holds a campaign")
  succeed(smpi_zoo(again, "--retry"))
  expect_equal(tools::md5sum(file.path(campaign, "partial-1/zoo.csv")), samples, ignore_attr = TRUE)
  expect_identical(recorded(campaign, "Finished"), "yes")
  expect_refusal(smpi_zoo(again, "--retry"), "already holds a campaign")
})

test_that("a launch that hangs ends by itself, and leaves no process and no folder", {
  agent <- scratch("ssh")
  writeLines(c("#!/bin/sh", "exec sleep 600"), agent)
  Sys.chmod(agent)
  folder <- scratch("session")
  result <- succeed(testbed_script(character(), c(
    "export HYDRA_LAUNCHER_EXEC=$AGENT", "smpi-zoo measure --patience 1 -o campaign || echo $?",
    "while pgrep -x sleep >/dev/null; do :; done"
  ), folder, timeout_s = 60, env = c(AGENT = agent)))
  expect_identical(result$stdout, "1\n")
  expect_match(result$stderr, "the launch hung: it was ended after 1 s without a sign of life")
  expect_length(list.files(folder), 0)
})

test_alone("a full disk is an error that names the file, and the samples before it can be read", {
  folder <- scratch("session")
  result <- succeed(testbed_script(character(), c(
    "mkdir small; mount -t tmpfs -o size=400k small small",
    "! smpi-zoo measure --hosts node1 --only zoo --budget 20 -o small/campaign",
    "cp -R small/campaign ."
  ), folder))
  expect_match(result$stderr, "cannot write .*/small/campaign/[a-z]+.csv: No space left")
  expect_match(result$stderr, "The campaign is partial")
  expect_gt(nrow(suppressWarnings(smpizoo::read_campaign(file.path(folder, "campaign")))$zoo), 0)
})
