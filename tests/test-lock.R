# One campaign has one writer.

# Starts the lock's program, and waits for its answer.
start_holder <- function(folder, env = NULL) {
  program <- file.path(BUILD, "lib", "smpi-zoo", "hold-folder")
  holder <- processx::process$new(program, folder, stdin = "|", stdout = "|", env = env)
  holder$poll_io(30000)
  list(process = holder, answer = holder$read_output_lines())
}

new_folder <- function() dirname(scratch())

test_alone("--retry leaves a run that is measuring alone, and takes a killed one's folder", {
  campaign <- scratch()
  first <- start_program(c("smpi-zoo", "measure", "--only", "zoo", "--budget", 60, "-o", campaign))
  wait_until(function() file.exists(file.path(campaign, "zoo.csv")), "it measured")
  again <- c("measure", "--retry", "--only", "zoo", "--budget", 0.1, "--max-size", "1kB")
  expect_refusal(smpi_zoo(again, "-o", campaign), "is in use: another smpi-zoo, on ")
  expect_error(smpizoo:::with_folder_lock(campaign, 1), "is in use")
  expect_false(dir.exists(file.path(campaign, "partial-1")))
  expect_true(first$is_alive())
  first$kill_tree()
  succeed(smpi_zoo(again, "-o", campaign))
  expect_true(file.exists(file.path(campaign, "partial-1", "zoo.csv")))
  expect_false(file.exists(file.path(campaign, ".lock")))
})

test_that("R holds a folder while its code runs, also nested, and lets go after an error", {
  folder <- new_folder()
  locked <- function(code) smpizoo:::with_folder_lock(folder, code)
  expect_match(locked(locked(start_holder(folder)$answer)), "^busy ")
  expect_error(locked(stop("midway")), "midway")
  expect_length(list.files(folder, all.files = TRUE, no.. = TRUE), 0)
})

test_that("of writers that start together, one gets the folder, and a killed one frees it", {
  folder <- new_folder()
  program <- file.path(BUILD, "lib", "smpi-zoo", "hold-folder")
  holders <- replicate(4, processx::process$new(program, folder, stdin = "|", stdout = "|"))
  answers <- vapply(holders, function(holder) {
    holder$poll_io(30000)
    substr(holder$read_output_lines(), 1, 4)
  }, "")
  expect_identical(sort(answers), c("busy", "busy", "busy", "held"))
  holders[[which(answers == "held")]]$kill()
  expect_identical(start_holder(folder)$answer, "held")
})

test_that("where flock does not reach other nodes, a live writer is still seen", {
  folder <- new_folder()
  # Such a file system grants every flock; the writer's kernel is another.
  lock <- file.path(folder, ".lock")
  beats <- 'i=0; while sleep 0.3; do echo "another-kernel node7 1 $((i += 1))" >"$0"; done'
  writeLines("another-kernel node7 1 0", lock)
  writer <- processx::process$new("sh", c("-c", beats, lock))
  second <- start_holder(folder, c("current", PATH = path_with_flock("exit 0")))
  expect_identical(second$answer, "busy node7")
  writer$kill()
})

test_that("a holder leaves a lock that another has taken over, and a linked file, alone", {
  folder <- new_folder()
  lock <- file.path(folder, ".lock")
  writeLines("my notes", notes <- scratch("notes"))
  file.symlink(notes, lock)
  first <- start_holder(folder)
  expect_identical(first$answer, "held")
  expect_identical(readLines(notes), "my notes")
  writeLines("another-kernel node7 1 0", lock)
  first$process$write_input("\n")
  first$process$wait(30000)
  expect_identical(readLines(lock), "another-kernel node7 1 0")
})
