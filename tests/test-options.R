# The shell commands' one parser.

last_line <- function(...) {
  script <- succeed(smpi_zoo("sbatch", "--print", "--campaign", "/c", ...))$stdout
  sub("(?s).* measure --retry ", "", script, perl = TRUE)
}

test_that("a value is the same attached or apart, and stays text", {
  set.seed(11)
  letters <- strsplit("ab -='\"\\$`!*;(){}", "")[[1]]
  for (trial in 1:6) {
    value <- paste(sample(letters, 8, replace = TRUE), collapse = "")
    apart <- last_line("--launcher", value)
    expect_identical(last_line(paste0("--launcher=", value)), apart)
    read_back <- run_program(c("bash", "-c", paste("set --", apart, "printf %s \"$2\"")))
    expect_identical(read_back$stdout, value)
  }
})

test_that("sbatch's own options count after --, and the others there are the benchmark's", {
  expect_identical(
    last_line("--", "--capture", "--budget=5", "--payload=3", "--busy-cores", "all"),
    "--budget 5 --capture --payload 3 --busy-cores all -o \"$campaign\"\n"
  )
})

test_that("every command names an unknown option and a missing value", {
  for (command in c("run", "measure", "testbed", "doctor")) {
    expect_refusal(smpi_zoo(command, "--bogus"), "unknown option '--bogus'", 2L)
    expect_refusal(smpi_zoo(command, "-y"), "unknown option '-y'", 2L)
  }
  expect_refusal(smpi_zoo("measure", "-o"), ": -o needs a value", 2L)
  expect_refusal(smpi_zoo("testbed", "--nodes"), ": --nodes needs a value", 2L)
  expect_refusal(smpi_zoo("measure", "stray"), "unexpected argument 'stray'", 2L)
})

test_that("the words of the testbed's command are its own", {
  result <- succeed(smpi_zoo("testbed", "--nodes=3", "echo", "--nodes", "-h", "--"))
  expect_identical(result$stdout, "--nodes -h --\n")
})
