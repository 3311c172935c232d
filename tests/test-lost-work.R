# `fit` keeps what a campaign's owner has made. Kills and full disks are in long/.

delayedAssign("used", used_campaign())

test_that("a fit keeps edited files and says where, and removes the old validation and report", {
  folder <- copy_of(used)
  append_line(file.path(folder, "hostfile"), "my-node")
  before <- folder_contents(folder)
  said <- succeed(smpi_zoo("fit", folder, "--nodes", 3))$stderr
  expect_match(said, "/platform.xml was edited, so it is kept as \\S+/campaign/platform-edited.xml")
  expect_match(said, "/hostfile was edited, so it is kept as \\S+/campaign/hostfile-edited")
  expect_match(said, "Removed the earlier platform's validation and report")
  after <- folder_contents(folder)
  expect_identical(
    unname(after[c("platform-edited.xml", "hostfile-edited", "report.Rmd")]),
    unname(before[c("platform.xml", "hostfile", "report.Rmd")])
  )
  expect_setequal(
    setdiff(names(before), names(after)), c("validation.json", "validation.csv", "report.html")
  )
  expect_length(readLines(file.path(folder, "hostfile")), 3)
})

test_that("only edited files are kept, each edit under a name of its own", {
  folder <- copy_of(used)
  fit_here(folder, nodes = "3")
  fit_here(folder, nodes = "4")
  expect_identical(list.files(folder, "edited"), "platform-edited.xml")
  append_line(file.path(folder, "platform.xml"), "<!-- my second try -->")
  expect_warning(smpizoo::export_platform(smpizoo::read_model(folder), folder), "edited-2.xml")
  last_line <- function(file) utils::tail(readLines(file.path(folder, file)), 1)
  expect_identical(last_line("platform-edited.xml"), "<!-- my links -->")
  expect_identical(last_line("platform-edited-2.xml"), "<!-- my second try -->")
})

test_that("a platform without a checksum, as the first release left it, is kept if it differs", {
  folder <- copy_of(used)
  file.remove(file.path(folder, ".checksums"))
  expect_warning(
    suppressMessages(smpizoo::export_platform(smpizoo::read_model(folder), folder)),
    "platform.xml may have been edited"
  )
  expect_identical(list.files(folder, "edited"), "platform-edited.xml")
})

test_that("a fit does not write into a folder that has a writer", {
  folder <- copy_of(used)
  outsider <- c(SMPI_ZOO_HELD = "")
  refused <- smpizoo:::with_folder_lock(folder, smpi_zoo("fit", folder, env = outsider))
  expect_refusal(refused, "is in use")
  expect_identical(folder_contents(folder), folder_contents(used))
})

test_that("a run's name stays text in the tables, and comes back as it was", {
  names <- c("=1+1", "@SUM(A1)", "'-2")
  runs <- file.path(dirname(scratch()), names)
  sizes <- 4^(0:11)
  for (i in 1:3) writeLines(c("bytes,us", paste0(sizes, ",", 2 + i / 100 + sizes / 1e4)), runs[i])
  pool <- scratch()
  fit_here(runs, output = pool)
  expect_setequal(smpizoo:::read_pool(pool)$runs$run, names)
  expect_setequal(read_result(pool, "pool.csv")$run, paste0("'", names))
  campaigns <- file.path(pool, "runs", names)
  compared <- scratch()
  smpi_zoo("compare", campaigns, "-o", compared)
  cells <- unlist(Filter(is.character, read_result(compared, "comparison.csv")))
  expect_match(cells, "=1+1", fixed = TRUE, all = FALSE)
  expect_no_match(cells, "^[-=+@]")
})

test_that("a program's name stays text in the spy's tables", {
  program <- scratch("=1+1")
  file.copy(Sys.which("sleep"), program)
  result <- succeed(spy(c(launcher("mpich", 1), program, 0.3)))
  expect_true("'=1+1" %in% spy_table(result, "processes")$program)
})
