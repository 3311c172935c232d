# The spy's counts, against what the programs know that they sent.

RING_TRUTH <- data.frame(
  source = c(0:2, 0:2), destination = c(1, 2, 0, 2, 0, 1), messages = rep(c(4, 1), each = 3),
  bytes = rep(c(640, 48), each = 3)
)

for (mpi in MPI_LIBRARIES) {
  test_that(paste("counts and bytes are exact for C, with threads, under", mpi), {
    result <- spy(c(launcher(mpi, 3), spied_program("spy_traffic.c", mpi), "threads"))
    expect_messages(result, own_tally(result))
    calls <- spy_table(result, "calls")
    bytes <- function(call) calls$bytes[calls$call == paste0("MPI_", call)]
    expect_equal(bytes("Bcast"), rep(100, 3))
    expect_equal(bytes("Gather"), rep(8, 3))
    expect_equal(bytes("Scatter"), rep(24, 3))
    expect_equal(bytes("Iallreduce"), rep(32, 3))
    expect_equal(bytes("Allgatherv"), c(120, 80, 40))
    expect_equal(bytes("Alltoallw"), rep(80, 3))
    expect_no_match(result$stderr, "warning")
  })

  for (binding in c("MPIF_H", "MODULE", "F08")) {
    test_that(paste("counts and bytes are exact for Fortran by", binding, "under", mpi), {
      program <- ring_program(mpi, binding)
      result <- spy(program, before = launcher(mpi, 3))
      expect_messages(result, RING_TRUTH)
      expect_identical(result$stdout, "3.0\n")
      expect_length(grep("elapsed .* peak virtual", strsplit(result$stderr, "\n")[[1]]), 1)
      calls <- spy_table(result, "calls")
      expect_equal(calls$calls[calls$call == "MPI_Waitall"], rep(3, 3))
    })
  }
}

test_that("an MPMD launch is one world, of which a part may be spied", {
  expect_messages(
    spy(c(launcher("mpich", 1), ring_program(), ":", "-n", 2, ring_program("mpich", "MODULE"))),
    RING_TRUTH
  )
  part <- succeed(
    spy(
      c(ring_program(), ":", "-n", 1, ring_program("mpich", "MODULE")),
      before = launcher("mpich", 2)
    )
  )
  expect_match(part$stderr, "only 2 of 3 ranks are logged")
  expect_identical(spy_table(part, "resources")$rank, 0:1)
})

test_that("one-sided calls count their bytes, and are no messages", {
  result <- spy(c(launcher("openmpi", 3), spied_program("spy_traffic.c", "openmpi"), "window"))
  expect_messages(result, own_tally(result))
  puts <- subset(spy_table(result, "calls"), call == "MPI_Put")
  expect_identical(paste(puts$kind, puts$bytes), rep("one-sided 8", 3))
  expect_no_match(result$stderr, "warning")
})

test_that("the library can be linked in", {
  log <- scratch("log")
  program <- ring_program(flags = linking_flags())
  result <- run_program(c(launcher("mpich", 3), program), c(SMPI_ZOO_SPY_OUTPUT = log))
  expect_messages(c(result, log = log), RING_TRUTH)
  idle <- succeed(run_program(c(launcher("mpich", 3), program)))
  expect_identical(idle$stdout, "3.0\n")
  expect_no_match(idle$stderr, "smpi-zoo")
})

test_that("another profiling tool still runs", {
  tool <- spied_program("spy_tool.c", "mpich", c("-shared", "-fPIC"))
  # mpi_f08 calls PMPI_Finalize, and so passes the tool by, with or without the spy.
  program <- ring_program("mpich", "MODULE")
  result <- spy(c(launcher("mpich", 3), program), env = c(LD_PRELOAD = tool))
  expect_messages(result, RING_TRUTH)
  expect_match(result$stderr, "the other tool ran")
  expect_identical(unique(spy_table(result, "resources")$ended), "finalized")
})

test_that("a folder that is used again shows the last launch, and keeps the records of both", {
  first <- spy(ring_program(), before = launcher("mpich", 2))
  expect_messages(spy(ring_program(), before = launcher("mpich", 3), log = first$log), RING_TRUTH)
  expect_length(list.files(first$log, "[.]record$", recursive = TRUE), 5)
})

test_that("two launches of one script are added up, and said to be", {
  line <- paste(c(launcher("mpich", 3), ring_program()), collapse = " ")
  result <- spy(c("sh", "-c", paste(line, "&&", line)))
  expect_messages(result, transform(RING_TRUTH, messages = 2 * messages, bytes = 2 * bytes))
  expect_match(result$stderr, "ran 2 MPI worlds")
})

test_that("Open MPI's remote ranks get the library, though ssh passes no environment", {
  agent <- scratch("ssh")
  writeLines(c("#!/bin/sh", 'exec env -i PATH="$PATH" HOME="$HOME" on-node "$@"'), agent)
  Sys.chmod(agent)
  result <- spy(
    c(
      "mpiexec.openmpi", "--mca", "plm_rsh_agent", agent, "-x", "HOME", "-H", "node1,node2:2", "-n",
      3,
      ring_program("openmpi")
    ),
    before = c("smpi-zoo", "testbed", "--")
  )
  expect_messages(result, RING_TRUTH)
  expect_identical(spy_table(result, "resources")$host, c("node1", "node2", "node2"))
})

test_that("NetPIPE's bytes agree with the interface's counter", {
  bytes <- netpipe_bytes()
  expect_gt(bytes[["spy"]], 1e8)
  expect_equal(bytes[["spy"]], bytes[["interface"]], tolerance = 0.1)
})

test_that("a launcher of another MPI is named, not counted as several worlds", {
  started <- c(
    mpich = "Open MPI's launcher started 2 processes of MPICH,",
    openmpi = "for MPICH or Intel MPI started 2 processes of Open MPI"
  )
  for (mpi in MPI_LIBRARIES) {
    program <- spied_program("spy_dlopen.c", "none")
    library <- c(mpich = "libmpich.so.12", openmpi = "libmpi.so.40")[[mpi]]
    result <- succeed(spy(c(launcher(setdiff(MPI_LIBRARIES, mpi), 2), program, library, "whole")))
    expect_match(result$stderr, started[[mpi]])
    expect_identical(smpizoo:::spy_codes(smpizoo::read_spy_log(result$log)), "wrong-launcher")
  }
})

test_that("MPI that is opened with local symbols is seen, or said to be passed by", {
  words <- c(launcher("mpich", 2), spied_program("spy_dlopen.c", "none"), "libmpich.so.12")
  seen <- succeed(spy(c(words, "whole")))
  expect_identical(spy_table(seen, "ranks")$rank, 0:1)
  expect_no_match(seen$stderr, "warning")
  expect_match(succeed(spy(c(words, "own")))$stderr, "not logged: .*libmpich.so.12, by dlsym")
})

test_that("a released log reads from R, even without the command", {
  log <- smpizoo::read_spy_log(released("spy-log"))
  expect_output(print(log), "Ranks: 2.*messages +2")
  stored <- withr::with_envvar(c(PATH = "/usr/bin"), smpizoo::read_spy_log(released("spy-log")))
  expect_identical(stored$messages, log$messages)
})
