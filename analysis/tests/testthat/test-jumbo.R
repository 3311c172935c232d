# One flow's elephants of 1 MB, back to back.
elephants <- function(phase, test, flow, bytes_per_s, from_s = 0, count = 10) {
  ends <- 2 * flow - 2:1
  duration_s <- 1e6 / bytes_per_s
  data.frame(
    round = (phase + 1) %/% 2, phase, test, flow, traffic = "elephants", source = ends[1],
    destination = ends[2], pacing = 0, size_bytes = 1e6, pause_s = 0,
    start_s = 100 * phase + from_s + (seq_len(count) - 1) * duration_s, duration_s
  )
}

# Five rounds: a quiet phase at 100 MB/s, then a phase of two flows.
pairs_campaign <- function(subject, rival, ...) {
  rounds <- lapply(1:5, function(round) {
    wobble <- 1 + (round - 3) / 100
    rbind(
      elephants(2 * round - 1, "quiet", 1, 1e8),
      elephants(2 * round, "pairs", 1, subject * wobble),
      elephants(2 * round, "pairs", 2, rival * wobble, ...)
    )
  })
  list(jumbo = do.call(rbind, rounds), metadata = list(jumbo = list(Hosts = "a, b, a, b")))
}

test_that("planted shares come back, inside their interval", {
  row <- jumbo_rows(jumbo_summary(pairs_campaign(6e7, 3e7)), "pairs")
  expect_equal(c(row$ratio, row$subject_share, row$rounds), c(0.9, 2 / 3, 5))
  expect_true(row$low < 0.9 && row$high > 0.9 && row$high < 0.93)
  expect_false(row$is_impossible)
})

test_that("a phase whose rival ran at another time proves nothing", {
  summary <- jumbo_summary(pairs_campaign(1e8, 1e8, from_s = 50))
  expect_identical(summary$unproven_rounds[summary$test == "pairs"], 5L)
  expect_identical(nrow(jumbo_rows(summary, "pairs")), 0L)
  expect_match(say_doubts(summary, list()), "did not run together: 5")
})

test_that("flows that gain from contention are flagged", {
  expect_match(say_doubts(jumbo_summary(pairs_campaign(1.3e8, 1.3e8)), list()), "^Impossible")
})

test_that("a NIC that one pair cannot fill gets a wider link and a cap on each flow", {
  campaign <- pairs_campaign(9e7, 9e7)
  sharing <- fit_flows(campaign, summarise_jumbo(campaign))$sharing
  places <- data.frame(host = c("a", "b"), switch = "s", sent = 10, received = 10)
  places$is_measured <- TRUE
  links <- node_links(places, 0, nic_gain(sharing), duplex_limit(sharing, FALSE))
  expect_equal(links$bytes_per_s, c(18, 18, 10, 10))
  expect_identical(links$policy, rep(c("SPLITDUPLEX", "FATPIPE"), each = 2))
})

test_that("a slower node scales the hosts' speed, and noise on one machine does not", {
  node <- list(processor = "one", flops_per_s = 2e9)
  speeds <- function(...) c(host_speed(node), simulator_speed(node, list(...)))
  expect_equal(speeds(processor = "other", flops_per_s = 2.2e9), c(2e9, 2.2e9))
  expect_equal(speeds(processor = "one", flops_per_s = 2.2e9), c(2e9, 2e9))
  expect_equal(speeds(processor = "one", flops_per_s = 8e9), c(2e9, 8e9))
  faster <- list(processor = "one", flops_per_s = 3.5e9)
  expect_equal(simulator_speed(node, faster, list(over_time = 0.01)), 3.5e9)
  expect_equal(simulator_speed(node, faster, list(over_time = 0.2)), 2e9)
})

test_that("the selector follows the MPI library", {
  libraries <- c("MPICH Version: 4.0.2", "Open MPI v4.1.4", "MVAPICH2 2.3 (MPICH 3.2)", "unknown")
  selectors <- unname(unlist(lapply(libraries, collective_selector)))
  expect_identical(selectors, c("mpich", "ompi", "mvapich2"))
})

test_that("a switch test that lacks a direction or a second round decides nothing", {
  rows <- data.frame(
    test = "switch", traffic = "elephants", source = 0, destination = rep(1:3, each = 2),
    quiet = 2, loaded = 2, best = 1, rounds = 3, is_impossible = FALSE
  )
  rows <- rbind(rows, replace(rows[1, ], "test", "quiet"))
  finding <- function(summary) fit_switches(summary, list(Hosts = "a, b, c, d"))$finding
  expect_identical(finding(rows), "none")
  expect_identical(finding(rows[-4, ]), "undecided")
  expect_identical(finding(replace(rows, "rounds", 1)), "undecided")
})
