MARKUP <- "<i onclick=x>*a*&amp;`r 1`</i>"
MODEL_SECTIONS <- c("Curves", "Regimes", "Noise", "Time order")

rename_hosts <- function(campaign, hosts) {
  file <- file.path(campaign, "zoo.meta")
  lines <- readLines(file)
  writeLines(replace(lines, startsWith(lines, "Hosts:"), paste("Hosts:", toString(hosts))), file)
  campaign
}

test_that("a pool's page opens with the answers, and names with markup stay text", {
  # Its reductions are those that the runtime assumes where only two ranks were measured.
  algorithms <- c("smpi/allreduce" = "rab_rdb", "smpi/reduce_scatter" = "mpich")
  planted <- simulated_campaign(planted_platform(algorithms), budget_s = 0.45)
  name <- "<b>x $(y) 'z' \u00e9"
  pool <- scratch(name)
  dir.create(file.path(pool, "runs"), recursive = TRUE)
  for (seed in 1:3) {
    run <- rename_hosts(disturbed_campaign(planted, seed = seed), c(MARKUP, "b"))
    file.rename(run, file.path(pool, "runs", paste0("<u>", seed)))
  }
  succeed(smpi_zoo("fit", pool))
  succeed(smpi_zoo("validate", pool))
  # The stored validation serves: this smpirun could not replay.
  page <- expect_sound_page(report_of(pool, env = without_simgrid()))
  expect_identical(page$headings, c(MODEL_SECTIONS, "Runs", "Collectives", LAST_SECTIONS))
  expect_length(page$image_widths, 10)
  # The truth is plain SMPI, whose detached messages overlap as those of one connection cannot.
  expect_match(page$verdict, "^Verdict: usable.*a stream from each rank .fullnode")
  expect_match(page$text, "Proven within 25%: ping-pongs, sends and receives, exchanges")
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

test_alone("a campaign of one experiment has no empty section", {
  for (only in c("Ping", "Jumbo")) {
    campaign <- scratch()
    succeed(smpi_zoo("measure", "--only", tolower(only), "--budget", 2, "-o", campaign))
    page <- expect_sound_page(report_of(campaign))
    expect_identical(page$headings, c(only, "How the campaign was taken"))
    expect_match(page$verdict, "^No platform")
    expect_gt(length(page$image_widths), 0)
  }
})
