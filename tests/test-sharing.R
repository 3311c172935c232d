# Jumbo runs inside SimGrid on networks whose sharing is known, and the export must share alike.

test_that("a limiter and a loopback come back, and wrong sharing is called bad", {
  truth <- shared_network(planted_cluster("all", "1-4", 'limiter_link="1.5GBps"'))
  export <- calibrated_sharing(truth)
  expect_match(export$said, "no interference")
  expect_match(export$said, "Two elephants split 50/50")
  rows <- read_result(export$folder, "jumbo-summary.csv")
  expect_equal(rows$subject_share[rows$test == "pairs"], 0.5, tolerance = 1e-3)
  expect_same_rates(export$folder, truth, list(c(1, 2, 2, 1), c(1, 2, 1, 3, 4, 4)))
  expect_match(succeed(smpi_zoo("validate", export$folder))$stdout, "Verdict: good")
  # The truth keeps SMPI's default collectives, which are unsafe and so never exported.
  lines <- readLines(file.path(export$folder, "platform.xml"))
  names <- paste(names(smpizoo:::SAFE_ALGORITHMS), collapse = "|")
  alike <- file.path(export$folder, "alike.xml")
  writeLines(grep(sprintf('id="smpi/(%s)"', names), lines, value = TRUE, invert = TRUE), alike)
  patterns <- smpizoo::validate(smpizoo::read_campaign(export$folder), platform = alike)$patterns
  expect_lt(max(abs(patterns$error)), 0.05)

  narrowed <- shared_network(planted_cluster("all", "1-4", 'sharing_policy="SHARED"'))
  duplex <- calibrated_sharing(shared_network(planted_cluster("all", "1-4")))$folder
  judged <- smpi_zoo("validate", duplex, "--platform", file.path(narrowed, "platform.xml"))
  expect_identical(judged$status, 1L)
  expect_match(judged$stdout, "the link used in both directions from \\S+ to \\S+ is off")
})

test_alone("--busy-cores keeps threads computing, and the campaign records them", {
  campaign <- scratch()
  launcher <- processx::process$new("timeout", c(
    "60", "mpiexec.mpich", "-n", "2", "smpi-zoo-bench", "-o", campaign, "--only", "speed",
    "--budget", "1", "--busy-cores", "3"
  ))
  while (launcher$is_alive() && !file.exists(file.path(campaign, "speed.csv"))) Sys.sleep(0.01)
  ranks <- Filter(
    function(child) ps::ps_name(child) == "smpi-zoo-bench",
    ps::ps_children(launcher$as_ps_handle(), recursive = TRUE)
  )
  expect_identical(diff(range(vapply(ranks, ps::ps_num_threads, 1L))), 3L)
  launcher$wait()
  expect_identical(read.dcf(file.path(campaign, "speed.meta"))[[1, "Busy-Cores"]], "3")
})
