# `simulate` gives no confident answer that it cannot back, and ignores no option.

TRAFFIC <- compile("link_traffic.c", "smpicc")
PINGPONG <- c("--cfg=smpi/simulate-computation:no", "--", TRAFFIC, "pingpong", 1000000L, 2)

# The result also has the `row` of its table.
predicted <- function(folder, ...) {
  csv <- scratch("prediction.csv")
  result <- succeed(smpi_zoo("simulate", folder, "--csv", csv, ...))
  c(result, list(row = utils::read.csv(csv)))
}

job_of <- function(folder, ...) {
  smpizoo:::open_job(folder, list(command = TRAFFIC, cfg = "smpi/simulate-computation:no", ...))
}

test_that("one machine has no network unless it is given, and its export says so", {
  folder <- scratch()
  expect_warning(smpizoo::export_platform(one_machine_model(), folder, 16), "no network was meas")
  expect_match(read_all(file.path(folder, "platform.xml")), "<!-- [^>]*no network was measured")
  expect_refusal(smpi_zoo("simulate", folder, PINGPONG), "no network for 16 nodes.*--platform")
  expect_error(job_of(folder, nodes = "1,2", bandwidth = "1Gbit/s"), "no network for 2 nodes")
  given <- predicted(folder, "--nodes", 2, "--latency", "2us", "--bandwidth", "1Gbit/s", PINGPONG)
  expect_equal(as.numeric(given$stdout) / (4 * 1e6 / 125e6), 1, tolerance = 0.01)
  expect_equal(unlist(given$row[c("latency_s", "bytes_per_s")]) / c(2e-6, 125e6), c(1, 1),
    ignore_attr = TRUE
  )
  unused <- job_of(folder, nodes = "1", `ranks-per-node` = "2", bandwidth = "1Gbit/s")
  expect_true("network_unused" %in% smpizoo:::finding_codes(unused$findings))
})

test_that("a verdict survives a change of size, and less evidence never narrows the range", {
  folder <- fit_machine()
  standing <- function(path = folder) smpizoo:::campaign_standing(path)
  doubt <- function(...) sqrt(sum(standing(...)$margins^2))
  codes <- function(...) smpizoo:::finding_codes(standing(...)$findings)
  unvalidated <- doubt()
  expect_identical(codes(), "unvalidated")
  succeed(smpi_zoo("validate", folder))
  sound <- doubt()
  expect_lt(sound, unvalidated)
  expect_length(codes(), 0)

  validation <- smpizoo::read_validation(folder)
  smpizoo:::write_validation(replace(validation, "verdict", "bad"), folder)
  bad <- doubt()
  expect_gt(bad, sound)
  succeed(smpi_zoo("fit", folder, "--nodes", 8, "-o", larger <- scratch()))
  succeed(smpi_zoo("fit", folder, "--nodes", 8))
  for (path in c(folder, larger)) {
    expect_identical(codes(path), "verdict_bad")
    expect_identical(doubt(path), bad)
  }
  succeed(smpi_zoo("fit", folder, "--torus", "2x2"))
  expect_gte(doubt(), bad)
  result <- predicted(folder, PINGPONG)
  expect_match(result$stderr, "was bad before its last fit.*is not validated, so the range is wide")
  in_mpi_s <- result$row$predicted_s - result$row$computing_s
  expect_gte((result$row$high_s - result$row$predicted_s) / in_mpi_s, 0.999 * expm1(bad))
})

test_that("a new fit keeps the last one's machine and node types, or says that it does not", {
  fast <- fit_machine(input = network_table(1e9))
  tree <- written_file("topology.conf", FOUR_RACKS)
  folder <- fit_machine("--topology", tree, "--kinds", paste0("n[01-04]=", fast))
  machine <- function() smpizoo::read_model(folder)$machine
  first <- machine()
  said <- succeed(smpi_zoo("fit", folder, "--nodes", 8))$stderr
  expect_match(said, "Kept the last fit's machine, from .*topology.conf, with its --kinds")
  expect_equal(machine(), first)
  said <- succeed(smpi_zoo("fit", folder, "--fat-tree", "2x4"))$stderr
  expect_match(said, "the last fit's --kinds went with its machine")
  succeed(smpi_zoo("fit", folder, "--topology", "none"))
  expect_null(machine())
})

test_that("an option that could have no effect is refused", {
  folder <- released("campaign")
  log <- released("spy-log")
  refused <- function(message, ...) expect_error(job_of(folder, ...), message)
  refused("has 2 ranks, and cannot fill --nodes 256", against = log, nodes = "256")
  refused("--noisy would have no effect with --without all", noisy = TRUE, without = "all")
  refused("--latency would have no effect with --without lat", latency = "2x", without = "latency")
  traced <- function(...) smpizoo:::open_job(folder, list(trace = log, ...))
  expect_error(traced(nodes = "256"), "has 2 ranks, and cannot fill --nodes 256")
  expect_error(traced(`ranks-per-node` = "8"), "cannot fill --ranks-per-node 8")
  expect_error(traced(cfg = "smpi/cpu-threshold:1"), "a trace keeps its own computing")
  expect_error(job_of(fit_machine(), noisy = TRUE), "--noisy needs single samples")
  twice <- smpi_zoo("simulate", folder, "--nodes", 2, "--nodes=4", PINGPONG)
  expect_refusal(twice, "--nodes is given twice", 2L)
})

test_that("with --platform, what is extrapolated is said of the file's hosts", {
  model <- smpizoo::read_model(released("campaign"))
  request <- list(nodes = 6, ranks_per_node = 3, file = smpizoo:::platform_file(fast_cluster(6)))
  said <- smpizoo:::say_findings(smpizoo:::scenario(model, request)$extrapolations)
  speed <- smpizoo:::three_digits(2e9 / smpizoo:::host_speed(model$node))
  expect_match(said[1], sprintf("those of .*fast.xml, whose hosts compute at %s times", speed))
  expect_match(said[2], "3 ranks share the 2 cores that .*fast.xml gives the host h0")
  expect_no_match(toString(said), "switch|each host has")
})

test_that("a simulation that cannot start or go on names the cause", {
  folder <- released("campaign")
  simulate <- c("smpi-zoo", "simulate", folder, "--nodes", 2)
  invalid <- written_file("bad.xml", sub("core=", "kernels=", readLines(fast_cluster(2))))
  result <- run_program(c(simulate, "--platform", invalid, PINGPONG))
  expect_refusal(result, "before MPI_Init. SimGrid said: .*Invalid XML.*kernels")

  # The program is copied for each rank.
  dir.create(small <- scratch("small tmp"))
  mount <- 'mount -t tmpfs -o size="$1" tmpfs "$TMPDIR" && shift && exec "$@"'
  within <- function(size, ...) {
    words <- c("unshare", "-rm", "sh", "-c", mount, "sh", size, simulate, ..., PINGPONG)
    run_program(words, c(TMPDIR = small))
  }
  expect_match(succeed(within("50m"))$stderr, "Predicted time")
  expect_refusal(within("600k", "--ranks-per-node", 50), "temporary folder .*small tmp is full")

  stacks <- c("--ranks-per-node", 20, "--cfg=contexts/stack-size:1000000")
  limited <- run_program(c("prlimit", "--as=8000000000", simulate, stacks, PINGPONG))
  expect_refusal(limited, "memory")

  talking <- c(simulate, PINGPONG, rep(c("near", 1, 1), 3000))
  closed <- run_program(c("bash", "-c", '"$@" | true; exit "${PIPESTATUS[0]}"', "bash", talking))
  expect_refusal(closed, "closed its pipe")
  for (failed in list(result, limited, closed)) expect_no_match(failed$stderr, "smpicc")
})
