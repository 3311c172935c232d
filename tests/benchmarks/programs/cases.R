# What the benchmark of programs runs. A setting is a network with an MPI library.

NETWORKS <- utils::read.csv(strip.white = TRUE, text = "
  network,    nodes, rate,    budget_s
  shm,        2,     ,        15
  tcp,        2,     ,        15
  200mbit,    2,     200mbit, 25
  4x200mbit,  4,     200mbit, 35
  4x50mbit,   4,     50mbit,  35
")

EXAMPLES <- c(stencil = "stencil.c", cg = "cg.f90", fft = "fft.c", sort = "sort.c")

# Debian builds these with Open MPI. Each takes a size and a number of repeats, as the examples do,
# writes its input into the working folder, and returns its command.
APPLICATIONS <- list(
  hpcc = function(size, repeats) {
    file.copy(file.path(hpcc_folder(size), "hpccinf.txt"), ".")
    "hpcc"
  },
  lammps = function(size, repeats) {
    variables <- c("-var", "size", size, "-var", "repeats", repeats)
    c("lmp", "-in", input_file("lammps.in"), "-log", "none", variables)
  },
  gromacs = function(size, repeats) {
    file.copy(input_file("gromacs.top"), "topol.top")
    succeed(run_program(c("gmx", "solvate", "-cs", "-box", size, "-o", "conf.gro", "-p")))
    succeed(run_program(c("gmx", "grompp", "-f", input_file("gromacs.mdp"))))
    # Left to itself, it would balance and tune by the clock, and so differ from run to run.
    steady <- c("-dlb", "no", "-notunepme")
    c("gmx_mpi", "mdrun", "-nsteps", repeats, steady, "-pin", "off", "-nobackup")
  }
)

input_file <- function(name) file.path(ROOT, "tests", "benchmarks", "programs", "inputs", name)

# Each spends at least a fifth of its time in MPI, and about half a second in all. Those on shared
# memory are shorter, since they make so many calls. At any size hpcc sends 800 MB each way, which
# takes a minute at 200 Mbit/s: it runs once there.
SIZES <- utils::read.csv(strip.white = TRUE, colClasses = c(size = "character"), text = "
  program, network,  size,    repeats, rounds
  stencil, shm,      12,      30000,   5
  stencil, tcp,      40,      3500,    5
  stencil, 200mbit,  96,      110,     5
  stencil, 4x50mbit, 128,     10,      5
  cg,      shm,      12,      20000,   5
  cg,      tcp,      32,      2500,    5
  cg,      200mbit,  48,      300,     5
  cg,      4x50mbit, 128,     5,       5
  fft,     shm,      16,      20000,   5
  fft,     tcp,      64,      2000,    5
  fft,     200mbit,  256,     14,      5
  fft,     4x50mbit, 512,     1,       5
  sort,    shm,      1000,    15000,   5
  sort,    tcp,      20000,   2000,    5
  sort,    200mbit,  500000,  12,      5
  sort,    4x50mbit, 1000000, 2,       5
  hpcc,    shm,      200,     1,       5
  hpcc,    tcp,      200,     1,       5
  hpcc,    200mbit,  200,     1,       1
  lammps,  shm,      3,       4000,    5
  lammps,  tcp,      5,       1500,    5
  lammps,  200mbit,  10,      60,      5
  gromacs, shm,      1.6,     1200,    5
  gromacs, tcp,      1.9,     700,     5
  gromacs, 200mbit,  2.5,     50,      5
")

# A row for each program in each setting. The patterns of a campaign count as a program.
all_cases <- function() {
  networks <- setdiff(NETWORKS$network, "4x50mbit")
  patterns <- data.frame(program = "patterns", network = networks)
  patterns[c("size", "repeats", "rounds")] <- NA
  cases <- merge(rbind(patterns, SIZES), data.frame(mpi = MPI_LIBRARIES))
  cases <- cases[cases$mpi == "openmpi" | !cases$program %in% names(APPLICATIONS), ]
  cases <- cbind(cases, NETWORKS[match(cases$network, NETWORKS$network), -1])
  cases$setting <- paste(cases$network, cases$mpi, sep = "-")
  cases$name <- paste(cases$setting, cases$program, sep = "/")
  cases[order(match(cases$network, NETWORKS$network), cases$mpi), ]
}

rows_of <- function(table) lapply(seq_len(nrow(table)), function(row) as.list(table[row, ]))

# From where a case's time is predicted: its source, a trace on its own network, a trace on shm.
origins <- function(case) {
  c(
    if (case$program %in% names(EXAMPLES)) "source", if (case$nodes == 2) "trace",
    if (case$network == "200mbit") "shm-trace"
  )
}
