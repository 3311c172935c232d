# A command answers in one screen.

printed <- function(result) strsplit(succeed(result)$stdout, "\n")[[1]]

test_that("run ends in 40 lines, the verdict among the last 12, and a guide to the folder", {
  campaign <- released("campaign")
  unlink(file.path(campaign, c("model.json", "platform.xml", "validation.json", "report.Rmd")))
  # All that `run` prints comes from the step after its measuring.
  finish <- c("Rscript", "-e", "quit(status = smpizoo::main(commandArgs(TRUE)))", "finish")
  library <- file.path(BUILD, "lib", "smpi-zoo", "R")
  lines <- printed(run_program(c(finish, campaign), c(R_LIBS = library)))
  expect_lte(length(lines), 40)
  expect_lte(max(nchar(grep(campaign, lines, fixed = TRUE, invert = TRUE, value = TRUE))), 100)
  expect_match(utils::tail(lines, 12), "^Verdict: usable$", all = FALSE)
  expect_match(lines, "^  smpirun -np 4 -platform \\S+ -hostfile \\S+ ./your-program$", all = FALSE)
  expect_match(lines, "^ +2[345][.0-9]* MB/s +Trunk", all = FALSE)
  expect_match(lines, "^  point-to-point patterns( +\\S+%){3}$", all = FALSE)

  files <- list.files(campaign)
  expect_identical(files[1], "00-README.txt")
  words <- scan(file.path(campaign, files[1]), "", quote = "", quiet = TRUE)
  named <- intersect(words, files)
  expect_identical(named[1:3], c("report.html", "platform.xml", "hostfile"))
  expect_setequal(named, files[-1])
})

test_that("the spy's report fits in a screen, and --verbose has the rest", {
  log <- released("spy-log")
  expect_lte(length(printed(smpi_zoo("spy", "--report", log))), 24)
  verbose <- printed(smpi_zoo("spy", "--report", log, "--verbose"))
  expect_match(verbose, "Busiest pairs", all = FALSE)
})
