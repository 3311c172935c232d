# Bad input gets a message that names the cause, and nothing is written or overwritten.

original <- simulated_campaign(budget_s = 0.3, options = c("--max-size", "100kB"))
succeed(smpi_zoo("fit", original))

contents <- function(folder) {
  tools::md5sum(list.files(folder, all.files = TRUE, full.names = TRUE, recursive = TRUE))
}

# `damage` gets the bytes of the file and returns its new bytes, or NULL to remove it.
expect_damage_named <- function(command, file, damage, message) {
  folder <- dirname(scratch())
  file.copy(list.files(original, full.names = TRUE), folder)
  path <- file.path(folder, file)
  bytes <- damage(readBin(path, "raw", file.size(path)))
  if (is.null(bytes)) file.remove(path) else writeBin(bytes, path)
  before <- contents(folder)
  expect_refusal(smpi_zoo(command, folder), paste0(file, " ", message))
  testthat::expect_identical(contents(folder), before)
}

first_lines <- function(bytes, count) bytes[seq_len(which(bytes == charToRaw("\n"))[count])]

test_that("fit names a missing, empty, cut or garbled file, and keeps the earlier model", {
  expect_damage_named("fit", "zoo.csv", function(bytes) NULL, "is missing")
  expect_damage_named("fit", "zoo.meta", function(bytes) NULL, "is missing")
  expect_damage_named("fit", "zoo.csv", function(bytes) raw(), "is empty")
  expect_damage_named("fit", "zoo.csv", function(bytes) utils::head(bytes, -4), "is cut")
  expect_damage_named("fit", "zoo.csv", function(bytes) first_lines(bytes, 90), "is cut: it has 89")
  expect_damage_named("fit", "zoo.csv", function(bytes) xor(bytes, as.raw(0xa5)), "is garbled")
  expect_damage_named("fit", "calls.csv", function(bytes) {
    c(first_lines(bytes, 3), charToRaw("test,16,0.1,fast\n"))
  }, "is garbled at line 4")
})

test_that("validate names a missing or cut model or platform", {
  expect_damage_named("validate", "model.json", function(bytes) NULL, "is missing")
  expect_damage_named("validate", "model.json", function(bytes) bytes[1:500], "is garbled or cut")
  expect_damage_named("validate", "platform.xml", function(bytes) bytes[1:500], "is garbled or cut")
})

test_that("a missing input, or one with too few samples, leaves no output folder", {
  output <- scratch()
  expect_refusal(smpi_zoo("fit", scratch("nothing"), "-o", output), "nothing is missing")
  few <- simulated_campaign(options = c("--plan", write_zoo_plan(1:10)))
  expect_refusal(smpi_zoo("fit", few, "-o", output), "too few samples of pingpong")
  expect_false(file.exists(output))
})

test_that("a folder that holds a campaign is left alone by run, measure and fit", {
  before <- contents(original)
  other <- disturbed_campaign(original)
  for (words in list("run", "measure", c("fit", other))) {
    expect_refusal(smpi_zoo(words, "-o", original), "already holds a campaign")
  }
  expect_identical(contents(original), before)
})

test_that("an unknown host is named before anything is measured", {
  output <- scratch()
  words <- c("smpi-zoo", "measure", "--hosts", "node1,node7", "-o", output)
  expect_refusal(on_testbed(character(), words), "unknown host 'node7'")
  expect_false(file.exists(output))
})

test_that("sizes past the limits are wrong usage", {
  measure <- function(...) smpi_zoo("measure", "-o", scratch(), ...)
  expect_refusal(measure("--max-size", 2^30 + 1), "from 0 to 1GiB", status = 2L)
  expect_refusal(measure("--min-size", "2kB", "--max-size", "1kB"), "must be below", status = 2L)
})
