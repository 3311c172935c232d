# Programs that Debian 12 lacks, from conda-forge, for the long tests.

# Installs the packages once, under the build or under SMPI_ZOO_CONDA_ROOT. Returns their prefix.
conda_prefix <- function(name, packages) {
  prefix <- file.path(Sys.getenv("SMPI_ZOO_CONDA_ROOT", file.path(BUILD, "conda")), name)
  if (!dir.exists(prefix)) {
    testthat::skip_if_not(nzchar(Sys.which("micromamba")), "needs micromamba")
    create <- c("micromamba", "create", "-yp", prefix, "--override-channels", "-c", "conda-forge")
    succeed(run_program(c(create, packages), timeout_s = 900))
  }
  prefix
}

# Its runtime comes without headers, but follows MPICH's ABI: it stands in for Debian's library.
intel_mpi <- function() {
  prefix <- conda_prefix("impi", "impi_rt")
  libraries <- file.path(prefix, "lib")
  file.symlink(file.path(libraries, "libmpi.so.12"), stand_in <- scratch("libmpich.so.12"))
  file.symlink(Sys.glob(file.path(libraries, "libfabric.so*")), dirname(stand_in))
  list(mpiexec = file.path(prefix, "bin", "mpiexec"), env = c(
    I_MPI_ROOT = prefix, FI_PROVIDER_PATH = libraries, FI_PROVIDER = "tcp",
    LD_LIBRARY_PATH = dirname(stand_in)
  ))
}
