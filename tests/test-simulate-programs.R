# Programs run under `simulate` as they do under MPI.

FOLDER <- fit_machine()
SUBJECT <- compile("subject.c", "smpicc")

test_that("each point of a sweep reads the whole input, which need never end", {
  sweep <- c("smpi-zoo", "simulate", FOLDER, "--nodes", "2,3", "--csv", scratch("sweep.csv"), "--")
  fed <- function(feeder, ...) {
    succeed(run_program(c("bash", "-c", sprintf('"$@" < <(%s)', feeder), "bash", sweep, ...)))
  }
  lines <- strsplit(fed("seq 50000", SUBJECT, "echo")$stdout, "\n")[[1]]
  expect_identical(lines, rep(c(getwd(), 1:50000), 2))
  expect_match(fed("yes 2>/dev/null", SUBJECT, "send", 1)$stderr, "Wrote")
})

test_that("each rank has its own libraries, however deep, and its own random numbers", {
  dir.create(folder <- scratch("own libraries"))
  source <- file.path(ROOT, "tests", "programs", "own_state.c")
  build <- function(compiler, ...) {
    succeed(run_program(c(compiler, source, "-L.", "-Wl,-rpath,$ORIGIN", ...), wd = folder))
  }
  build("gcc", "-DPART=1", "-shared", "-fPIC", "-o", "libtasks1.so")
  build("gcc", "-DPART=2", "-shared", "-fPIC", "-o", "libtasks2.so", "-ltasks1")
  build("mpicc.mpich", "-o", "real", "-ltasks2")
  build("smpicc", "-o", "simulated", "-ltasks2")
  sorted <- function(result) sort(strsplit(succeed(result)$stdout, "\n")[[1]])
  real <- sorted(run_program(c("mpiexec.mpich", "-n", 3, "./real"), wd = folder))
  expect_match(real, "^[0-2] 100 ")
  simulated <- smpi_zoo("simulate", FOLDER, "--nodes", 3, "--", "./simulated", wd = folder)
  expect_identical(sorted(simulated), real)
})

test_that("each rank of a Fortran program has its own units", {
  input <- c(INPUT = written_file("input", "42"))
  program <- compile("own_unit.f90", "smpif90")
  result <- smpi_zoo("simulate", FOLDER, "--nodes", 3, "--", program, env = input)
  expect_identical(succeed(result)$stdout, "42\n42\n42\n")
})

test_that("a printed line keeps its words, and a later one does not change it", {
  output <- scratch()
  printed <- function(command, ...) {
    job <- smpizoo:::open_job(FOLDER, list(command = c(SUBJECT, command), ...))
    smpizoo:::printed_smpirun(job, output)
  }
  run <- function(line) succeed(run_program(c("sh", "-c", paste(line, "</dev/null"))))$stdout
  send <- function(...) printed(c("send", 1000000L), cfg = "smpi/simulate-computation:no", ...)
  first <- send()
  before <- run(first)
  slower <- send(bandwidth = "0.1x")
  expect_false(run(slower) == before)
  expect_identical(run(first), before)
  expect_identical(send(), first)
  expect_match(run(printed(c("echo", "--help", "it's", "$x"))), "\\[--help]\n\\[it's]\n\\[[$]x]")
  for (word in c("a b", "", "*")) expect_error(printed(c("echo", word)), "would split or expand")
})

test_that("R gets the same predictions from a function", {
  command <- c(SUBJECT, "send", 1000000L)
  exact <- "smpi/simulate-computation:no"
  csv <- scratch("one.csv")
  succeed(smpi_zoo("simulate", FOLDER, "--nodes", 3, "--cfg", exact, "--csv", csv, "--", command))
  warnings <- capture_warnings(
    rows <- smpizoo::simulate_program(FOLDER, command, nodes = 2:3, cfg = exact)
  )
  expect_match(warnings, "not validated", all = FALSE)
  alone <- utils::read.csv(csv)
  expect_equal(rows[2, names(alone)], alone, ignore_attr = TRUE)
})
