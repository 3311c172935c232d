MARKUP <- "<i onclick=x>*a*&amp;`r 1`</i>"
MODEL_SECTIONS <- c("Curves", "Regimes", "Noise", "Time order")
LAST_SECTIONS <- c("Topology", "Predicted against measured", "How the campaign was taken")

rename_hosts <- function(campaign, hosts) {
  file <- file.path(campaign, "zoo.meta")
  lines <- readLines(file)
  writeLines(replace(lines, startsWith(lines, "Hosts:"), paste("Hosts:", toString(hosts))), file)
  campaign
}

# An smpirun that fails comes first on the PATH.
without_simgrid <- function() {
  folder <- scratch("bin")
  dir.create(folder)
  file.symlink(Sys.which("false"), file.path(folder, "smpirun"))
  c(PATH = paste(folder, Sys.getenv("PATH"), sep = ":"))
}

imported_table <- function() {
  table <- scratch("table.csv")
  sizes <- 2^(0:22)
  writeLines(c("size (B),time (us)", sprintf("%.0f,%.4f", sizes, 2 + sizes / 5000)), table)
  campaign <- scratch()
  succeed(smpi_zoo("fit", table, "-o", campaign))
  campaign
}

# Its allreduce halves, as the runtime's does where only two ranks were measured.
PLANTED <- simulated_campaign(planted_platform(c("smpi/allreduce" = "rab_rdb")), budget_s = 0.45)

test_that("a pool's page opens with the answers, and names with markup stay text", {
  name <- "<b>x $(y) 'z' \u00e9"
  pool <- scratch(name)
  dir.create(file.path(pool, "runs"), recursive = TRUE)
  for (seed in 1:3) {
    run <- rename_hosts(disturbed_campaign(PLANTED, seed = seed), c(MARKUP, "b"))
    file.rename(run, file.path(pool, "runs", paste0("<u>", seed)))
  }
  succeed(smpi_zoo("fit", pool))
  succeed(smpi_zoo("validate", pool))
  # The stored validation serves: this smpirun could not replay.
  page <- expect_sound_page(report_of(pool, env = without_simgrid()))
  expect_identical(page$headings, c(MODEL_SECTIONS, "Runs", "Collectives", LAST_SECTIONS))
  expect_length(page$image_widths, 10)
  expect_match(page$verdict, "^Verdict: good")
  expect_length(page$numbers, 5)
  # The planted elephants take 50 us + size / 4 GB/s.
  largest <- smpizoo::read_model(pool)$range_bytes[2]
  bandwidth <- 1e9 * as.numeric(sub(" GB/s", "", page$numbers[2]))
  expect_equal(bandwidth, largest / (50e-6 + largest / 4e9), tolerance = 0.05)
  expect_identical(page$numbers[5], "70 kB")
  expect_lt(max(page$code_bottom), 700)
  expect_match(page$code[1], "^smpi-zoo simulate .* -- ./your-program$")
  for (text in c(name, MARKUP, "<u>2")) expect_match(page$text, text, fixed = TRUE)
  expect_match(page$title, name, fixed = TRUE)
  expect_length(intersect(page$tags, c("b", "i", "u", "em")), 0)
  program <- compile("send_first.c", "smpicc")
  line <- sub("[^ ]*your-program$", program, page$code[2])
  expect_identical(run_program(c("sh", "-c", line))$status, 0L)
})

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

test_that("an edited notebook is rendered and kept, and a broken one leaves the old page", {
  campaign <- imported_table()
  notebook <- file.path(campaign, "report.Rmd")
  edited <- c(
    "---", "title: Mine", "output: smpizoo::page_format", "---",
    "A kilobyte takes `r round(1e6 * predict(smpizoo::read_model('.'), 1000), 1)` us.",
    "```{r}", "plot(1:3)", "```"
  )
  writeLines(edited, notebook)
  page <- readLines(report_of(campaign))
  expect_match(page, "A kilobyte takes 2.2 us", all = FALSE, fixed = TRUE)
  expect_match(page, "<img src=\"data:image/png", all = FALSE)
  expect_identical(readLines(notebook), edited)
  writeLines(c(edited, "```{r}", "stop('my typo')", "```"), notebook)
  expect_refusal(smpi_zoo("report", campaign), "cannot render .*report.Rmd: my typo")
  expect_identical(readLines(file.path(campaign, "report.html")), page)
})

test_that("what cannot be reported is refused, and nothing is written", {
  expect_refusal(smpi_zoo("report", scratch()), "is missing")
  expect_refusal(smpi_zoo("report", PLANTED), "run `smpi-zoo fit` first")
  expect_refusal(smpi_zoo("report", PLANTED, "-o", file.path(PLANTED, "zoo.csv")), "[.]html", 2L)
  expect_length(list.files(PLANTED, "report"), 0)
})
