test_that("every command and every option of --help is in the manual", {
  manual <- read_all(manual_pages())
  commands <- find_all(succeed(smpi_zoo("--help"))$stdout, "(?m)(?<=^  )[a-z]+(?=  )")
  expect_gte(length(commands), 11)
  expect_identical(setdiff(commands, find_all(manual, "(?<=smpi-zoo )[a-z]+")), character())
  option <- "(?<![\\w-])--[a-z][a-z-]*"
  for (command in commands) {
    options <- find_all(succeed(smpi_zoo(command, "--help"))$stdout, option)
    missing <- setdiff(options, c("--help", find_all(manual, option)))
    expect_identical(missing, character(), label = paste("undocumented options of", command))
  }
})

test_that("every link of the manual leads to a file and a heading, and the README to every page", {
  readme <- file.path(ROOT, "README.org")
  for (page in c(readme, manual_pages())) {
    expect_identical(broken_links(page), character(), label = paste("broken links of", page))
  }
  expect_setequal(file.path(ROOT, find_all(read_all(readme), "docs/[^]]+")), manual_pages())
  planted <- scratch("page.md")
  writeLines(c("# A `b`, c", "[1](#a-b-c) [2](page.md#a-b) [3](gone.md) [4](page.md)"), planted)
  expect_identical(broken_links(planted), c("page.md#a-b", "gone.md"))
})

test_that("every page that the code names exists", {
  sources <- file.path(ROOT, c("Makefile", "analysis/R", "calibrate", C_ROOTS))
  named <- succeed(run_program(c("grep", "-rhoIE", "docs/[a-z/-]+[.]md", sources)))$stdout
  named <- find_all(named, "\\S+")
  expect_identical(named[!file.exists(file.path(ROOT, named))], character())
})

# How well a live run is predicted depends on the machine: see tests/benchmarks/tutorial.R.
test_alone("the commands of the tutorial and the README run, and write what the pages promise", {
  folder <- linked_repository()
  tutorial <- page_commands("docs/guide/tutorial.md")
  readme <- page_commands("README.org")
  expect_match(c(tutorial[1], readme[1]), "^make run")
  # They share their calibrations, and `make test` is what runs this test.
  for (command in grep("^make test", union(tutorial, readme), value = TRUE, invert = TRUE)) {
    result <- run_page_command(command, folder, budget_s = 12)
    campaign <- file.path(folder, calibrated_folder(command))
    if (length(campaign)) {
      lines <- strsplit(expect_main_job_done(result, campaign)$stdout, "\n")[[1]]
      expect_lte(length(lines), 40)
      expect_match(utils::tail(lines, 12), "^Verdict: ", all = FALSE)
    } else {
      succeed(result)
    }
    if (grepl("smpi-zoo spy .*-o results/real", command)) {
      expect_match(result$stdout, "^Result: right")
    }
  }
  pages <- read_all(file.path(ROOT, c("README.org", "docs/guide/tutorial.md")))
  promised <- find_all(pages, "results/(first|testbed)/[a-z./]+[.][a-z]+")
  expect_gte(length(promised), 2)
  expect_identical(promised[!file.exists(file.path(folder, promised))], character())
})

test_that("on the stored example, the tutorial's program takes the time of its bytes", {
  program <- compile(file.path("..", "..", "examples", "stencil.c"), "smpicc", "-lm")
  campaign <- copy_of(file.path(ROOT, "results", "example"))
  predicted_s <- replicate(2, {
    result <- succeed(smpi_zoo(
      "simulate", campaign, "--cfg=smpi/simulate-computation:no", "--", program, 48, 1500
    ))
    printed_number(result, "Predicted time: \\K\\S+(?= s)")
  })
  expect_identical(predicted_s[1], predicted_s[2])
  # Each step swaps a face of doubles.
  expect_equal(predicted_s[1], 1500 * 48^2 * 8 / goodput(200), tolerance = 0.1)
})
