test_that("every command and every option of --help is in the manual", {
  manual <- read_all(list.files(file.path(ROOT, "docs"), "[.]md$", full.names = TRUE))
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

printed_number <- function(result, pattern) as.numeric(find_all(result$stderr, pattern))

test_alone("the commands of the tutorial and the README run, and end in a sound prediction", {
  folder <- linked_repository()
  tutorial <- page_commands("docs/tutorial.md")
  readme <- page_commands("README.org")
  expect_match(c(tutorial[1], readme[1]), "^make run")
  # They share their calibrations, and `make test` is what runs this test.
  commands <- grep("^make test", union(tutorial, readme), value = TRUE, invert = TRUE)
  was_robbed <- watch_host()
  results <- sapply(commands, run_page_command, folder, simplify = FALSE)

  pages <- read_all(file.path(ROOT, c("README.org", "docs/tutorial.md")))
  promised <- find_all(pages, "results/(first|testbed)/[a-z./]+[.][a-z]+")
  expect_gte(length(promised), 2)
  expect_identical(promised[!file.exists(file.path(folder, promised))], character())

  real <- grep("smpi-zoo spy .*-o results/real", tutorial, value = TRUE)
  check <- grep("--against results/real", tutorial, value = TRUE)
  error <- function(result) abs(printed_number(result, "Error: \\K[-+0-9.]+(?=%)"))
  if (error(results[[check]]) > 20 && was_robbed()) {
    # No real run is a yardstick then, but the wire is: each of 1500 steps swaps a face of doubles.
    fit_stored_samples(file.path(folder, "results", "testbed"))
    predicted_s <- printed_number(run_page_command(check, folder), "Predicted time: \\K\\S+(?= s)")
    expect_equal(predicted_s, 1500 * 48^2 * 8 / goodput(200), tolerance = 0.1)
  } else {
    # The short calibration or the real run may have been unlucky: once more, as the page has them.
    if (error(results[[check]]) > 20) {
      again <- c(grep("run .*-o results/testbed", tutorial, value = TRUE), real, check)
      unlink(file.path(folder, "results", "testbed"), recursive = TRUE)
      results[again] <- lapply(again, run_page_command, folder, budget_s = 30)
    }
    expect_lte(error(results[[check]]), 20)
  }
  expect_match(results[[real]]$stdout, "^Result: right")
})
