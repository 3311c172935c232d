test_that("random programs come back from OTF2 whole, and their timing is warned of", {
  withr::local_dir(dirname(scratch()))
  run <- recorded_run(c(compile_random("smpicc"), 1, 1, 25), 3, 1)
  expect_true("timing_dependent" %in% smpizoo:::finding_codes(run$findings))
  expect_true(all(c("one-sided", "collective") %in% run$recorded$calls$kind))
  anchor <- written_as_otf2(run$recorded)
  # A trace has a row of polls under the name of the first.
  unpolled <- function(log) log$calls[!grepl("Test|_Im?probe", log$calls$call), ]
  expect_equal(unpolled(smpizoo:::load_trace(anchor)), unpolled(run$recorded), ignore_attr = TRUE)
  replay_s <- function(trace) {
    job <- smpizoo:::open_job(RECORDED_CAMPAIGN, list(trace = trace))
    planned <- smpizoo:::scenario(job$model, job$requests[[1]])
    smpizoo:::predict_run(job$subject, job$model, planned)$span_s
  }
  expect_equal(replay_s(anchor) / replay_s(run$recorded$path), 1, tolerance = 1e-6)
})
