# Stored campaigns of the testbed, each of which once gave a wrong model that was called usable.

fitted <- function(campaign) smpizoo::fit_model(smpizoo::read_campaign(campaign))

exported <- function(campaign) {
  folder <- scratch()
  suppressWarnings(smpizoo::export_platform(fitted(campaign), folder))
  folder
}

without_jumbo <- function(campaign) {
  unlink(file.path(campaign, c("jumbo.csv", "jumbo.meta", "local.csv")))
  campaign
}

keep_part <- function(campaign, table, part) {
  file <- file.path(campaign, paste0(table, ".csv"))
  lines <- readLines(file)
  writeLines(utils::head(lines, part * length(lines)), file)
  campaign
}

test_that("at 5 Mbit/s, 30 s give the link's rate, and 5 s a refusal that names a better budget", {
  expect_rate(exported(stored_campaign("slow-30s")), c("node1", "node2"), 5, 0.03)
  expect_error(fitted(stored_campaign("slow-5s")), "5 s is too short .* with --budget 50$")
})

test_that("beyond --max-size, jumbo's rate holds; without jumbo, the rate is called unmeasured", {
  campaign <- stored_campaign("small-sizes")
  folder <- exported(campaign)
  expect_rate(folder, c("node1", "node2"), 200, 0.01)
  model <- smpizoo::read_model(folder)
  expect_identical(gravities(model$findings), c(rate_streamed = "doubt"))
  slopes <- confint(model, "slope_s_per_byte", operation = "pingpong")
  expect_identical(is.na(slopes$low), slopes$piece == nrow(model$curves$pingpong))
  pieces <- summary(model)$pieces
  expect_identical(is.na(pieces$spread[pieces$operation == "pingpong"]), is.na(slopes$low))
  found <- fitted(without_jumbo(campaign))$findings
  expect_identical(gravities(found), c(rate_unmeasured = "doubt"))
})

test_that("lost packets are a fault, and are named", {
  model <- fitted(stored_campaign("lossy"))
  expect_identical(gravities(model$findings)[["network_stalls"]], "fault")
  # Linux waits 200 ms or more before it sends a lost packet again.
  expect_equal(model$stalls$lasting$mean_s / 0.2, 1, tolerance = 0.15)
  expect_match(smpizoo::caveats(model), "as when packets are lost", all = FALSE)
})

test_that("small messages take their mean time with the stalls, and the answer says so", {
  folder <- stored_campaign("lossy")
  program <- compile("pingpong.c", "smpicc")
  typical_s <- predict(fitted(folder), 8)
  simulated <- function() {
    succeed(smpi_zoo("fit", folder))
    succeed(smpi_zoo("simulate", folder, "--cfg=smpi/simulate-computation:no", "--", program, 8))
  }
  # The stalls took 3.773 s and 0.0325 s, of which the longest may be accidents; the rest 0.328 s.
  result <- simulated()
  mean_s <- typical_s * (1 + (3.773 - 0.2196 + 0.0325 - 0.0044) / 0.328)
  expect_equal(as.numeric(result$stdout) / mean_s, 1, tolerance = 0.02)
  expect_match(gsub("\\s+", " ", result$stderr), "`simulate` includes that")

  metadata <- readLines(file <- file.path(folder, "zoo.meta"))
  writeLines(sub("^(Unstalled-Seconds:).*", "\\1 35.8", metadata), file)
  result <- simulated()
  expect_equal(as.numeric(result$stdout) / typical_s, 1.1, tolerance = 0.01)
  expect_match(gsub("\\s+", " ", result$stderr), "the prediction adds 10.0% to their time")
})

test_that("both directions of an uneven link come back; without jumbo, it is named", {
  campaign <- stored_campaign("uneven")
  folder <- exported(campaign)
  expect_rate(folder, c("node1", "node2"), 200, 0.04)
  expect_rate(folder, c("node2", "node1"), 100, 0.04)
  both <- simulated_rates(folder, paste0("node", c(1, 2, 2, 1)), 2e7)
  expect_equal(both / goodput(c(200, 100)), c(1, 1), tolerance = 0.04)
  found <- fitted(without_jumbo(campaign))$findings
  expect_identical(gravities(found), c(directions_unmeasured = "doubt"))
  expect_equal(found[[1]]$ratio, 2, tolerance = 0.15)
})

test_that("a rate that halves during the run is a fault", {
  model <- fitted(stored_campaign("halved"))
  expect_identical(gravities(model$findings)[["rate_changed"]], "fault")
  expect_equal(model$steadiness$rate_change$ratio, 2, tolerance = 0.05)
})

test_that("every table of a finished campaign is refused when it is cut between two rows", {
  campaign <- simulated_campaign(
    planted_platform(hosts = 4), 0.1,
    only = "zoo,ping,jumbo,patterns", options = c("--max-size", "1MB"), ranks = 4
  )
  tables <- setdiff(names(smpizoo::read_campaign(campaign)), c("path", "metadata"))
  expect_true(all(c("jumbo", "patterns", "calls", "ping-series") %in% tables))
  for (table in tables) {
    file <- file.path(campaign, paste0(table, ".csv"))
    lines <- readLines(file)
    if (length(lines) == 1) next
    writeLines(lines[-length(lines)], file)
    expect_error(smpizoo::read_campaign(campaign), paste0(table, ".csv is cut: it has"))
    writeLines(lines, file)
  }
})

test_that("a released campaign's cut table is a fault, though it holds no count of its rows", {
  cut_tables <- function(campaign) {
    found <- smpizoo:::campaign_findings(smpizoo::read_campaign(campaign))
    unlist(lapply(found[gravities(found) == "fault"], `[[`, "table"))
  }
  campaign <- released("campaign")
  expect_null(cut_tables(campaign))
  expect_identical(cut_tables(keep_part(campaign, "jumbo", 0.6)), "jumbo")
  expect_identical(cut_tables(keep_part(campaign, "patterns", 0.6)), c("jumbo", "patterns"))
})
