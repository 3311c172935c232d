# --steps beside the whole simulation, for the examples on eight ranks. On a fast network their
# computing counts, and that is the noisy part.
EXAMPLES <- list(
  stencil.c = c(size = 100, steps = 7000), cg.f90 = c(size = 64, steps = 9000),
  fft.c = c(size = 256, steps = 3600), sort.c = c(size = 20000, steps = 9000)
)

# Another processor's campaign would scale each command by its own noisy timing of this one.
campaign <- scratch()
succeed(smpi_zoo("measure", "--only", "zoo", "--budget", 2, "-o", campaign))
succeed(smpi_zoo("fit", campaign))

simulated <- function(...) {
  csv <- scratch("prediction.csv")
  words <- c(
    "smpi-zoo", "simulate", campaign, "--nodes", 4, "--ranks-per-node", 2, "--latency", "2us",
    "--bandwidth", "25Gbit/s", "--csv", csv, ...
  )
  cost_s <- elapsed_s(succeed(run_program(words, timeout_s = 900)))
  cbind(utils::read.csv(csv), cost_s)
}

for (name in names(EXAMPLES)) {
  compiler <- if (endsWith(name, ".c")) "smpicc" else "smpif90"
  program <- compile(file.path("../../examples", name), compiler, flags = "-lm")
  size <- EXAMPLES[[name]][["size"]]
  steps <- sprintf("%.0f", EXAMPLES[[name]][["steps"]])
  start_s <- simulated("--", program, size, 1)$cost_s
  short <- simulated("--steps", steps, "--", program, size, "{steps}")
  whole <- simulated("--", program, size, steps)
  said <- function(what) paste0(name, ": ", what)
  figure(said("error"), 100 * (short$predicted_s / whole$predicted_s - 1), "%", -5, 5)
  figure(said("computing, of the predicted time"), 100 * (1 - whole$mpi_share), "%")
  figure(said("cost of the whole simulation"), whole$cost_s, "s")
  figure(said("cost with --steps"), short$cost_s, "s")
  saving <- (whole$cost_s - start_s) / (short$cost_s - start_s)
  figure(said("their ratio, without the cost of simulating one step"), saving, "x", at_least = 20)
}
