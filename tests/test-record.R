# Simulated runs as logs, and logs as OTF2.

PROGRAM <- compile("recorded.c", "smpicc")
codes <- function(prediction) smpizoo:::finding_codes(prediction$findings)

test_that("a recorded run replays to its own time, between nodes and inside one", {
  for (nodes in c(1, 4)) {
    run <- recorded_run(PROGRAM, nodes, 4 / nodes)
    expect_equal(max(run$recorded$ranks$span_s), run$span_s, tolerance = 1e-4)
    expect_equal(sum(run$recorded$messages$bytes), 4 * 3 * 5e5)
    replay <- replay_of(run$recorded$path, record = scratch("log"))
    expect_equal(replay$span_s / run$span_s, 1, tolerance = 1e-3)
    expect_equal(replay$recorded$calls, run$recorded$calls, tolerance = 0.01)
    expect_false("timing_dependent" %in% c(codes(run), codes(replay)))
  }
})

test_that("Fortran is recorded, and gets its arguments", {
  program <- compile("../../examples/cg.f90", "smpif90")
  words <- c("--nodes", 2, "--record", log <- scratch("log"), "--", program, 12, 5)
  expect_match(succeed(smpi_zoo("simulate", RECORDED_CAMPAIGN, words))$stdout, "Result: right")
  expect_gte(sum(smpizoo::read_spy_log(log)$messages$messages), 2 * 5)
  before <- list.files(log, recursive = TRUE)
  expect_refusal(smpi_zoo("simulate", RECORDED_CAMPAIGN, utils::head(words, -1)), "status 2")
  expect_identical(list.files(log, recursive = TRUE), before)
})

RUN <- recorded_run(PROGRAM)
ANCHOR <- written_as_otf2(RUN$recorded)

archive_copy <- function() file.path(copy_of(dirname(ANCHOR)), "trace.otf2")

test_that("OTF2's own records give each message and each block of a collective", {
  foreign <- smpizoo:::load_trace(as_foreign(archive_copy()))
  expect_equal(foreign$messages[1:6], RUN$recorded$messages[1:6])
  blocks <- function(log) {
    smpizoo:::refresh_spy_tables(log$path, with_trace = TRUE)
    events <- read.csv(file.path(log$path, "trace.csv"))
    is_even <- events$action == "collective" & events$tag < 9
    events[is_even | startsWith(events$action, "block"), c("rank", "action", "peer", "bytes")]
  }
  expect_equal(blocks(foreign), blocks(RUN$recorded), ignore_attr = TRUE)
  expect_equal(replay_of(foreign$path)$span_s / RUN$span_s, 1, tolerance = 0.02)
})

test_that("a cut or foreign archive is refused", {
  expect_damage <- function(file, kept_share, message) {
    anchor <- archive_copy()
    path <- file.path(dirname(anchor), file)
    bytes <- readBin(path, "raw", kept_share * file.size(path))
    if (kept_share > 0) writeBin(bytes, path) else unlink(path)
    expect_error(smpizoo:::load_trace(anchor), message, class = "smpizoo_error")
  }
  for (share in c(0, 0.1, 0.5, 0.9)) {
    expect_damage("trace/2.evt", share, "cut or damaged")
    expect_damage("trace.def", share, "cut or damaged")
  }
  expect_error(smpizoo:::load_trace(written_file("text.otf2", "words")), "no OTF2 archive")
  expect_error(smpizoo:::load_trace(written_file("trace.paje", "words")), "FILE.otf2")
})

test_that("Score-P's trace replays with all its messages", {
  folder <- shared_path("data", "traces", "stencil4d-64")
  replayed <- replay_of(file.path(folder, "traces.otf2"), record = scratch("log"))$recorded
  expect_equal(colSums(replayed$messages[3:6]), 1024 * c(1, 262144, 1, 262144), ignore_attr = TRUE)
  expect_length(unique(replayed$resources$host), 2)
})

test_that("SimGrid's tracing, and a log in a campaign or over a real one, are refused", {
  simulate <- function(...) smpi_zoo("simulate", RECORDED_CAMPAIGN, ..., "--", PROGRAM)
  expect_refusal(simulate("--cfg=tracing:yes"), "--record", 2L)
  expect_refusal(simulate("--record", RECORDED_CAMPAIGN), "holds a campaign", 2L)
  expect_refusal(simulate("--record", released("spy-log")), "log of a real run", 2L)
})
