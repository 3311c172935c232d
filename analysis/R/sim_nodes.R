# The nodes of a Slurm allocation, as places for simulations. They need SimGrid, but no R.

# The `most` that are needed; none outside an allocation. Our own comes last, since R disturbs
# it a little.
allocated_nodes <- function(most) {
  if (!nzchar(Sys.getenv("SLURM_JOB_ID"))) {
    return(character())
  }
  if (!all(nzchar(Sys.which(c("scontrol", "srun"))))) {
    refuse("--jobs needs scontrol and srun inside a Slurm allocation: put them on the PATH")
  }
  listed <- run_child(c("scontrol", "show", "hostnames"))
  if (listed$status != 0 || !length(listed$stdout)) {
    refuse("Slurm names no node of this job: %s", excerpt(c(listed$stderr, "")[1]))
  }
  utils::head(listed$stdout[order(listed$stdout == Sys.getenv("SLURMD_NODENAME"))], most)
}

# Evaluates `code` with its simulations on that node, or here if it is NULL or NA.
with_node <- function(node, code) {
  earlier <- options(smpizoo.node = if (isTRUE(!is.na(node))) node)
  on.exit(options(earlier))
  code
}

# The words that start a program on that node, if there is one. Only a SIGTERM
# and some time let srun end its step, so it leaves the process group that a tether kills.
node_launcher <- function(node = getOption("smpizoo.node")) {
  if (!is.null(node)) {
    c(
      "setpriv", "--pdeathsig", "TERM", "setsid", "srun", "--quiet", "--nodes=1", "--ntasks=1",
      "--ntasks-per-node=1", paste0("--nodelist=", node), "--overlap", "--whole", "--mpi=none",
      "--cpu-bind=none", "--export=ALL"
    )
  }
}

# The lines of a shell script, so that they run on that node, with the same $1.
on_node <- function(script) {
  if (is.null(node_launcher())) {
    return(script)
  }
  words <- c(node_launcher(), "sh", "-c", paste(script, collapse = "\n"), "sh")
  c(paste(c(shQuote(words), '"$1"'), collapse = " "), "exit")
}
