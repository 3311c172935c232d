# Programs under the spy.

MPI_LIBRARIES <- c("mpich", "openmpi")

spy_programs <- new.env()

# A file of tests/programs, built once for each MPI library and set of flags.
spied_program <- function(source, mpi = "mpich", flags = character()) {
  key <- paste(source, mpi, paste(flags, collapse = " "))
  if (is.null(spy_programs[[key]])) {
    compiler <- paste0(if (endsWith(source, ".c")) "mpicc." else "mpif90.", mpi)
    if (mpi == "none") compiler <- if (endsWith(source, ".c")) "cc" else "gfortran"
    spy_programs[[key]] <- compile(source, compiler, c("-w", "-pthread", "-D_GNU_SOURCE", flags))
  }
  spy_programs[[key]]
}

ring_program <- function(mpi = "mpich", binding = "F08", flags = character()) {
  spied_program("spy_ring.F90", mpi, c(paste0("-D", binding), "-fallow-argument-mismatch", flags))
}

launcher <- function(mpi, ranks) {
  options <- if (mpi == "openmpi") c("--allow-run-as-root", "--oversubscribe", "--bind-to", "none")
  c(paste0("mpiexec.", mpi), options, "-n", ranks)
}

# Runs `before`, the spy and `words`. The result also has `log`, the folder.
spy <- function(words, options = character(), before = character(), log = scratch("log"), ...) {
  c(run_program(c(before, "smpi-zoo", "spy", "-o", log, options, "--", words), ...), log = log)
}

spy_table <- function(result, name) read.csv(file.path(result$log, paste0(name, ".csv")))

linking_flags <- function() {
  library <- file.path(BUILD, "lib")
  c(
    paste0("-I", file.path(BUILD, "include")), paste0("-L", library),
    paste0("-Wl,-rpath,", library),
    "-Wl,--no-as-needed", "-lsmpi-zoo-spy"
  )
}

# `truth` has the columns source, destination, messages and bytes.
expect_messages <- function(result, truth) {
  logged <- spy_table(succeed(result), "messages")
  truth <- truth[order(truth$source, truth$destination), ]
  testthat::expect_equal(logged[names(truth)], truth, ignore_attr = TRUE)
  testthat::expect_equal(logged$received_messages, truth$messages)
  testthat::expect_equal(logged$received_bytes, truth$bytes)
}

# What spy_traffic.c printed.
own_tally <- function(result) {
  columns <- c("source", "destination", "messages", "bytes")
  read.csv(text = succeed(result)$stdout, header = FALSE, col.names = columns)
}

# Open MPI and MPICH on the testbed's first two nodes.
testbed_launcher <- function(mpi) {
  c(paste0("mpiexec.", mpi), if (mpi == "openmpi") "-H" else "-hosts", "node1,node2", "-n", "2")
}

# A folder with hpcc's input, for a problem of this order on two ranks.
hpcc_folder <- function(order = 600) {
  folder <- dirname(scratch())
  values <- c(
    "", "", "HPL.out", 8, 1, order, 1, 80, 0, 1, 1, 2, 16, 1, 2, 1, 4, 1, 2, 1, 1, 1, 1, 1, 1, 2,
    64,
    0, 0, 1, 8, "", 0, 0, 0, 0
  )
  writeLines(paste(values, "#"), file.path(folder, "hpccinf.txt"))
  folder
}

# Traces `words` on the unshaped testbed, and predicts its time at 200 Mbit/s from a campaign that
# `command` measures there. Returns the `trace`, and the `predicted_s` and `real_s` run times.
predict_on_testbed <- function(words, command = "smpi-zoo", wd = NULL) {
  shaped <- c("smpi-zoo", "testbed", "--rate", "200mbit", "--")
  campaign <- scratch()
  succeed(run_program(c(shaped, command, "measure", "--only", "zoo,jumbo", "-o", campaign)))
  succeed(smpi_zoo("fit", campaign))
  env <- c(OPENBLAS_NUM_THREADS = 1)
  trace <- succeed(spy(words, "--trace", c("smpi-zoo", "testbed", "--"), wd = wd, env = env))
  succeed(smpi_zoo("spy", "--report", trace$log, "--campaign", campaign))
  times <- spy_table(trace, "prediction")
  real <- system.time(succeed(run_program(c(shaped, words), env, timeout_s = 300, wd = wd)))
  empty <- system.time(succeed(run_program(c(shaped, "true"))))
  list(
    trace = trace, predicted_s = times$elapsed_s[times$network == "campaign"],
    real_s = real[["elapsed"]] - empty[["elapsed"]]
  )
}

halo_words <- function() c(testbed_launcher("mpich"), spied_program("spy_halo.c"), 800, 12500, 4)

# The bytes that NetPIPE sent from node1, by the `spy` and by the `interface`.
netpipe_bytes <- function() {
  log <- scratch("log")
  counter <- "cat /sys/class/net/eth0/statistics/tx_bytes"
  netpipe <- c(testbed_launcher("mpich"), "NPmpich2 -l 65536 -u 1048576 -n 20 -p 0")
  # MPICH over TCP may hang in MPI_Finalize, and the log is whole by then.
  line <- paste(
    c("smpi-zoo spy -o", shQuote(log), "-- timeout 20", netpipe, ">&2 || true"), collapse = " "
  )
  result <- succeed(testbed_script(character(), c(counter, line, counter), dirname(log)))
  messages <- read.csv(file.path(log, "messages.csv"))
  c(
    spy = messages$bytes[messages$source == 0],
    interface = diff(scan(text = result$stdout, quiet = TRUE))
  )
}
