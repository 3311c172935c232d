# The command's output and exit status are its own, whatever becomes of the log.

without_spy_lines <- function(text) gsub("smpi-zoo spy: [^\n]*\n", "", text)

expect_unchanged <- function(words, ...) {
  alone <- run_program(words)
  spied <- spy(words, ...)
  expect_identical(spied$status, alone$status)
  expect_identical(spied$stdout, alone$stdout)
  expect_identical(without_spy_lines(spied$stderr), alone$stderr)
  invisible(spied)
}

ring <- function() c(launcher("openmpi", 2), ring_program("openmpi"))

test_that("output, status, arguments and signals pass through", {
  expect_unchanged(c("sh", "-c", "echo out; echo error >&2; exit 42"))
  expect_unchanged(c("printf", "[%s]", "a b", "", "--report", "-o", "$HOME", "*"))
  expect_unchanged(c("sh", "-c", "kill -SEGV $$"))
  expect_unchanged(c("grep", "^Sig[BI]", "/proc/self/status"))
  expect_unchanged(c("ls", "/proc/self/fd"))
  expect_unchanged(ring(), "--trace")
  piped <- run_program(c("sh", "-c", 'echo hello | smpi-zoo spy -o "$0" -- cat', scratch("log")))
  expect_identical(piped$stdout, "hello\n")
})

test_that("a command that cannot run ends as in the shell", {
  expect_refusal(spy("no-such-program"), "cannot run no-such-program", 127L)
  expect_refusal(spy(tempdir()), "Permission denied", 126L)
})

test_that("they are unchanged when the log's folder cannot be made", {
  file <- scratch("file")
  writeLines("mine", file)
  for (words in list(ring(), c("sh", "-c", "echo out; exit 3"))) {
    expect_match(expect_unchanged(words, log = file.path(file, "log"))$stderr, "nothing is logged")
  }
  expect_identical(readLines(file), "mine")
})

test_that("they are unchanged when the disk fills", {
  for (size in c("64k", "600k")) {
    disk <- dirname(scratch())
    mounted <- c(
      "unshare", "--map-root-user", "--mount", "sh", "-c",
      sprintf('mount -t tmpfs -o size=%s disk "$0" && exec "$@"', size), disk
    )
    result <- expect_unchanged(ring(), "--trace", mounted, file.path(disk, "log"))
    expect_match(result$stderr, if (size == "64k") "No space left" else "trace of 2 rank.* is cut")
  }
})

test_that("they are unchanged under a limit on the size of files", {
  words <- c("sh", "-c", "echo out; exit 3")
  expect_match(expect_unchanged(words, before = c("prlimit", "--fsize=0"))$stderr, "File too large")
  result <- succeed(spy(spied_program("spy_cost.c"), "--trace", c("prlimit", "--fsize=10000000")))
  expect_match(result$stderr, "trace of 1 rank.* is cut")
  expect_equal(spy_table(result, "messages")$messages, 5e5)
})

test_that("a trace stops at its limit, and the counters go on", {
  result <- succeed(spy(spied_program("spy_cost.c"), c("--trace-limit", 1)))
  expect_lt(
    file.size(list.files(result$log, "[.]trace$", recursive = TRUE, full.names = TRUE)), 2e6
  )
  # Four kinds of call send 8 bytes, and the strided one 4.
  expect_equal(spy_table(result, "messages")$bytes, 4e5 * 8 + 1e5 * 4)
})

test_that("odd folders serve for the log and for the spy itself", {
  installed <- scratch("with space")
  dir.create(installed)
  file.copy(file.path(BUILD, c("bin", "lib")), installed, recursive = TRUE)
  log <- scratch("-a b,$c 'd'")
  words <- c(file.path(installed, "bin", "smpi-zoo"), "spy", "-o", log, "--", ring())
  result <- c(succeed(run_program(words)), log = log)
  expect_identical(result$stdout, "1.0\n")
  expect_equal(sum(spy_table(result, "messages")$messages), 10)
})

test_that("wrong usage is refused before anything runs", {
  expect_refusal(smpi_zoo("spy"), "no command to run", 2L)
  expect_refusal(smpi_zoo("spy", "--fast", "--", "true"), "unknown option '--fast'", 2L)
  expect_refusal(smpi_zoo("spy", "--trace-limit", "lots", "--", "true"), "number of megabytes", 2L)
  expect_refusal(smpi_zoo("spy", "-o"), "-o needs a value", 2L)
  expect_refusal(smpi_zoo("spy", "--tables", tempdir()), "holds no log")
  expect_match(succeed(smpi_zoo("spy", "--help"))$stdout, "--trace-limit")
  expect_match(succeed(smpi_zoo("spy", "--report", "--help"))$stdout, "--ranks-per-node")
})
