imported_table <- function() {
  table <- scratch("table.csv")
  sizes <- 2^(0:22)
  writeLines(c("size (B),time (us)", sprintf("%.0f,%.4f", sizes, 2 + sizes / 5000)), table)
  campaign <- scratch()
  succeed(smpi_zoo("fit", table, "-o", campaign))
  campaign
}

test_that("an imported table has a page without SimGrid, and gets its verdict once there is one", {
  campaign <- imported_table()
  result <- succeed(smpi_zoo("report", campaign, env = without_simgrid()))
  expect_match(result$stderr, "warning: .*the page has no verdict")
  page <- expect_sound_page(file.path(campaign, "report.html"), width = 500)
  expect_identical(page$headings, c("Curves", "Regimes", LAST_SECTIONS[-2]))
  expect_match(page$verdict, "^Not validated.*cannot tell overheads")
  expect_identical(page$numbers[4:5], rep("not measured", 2))
  expect_match(readLines(report_of(campaign)), "Verdict: usable", all = FALSE)
})

test_that("an edited notebook is kept, runs only when asked, and if broken leaves the old page", {
  campaign <- imported_table()
  notebook <- file.path(campaign, "report.Rmd")
  edited <- c(
    "---", "title: Mine", "output: smpizoo::page_format", "---",
    "A kilobyte takes `r round(1e6 * predict(smpizoo::read_model('.'), 1000), 1)` us.",
    "```{r}", "plot(1:3)", "invisible(file.create('ran'))", "```"
  )
  writeLines(edited, notebook)
  # R would run the first as it starts, and the second would have it run the first.
  writeLines("file.create('ran')", file.path(campaign, ".Rprofile"))
  writeLines("R_PROFILE=.Rprofile", file.path(campaign, ".Renviron"))
  ran <- file.path(campaign, "ran")
  options <- c(tracing = "yes", "tracing/smpi" = "yes", "tracing/filename" = ran)
  props <- paste(sprintf('<prop id="%s" value="%s"/>', names(options), options), collapse = "")
  platform <- file.path(campaign, "platform.xml")
  writeLines(sub("<config>", paste0("<config>", props), readLines(platform)), platform)
  unasked <- succeed(smpi_zoo("report", ".", wd = campaign))
  expect_match(unasked$stderr, "kept, and was not run: .*report --notebook")
  expect_match(readLines(file.path(campaign, "report.html")), "Verdict: usable", all = FALSE)
  expect_false(file.exists(ran))
  page <- readLines(report_of(campaign, "--notebook"))
  expect_true(file.exists(ran))
  expect_match(page, "A kilobyte takes 2.2 us", all = FALSE, fixed = TRUE)
  expect_match(page, "<img src=\"data:image/png", all = FALSE)
  expect_identical(readLines(notebook), edited)
  writeLines(c(edited, "```{r}", "stop('my typo')", "```"), notebook)
  expect_refusal(smpi_zoo("report", campaign, "--notebook"), "cannot render .*report.Rmd: my typo")
  writeLines(c(edited, "```{r}", "page_table(cars)", "```"), notebook)
  expect_refusal(smpi_zoo("report", campaign, "--notebook"), "page_table.*copy your chunks")
  expect_identical(readLines(file.path(campaign, "report.html")), page)
})

test_that("what cannot be reported is refused, and nothing is written", {
  unfitted <- simulated_campaign(budget_s = 0.1)
  expect_refusal(smpi_zoo("report", scratch()), "is missing")
  expect_refusal(smpi_zoo("report", unfitted), "run `smpi-zoo fit` first")
  expect_refusal(smpi_zoo("report", unfitted, "-o", file.path(unfitted, "zoo.csv")), "[.]html", 2L)
  expect_length(list.files(unfitted, "report"), 0)
})
