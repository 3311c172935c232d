# The programs that tests/programs/random makes up from a seed: under MPICH, and simulated.

compile_random <- function(compiler, flags = character()) {
  parts <- list.files(file.path(ROOT, "tests", "programs", "random"), "[.]c$", full.names = TRUE)
  if (compiler == "smpicc") {
    flags <- c(flags, "-include", file.path(ROOT, "runtime", "mpi", "smpi-zoo-mpi.h"))
  }
  compile("random/main.c", compiler, c("-O1", flags, parts[basename(parts) != "main.c"]))
}

compile_preloaded <- function(source) compile(source, "cc", c("-shared", "-fPIC", "-D_GNU_SOURCE"))

output_lines <- function(result) strsplit(succeed(result)$stdout, "\n")[[1]]

delayedAssign("YIELDING", compile_preloaded("yielding.c"))

mpich_lines <- function(ranks, command) {
  words <- c("mpiexec.mpich", "-genv", "LD_PRELOAD", YIELDING, "-n", ranks, command)
  output_lines(run_program(words, timeout_s = 300, wd = dirname(scratch())))
}

# The program's files are made in a folder of their own.
simulate_result <- function(nodes, ranks_per_node, command, ..., wd = dirname(scratch())) {
  layout <- c("--nodes", nodes, "--ranks-per-node", ranks_per_node)
  smpi_zoo("simulate", released("campaign"), layout, ..., "--", command, wd = wd)
}
