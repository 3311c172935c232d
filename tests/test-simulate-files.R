# `simulate` loses no file and no finished point, and leaves no process.

FOLDER <- fit_machine()
SUBJECT <- compile("subject.c", "smpicc")
SEND <- c("--cfg=smpi/simulate-computation:no", "--", SUBJECT, "send", 1000)

test_that("a table never replaces measurements or inputs, and is refused before anything runs", {
  zoo <- file.path(FOLDER, "zoo.csv")
  file.symlink(zoo, link <- scratch("link.csv"))
  before <- tools::md5sum(zoo)
  expect_refusal(smpi_zoo("simulate", FOLDER, "--csv", zoo, SEND), "would replace a file", 2L)
  claim <- function(table) {
    job <- list(requests = list(1, 2), subject = list(command = SUBJECT))
    smpizoo:::claim_table(job, list(csv = table))
  }
  for (table in c(link, file.path(FOLDER, c("model.json", "jumbo.csv")), SUBJECT)) {
    expect_error(claim(table), "would replace")
  }
  expect_error(claim(file.path(released("spy-log"), "ranks.csv")), "would replace")
  expect_error(claim(FOLDER), "it is a folder")
  expect_identical(tools::md5sum(zoo), before)
  unwritable <- smpi_zoo("simulate", FOLDER, "--nodes", "2,3", "--csv", "/proc/table.csv", SEND)
  expect_refusal(unwritable, "cannot write /proc/table.csv")
  expect_identical(unwritable$stdout, "")
})

test_that("writing keeps links, pipes and permissions, but follows no link to a foreign file", {
  dir.create(folder <- scratch())
  inside <- function(name) file.path(folder, name)
  writeLines("old", inside("real.txt"))
  Sys.chmod(inside("real.txt"), "640")
  file.symlink("real.txt", inside(c("link.txt", "report.html")))
  smpizoo:::write_text("new", inside("link.txt"))
  expect_identical(Sys.readlink(inside("link.txt")), "real.txt")
  expect_error(smpizoo:::write_text("page", inside("report.html")), "a file of another kind")
  expect_identical(readLines(inside("real.txt")), "new")
  expect_identical(format(file.mode(inside("real.txt"))), "640")

  succeed(run_program(c("mkfifo", inside("pipe"))))
  reader <- processx::process$new("cat", inside("pipe"), stdout = "|")
  withr::defer(reader$kill())
  succeed(smpi_zoo("simulate", FOLDER, "--nodes", "2,3", "--csv", inside("pipe"), SEND))
  expect_identical(utils::read.csv(text = reader$read_all_output())$nodes, 2:3)
  succeed(run_program(c("test", "-p", inside("pipe"))))
})

test_that("two sweeps at once keep both tables, and a plot replaces no picture", {
  output <- scratch("sweeps")
  dir.create(output)
  writeLines("mine", picture <- file.path(output, "sweep.png"))
  sweeps <- lapply(c("2,3", "4,5"), function(nodes) {
    processx::process$new("smpi-zoo", c("simulate", FOLDER, "--nodes", nodes, "-o", output, SEND))
  })
  for (sweep in sweeps) expect_identical(sweep$wait(120000)$get_exit_status(), 0L)
  tables <- lapply(Sys.glob(file.path(output, "*.csv")), utils::read.csv)
  expect_setequal(unlist(lapply(tables, `[[`, "nodes")), 2:5)
  expect_identical(readLines(picture), "mine")
  expect_length(Sys.glob(file.path(output, "*.png")), 3)
})

test_that("a sweep that is stopped keeps its finished points, and leaves no process", {
  for (signal in c(tools::SIGINT, tools::SIGTERM, tools::SIGKILL)) {
    csv <- scratch("sweep.csv")
    mark <- paste0("mark-", basename(dirname(csv)))
    running <- function() run_program(c("pgrep", "-f", paste0("smpimain.*", mark)))$status == 0
    words <- c("simulate", FOLDER, "--nodes", "2,3,4,2", "--csv", csv, "--", SUBJECT, "hang", mark)
    sweep <- processx::process$new("smpi-zoo", words, stdout = "|", cleanup_tree = TRUE)
    withr::defer(sweep$kill_tree())
    expect_identical(sweep$poll_io(120000)[["output"]], "ready")
    expect_true(running())
    sweep$signal(signal)
    expect_identical(sweep$wait(20000)$get_exit_status(), if (signal == 2) 130L else -signal)
    deadline <- Sys.time() + 20
    while (running() && Sys.time() < deadline) Sys.sleep(0.1)
    expect_false(running())
    rows <- utils::read.csv(csv)
    expect_identical(rows$nodes[rows$predicted_s > 0], 2:3)
  }
})
