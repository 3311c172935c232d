test_that("findings keep their details through model.json, which holds none of their words", {
  campaign <- planted_campaign(count = 300)
  campaign$metadata$zoo[["Finished"]] <- "no"
  model <- fit_model(campaign, precision = 50)
  expect_identical(caveats(model), "the campaign is partial: zoo did not finish")
  model$findings <- c(model$findings, finding("from_a_later_release", "note", sizes = c(1.5, 2)))
  path <- withr::local_tempfile()
  write_model(model, path)
  expect_no_match(readLines(path), "sentences|caveats|is partial|Precision|Drift|Steady")
  again <- read_model(path)
  expect_identical(again$findings, model$findings)
  expect_identical(caveats(again)[-1], "from a later release")
  expect_identical(precision_sentences(again), precision_sentences(model))
  expect_identical(steadiness_sentences(again$steadiness), steadiness_sentences(model$steadiness))
})

test_that("the caveats of a model of version 1 outlive a new export", {
  path <- withr::local_tempfile()
  write_model(fit_model(planted_campaign(count = 300)), path)
  stored <- jsonlite::read_json(path)
  stored[c("format_version", "findings", "caveats")] <- list(1, NULL, list("one", "two"))
  jsonlite::write_json(stored, path, auto_unbox = TRUE, null = "null")
  write_model(read_model(path), path)
  expect_identical(caveats(read_model(path)), c("one", "two"))
})

test_that("the gravest finding decides the verdict", {
  verdict <- function(...) judge_validation(NULL, list(), list(findings = c(...)))$verdict
  expect_identical(verdict(), "good")
  expect_identical(verdict(finding("a", "note")), "good")
  expect_identical(verdict(finding("a", "note"), finding("b", "doubt")), "usable")
  expect_identical(verdict(finding("a", "fault"), finding("b", "doubt")), "bad")
})
