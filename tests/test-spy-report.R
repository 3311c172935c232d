# The spy's report, its Paje trace and its predictions.

# 100 MB/s and 50 us, so that the network outweighs whatever a busy machine adds to a trace.
slow_campaign <- local({
  platform <- planted_platform(latency_s = 50e-6, bandwidth_bytes_per_s = 1e8)
  campaign <- simulated_campaign(platform, budget_s = 20, options = c("--max-size", "1MB"))
  succeed(smpi_zoo("fit", campaign, "--nodes", 3))
  campaign
})

halo <- function(steps, cells) c(spied_program("spy_halo.c", "openmpi"), steps, cells, 0)
halo_trace <- succeed(spy(c(launcher("openmpi", 2), halo(40, 250000)), "--trace"))

report <- function(result, ...) smpi_zoo("spy", "--report", result$log, ...)

# A part of a prediction: the time that it spends above that on a network free of cost.
network_cost_s <- function(result, network) {
  times <- spy_table(result, "prediction")
  times$span_s[times$network == network] - times$span_s[times$network == "ideal"]
}

test_that("a prediction is what the network's figures give, and follows a change of them", {
  result <- succeed(report(
    halo_trace, "--campaign", slow_campaign, "--ranks-per-node", 1, "--bandwidth", "400Mbit/s"
  ))
  # Each of 40 steps sends two faces of 2 MB each way, on a duplex link.
  expect_equal(network_cost_s(halo_trace, "campaign"), 40 * 4e6 / 1e8, tolerance = 0.1)
  expect_equal(network_cost_s(halo_trace, "changed"), 40 * 4e6 / 5e7, tolerance = 0.1)
  expect_match(result$stderr, "sizes up to 2 MB lie outside the campaign's range")
  page <- xml2::read_html(file.path(halo_trace$log, "report.html"))
  headings <- xml2::xml_text(xml2::xml_find_all(page, "//h2"))
  wanted <- c(
    "Bottleneck", "On another network", "Traffic", "Load over time", "Time in MPI", "Sizes"
  )
  expect_identical(setdiff(wanted, headings), character())
  expect_length(xml2::xml_find_all(page, "//img"), 4)
})

test_that("every kind of call is replayed, and each message is a link of the Paje trace", {
  trace <- succeed(
    spy(c(launcher("mpich", 3), spied_program("spy_traffic.c"), "window"), "--trace")
  )
  result <- succeed(report(
    trace, "--campaign", slow_campaign, "--ranks-per-node", 1, "--latency", "100x", "--verbose"
  ))
  for (translation in c("from any source", "cancelled", "creations of a communicator")) {
    expect_match(result$stdout, translation)
  }
  expect_gt(network_cost_s(trace, "changed"), 10 * network_cost_s(trace, "campaign"))

  dumped <- succeed(run_program(c("pj_dump", "-u", "-l", 9, file.path(trace$log, "trace.paje"))))
  lines <- grep("^Link", strsplit(dumped$stdout, "\n")[[1]], value = TRUE)
  links <- read.csv(text = lines, header = FALSE, strip.white = TRUE)
  truth <- own_tally(trace)
  sums <- tapply(links[[ncol(links)]], paste(links$V8, links$V9), sum)
  expect_equal(nrow(links), sum(truth$messages))
  expect_equal(
    as.vector(sums[sprintf("rank-%d rank-%d", truth$source, truth$destination)]), truth$bytes
  )
  expect_gt(min(links$V6), -1e-4)
})

test_that("the Paje trace of a long run holds its start, and says so", {
  log <- smpizoo::read_spy_log(halo_trace$log)
  states <- function(path) {
    lines <- strsplit(succeed(run_program(c("pj_dump", "-l", 9, path)))$stdout, "\n")[[1]]
    read.csv(text = grep("^State", lines, value = TRUE), header = FALSE, strip.white = TRUE)
  }
  expect_warning(smpizoo:::write_spy_paje(log, path <- scratch(), 200), "holds the first")
  start <- states(path)
  expect_no_warning(smpizoo:::write_spy_paje(log, path))
  whole <- states(path)
  expect_setequal(start$V2, c("rank-0", "rank-1"))
  expect_lte(nrow(start), 200)
  expect_equal(start, whole[whole$V5 <= max(start$V5), ], ignore_attr = TRUE)
})

test_that("the report names the rank that the other waits for", {
  late <- succeed(spy(c(launcher("mpich", 2), spied_program("spy_planted.c"), "late")))
  result <- succeed(report(late, "--campaign", slow_campaign))
  expect_match(result$stdout, "Rank: 1 has the most work.*Rank 0 waits\\s+most")
  expect_match(result$stdout, "Pair: 1 to 0")
  expect_match(result$stderr, "no prediction .* only counters")
})

test_that("a command without MPI has a report, in which its words stay text", {
  log <- succeed(spy(c("echo", "<script>alert(1)</script>")))
  expect_match(succeed(report(log))$stdout, "Memory and CPU")
  page <- xml2::read_html(file.path(log$log, "report.html"))
  expect_length(xml2::xml_find_all(page, "//script"), 0)
  expect_match(xml2::xml_text(page), "<script>alert(1)</script>", fixed = TRUE)
})

test_that("what cannot be predicted is refused with its cause", {
  refusal <- function(result, ...) {
    log <- smpizoo::read_spy_log(result$log)
    options <- list(campaign = slow_campaign, ...)
    smpizoo:::run_spy_prediction(log, options)
  }
  threads <- spy(
    c(launcher("openmpi", 3), spied_program("spy_traffic.c", "openmpi"), "threads"), "--trace"
  )
  expect_error(suppressMessages(refusal(threads)), "threads of rank . were in MPI at the same time")
  aborted <- spy(
    c(launcher("mpich", 2), spied_program("spy_planted.c"), "peak", "abort"), "--trace"
  )
  expect_error(refusal(aborted), "did not reach MPI_Finalize")
  cut <- spy(spied_program("spy_cost.c"), c("--trace-limit", 1))
  expect_error(refusal(cut), "raise --trace-limit")
  expect_refusal(report(halo_trace, "--latency", "2x"), "--latency needs --campaign", 2L)
  expect_refusal(
    report(halo_trace, "--campaign", slow_campaign, "--bandwidth", 2), "a factor such as", 2L
  )
})

test_that("damaged records are left out and named, or refused", {
  copy <- list(log = scratch("copy"))
  run_program(c("cp", "-a", halo_trace$log, copy$log))
  records <- list.files(copy$log, "[.]record$", recursive = TRUE, full.names = TRUE)
  writeBin(readBin(records[1], "raw", 5000), records[1])
  expect_match(
    succeed(smpi_zoo("spy", "--tables", copy$log))$stderr, "1 record\\(s\\) are left out"
  )
  withr::with_seed(1, writeBin(as.raw(sample(0:255, file.size(records[2]), TRUE)), records[2]))
  expect_refusal(report(copy), "missing, garbled or of another version")
})
