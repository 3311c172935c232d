# Short intervals, threads and children: each against five real runs, interleaved with the
# simulations, on a campaign of this machine.

campaign <- scratch()
succeed(smpi_zoo("measure", "--only", "zoo", "--budget", 6, "-o", campaign))
succeed(smpi_zoo("fit", campaign))
model <- smpizoo::read_model(campaign)
simulator <- smpizoo:::time_simulator(model$node)
planned <- smpizoo:::scenario(model, list(nodes = 1, simulator = simulator))
planned$platform$threads <- 16

built <- function(compiler, ...) {
  program <- scratch("program")
  sources <- vapply(c(...), \(name) shared_path("programs", name), "")
  succeed(run_program(c(compiler, "-O2", "-w", "-fopenmp", sources, "-o", program)))
  program
}

numbers_in <- function(text) {
  as.numeric(unlist(regmatches(text, gregexpr("(?<=[ =])[0-9.]+(e-[0-9]+)?", text, perl = TRUE))))
}

# Reports the program's printed times under `names`; those without a name are left out.
compare <- function(programs, words, names) {
  times <- replicate(5, simplify = FALSE, {
    real <- succeed(run_program(c(programs[1], words), c(OMP_NUM_THREADS = "16")))
    simulated <- smpizoo:::run_simgrid(
      planned$platform, planned$placement, c(programs[2], words), dirname(scratch())
    )
    cbind(numbers_in(simulated$output), numbers_in(real$stdout))
  })
  medians <- apply(simplify2array(times), 1:2, median)
  for (row in which(nzchar(names))) {
    ratio <- medians[row, 1] / medians[row, 2]
    figure(paste(names[row], "over the real time"), ratio, "times", 0.8, 1.2)
  }
}

both <- function(...) vapply(c("mpicc.mpich", "smpicc"), built, "", ...)
compare(both("time_fine_work.c"), NULL, c("", "0.4 us between probes", "0.4 us between clocks"))
compare(both("time_thread.c"), NULL, c("", "a joined thread"))
habits <- both("habits.c", "habits_library.c")
compare(habits, c("timer", "100000000", "250"), "0.5 us between clocks")
compare(habits, c("pthread", "100000000"), "another joined thread")
compare(habits, c("omp", "100000000"), "16 OpenMP threads on this machine's cores")
compare(habits, "child", "a child that sleeps")
