# `smpi-zoo simulate` as a user meets it, on the released campaign: four nodes at 400 Mbit/s, with a
# trunk of 200 Mbit/s between node2 and node3.

CAMPAIGN <- released("campaign")
SUBJECT <- compile("subject.c", "smpicc")
EXACT <- "--cfg=smpi/simulate-computation:no"
SLEEP_S <- 0.01

simulate <- function(...) smpi_zoo("simulate", CAMPAIGN, EXACT, ...)

# The result also has the `row` of its CSV file, and what its `ranks` printed.
send_megabyte <- function(...) {
  csv <- scratch("prediction.csv")
  result <- succeed(simulate(..., "--csv", csv, "--", SUBJECT, "send", 1000000L))
  ranks <- utils::read.csv(text = result$stdout, header = FALSE, col.names = c("rank", "host", "s"))
  c(result, list(row = utils::read.csv(csv), ranks = ranks[order(ranks$rank), ]))
}

expect_rate <- function(predicted_s, bytes_per_s) {
  testthat::expect_equal(1e6 / (predicted_s - SLEEP_S) / bytes_per_s, 1, tolerance = 0.1)
}

test_that("the program keeps its words, its folder and its streams, wherever it lies", {
  folder <- scratch(ODD_NAME)
  dir.create(folder)
  file.copy(SUBJECT, file.path(folder, "my program"))
  words <- c("a  b", "", "*", "--help", "--cfg=x:y", "--", "$(touch ran)", "it's", "\u00e9")
  command <- c("smpi-zoo", "simulate", CAMPAIGN, "--", "./my program", "echo", words)
  result <- succeed(run_program(c("sh", "-c", 'echo typed | "$@"', "sh", command), wd = folder))
  expect_match(result$stderr, "warning: SimGrid keeps the argument -- from the program")
  lines <- c(normalizePath(folder), "typed", sprintf("[%s]", setdiff(words, "--")))
  expect_identical(result$stdout, paste0(lines, "\n", collapse = ""))
  expect_match(result$stderr, "its own complaint\n.*\nPredicted time: [^\n]*4 ranks on 4 nodes\n$")
  expect_no_match(result$stderr, "INFO")
  expect_identical(list.files(folder), "my program")
})

test_that("the prediction is the program's own time, split by kind", {
  result <- send_megabyte("--nodes", 2)
  row <- result$row
  expect_equal(row$predicted_s / max(result$ranks$s), 1, tolerance = 1e-4)
  expect_rate(row$predicted_s, goodput(400))
  expect_equal(row$computing_s / SLEEP_S, 1, tolerance = 1e-3)
  expect_match(result$stderr, "computing +10 ms .*point to point +2[0-9.]+ ms")
  expect_no_match(result$stderr, "Extrapolated")
})

test_that("ranks fill the nodes in order, or follow a hostfile", {
  filled <- send_megabyte("--nodes", 6, "--ranks-per-node", 2)
  expect_identical(rle(filled$ranks$host)$lengths, rep(2L, 6))
  expect_match(filled$stderr, "Extrapolated: .*12 ranks on 6 nodes")
  hosts <- c("node4", "node4", "node1")
  writeLines(hosts, hostfile <- scratch("hosts"))
  listed <- send_megabyte("--hostfile", hostfile)
  expect_identical(listed$ranks$host, hosts)
  expect_rate(listed$row$predicted_s, goodput(200))
})

test_that("--platform gives its links but not its configuration, and --cfg wins", {
  folder <- planted_platform(c("smpi/bw-factor" = "0:0.1"), bandwidth_bytes_per_s = 1e7)
  links <- c("--nodes", 2, "--platform", file.path(folder, "platform.xml"))
  given <- send_megabyte(links)
  expect_identical(given$ranks$host, c("node-1", "node-2"))
  expect_rate(given$row$predicted_s, 1e7)
  halved <- send_megabyte(links, "--cfg=smpi/bw-factor:0:0.5")
  expect_rate(halved$row$predicted_s, 5e6)
  expect_match(halved$stderr, "SMPI's own tables time them")
})

test_that("collectives that are handed to SimGrid still give their values", {
  program <- compile("link_traffic.c", "smpicc")
  for (option in c("--without=collectives", "--without=all", "--cfg=smpi/alltoall:pair")) {
    result <- succeed(simulate(option, "--", program, "alltoall", 1000000L, 1))
    # Four blocks cross the trunk each way.
    expect_gt(as.numeric(result$stdout), 0.95 * 4e6 / goodput(200))
  }
})

test_that("--print gives a line that takes the same time", {
  printed <- succeed(simulate("--print", "-o", scratch(), "--", SUBJECT, "send", 1000000L))
  by_hand <- succeed(run_program(c("sh", "-c", printed$stdout)))
  expect_identical(by_hand$stdout, send_megabyte()$stdout)
})

test_that("a sweep gives a row for each combination, and a plot", {
  result <- send_megabyte("--nodes", "2,4", "--bandwidth", "1x,0.5x")
  rows <- result$row
  expect_identical(rows$nodes, c(2L, 2L, 4L, 4L))
  Map(expect_rate, rows$predicted_s, goodput(c(400, 200, 200, 100)))
  plot <- find_all(result$stderr, "\\S+[.]png")
  expect_identical(readBin(plot, "raw", 4)[-1], charToRaw("PNG"))
})

test_that("a run that goes wrong has status 1, and names its ranks and calls", {
  messages <- c(
    deadlock = "rank 0 waits in MPI_Barrier.*rank 1 waits in MPI_Recv, .* from rank 0 \\(tag 7\\)",
    abort = "rank 1 called MPI_Abort with code 5", crash = "rank 1 crashed with SIGSEGV",
    fail = "ended with status 3"
  )
  for (ending in names(messages)) {
    result <- simulate("--nodes", 2, "--", SUBJECT, ending)
    expect_refusal(result, messages[[ending]])
    expect_no_match(result$stderr, "Predicted time")
    expect_identical(result$stdout, "")
  }
  expect_refusal(simulate("--", compile("subject.c"), "echo"), "smpicc")
})

test_that("a deadlock whose ranks poll ends too, and says how to let them go on", {
  result <- simulate("--nodes", 2, "--", compile("polls.c", "smpicc"), "endless")
  expect_refusal(result, "rank 1 waits in MPI_Test.*--without watchdog")
})

test_that("a released trace is predicted, and set beside its own run", {
  log <- released("spy-log")
  csv <- scratch("prediction.csv")
  result <- succeed(simulate("--trace", log, "--against", log, "--csv", csv))
  expect_identical(result$stdout, "")
  expect_no_match(result$stderr, "warning")
  real_s <- max(utils::read.csv(file.path(log, "ranks.csv"))$span_s)
  error <- 100 * (utils::read.csv(csv)$predicted_s / real_s - 1)
  expect_match(result$stderr, sprintf("Real time: 182 ms. Error: %+.1f%%", error), fixed = TRUE)
  expect_match(result$stderr, "computing +122 ms +122 ms .*point to point.*MPI_Allreduce")
})

test_that("--against warns of another library, of shared cores and of another placement", {
  one_core <- c("taskset", "-c", parallel::mcaffinity()[1] - 1)
  words <- c(launcher("openmpi", 2), compile("subject.c", "mpicc.openmpi"), "send", 1000000L)
  real <- succeed(spy(words, before = one_core))
  said <- send_megabyte("--nodes", 2, "--against", real$log)$stderr
  expect_match(said, "the real run used .?Open MPI.*the campaign .?MPICH")
  expect_match(said, "ranks shared cores in the real run")
  expect_match(said, "placed its ranks on the nodes in another way")
})

test_that("mistakes are refused before anything runs", {
  program <- c("--", SUBJECT, "echo")
  expect_refusal(simulate(), "give a program after --, or --trace", 2L)
  expect_refusal(simulate("./a.out", 5), "if ./a.out is the program, put -- before it", 2L)
  expect_refusal(simulate("--nodes", "2,,4", program), "'2,,4' has an empty place", 2L)
  expect_refusal(simulate("--nodes", "2,0", program), "--nodes", 2L)
  expect_refusal(simulate("--without", "luck", program), "--without takes .*not 'luck'", 2L)
  expect_refusal(simulate("--nodes", 2, "--hostfile", "h", program), "does not go with", 2L)
  expect_refusal(simulate("--", "absent"), "cannot find the program absent")
  expect_refusal(smpi_zoo("simulate", tempdir(), program), "run `smpi-zoo fit` first")
})
