/* Another profiling tool, as a shared library. */
#include <mpi.h>
#include <stdio.h>

int MPI_Finalize(void) {
  fputs("the other tool ran\n", stderr);
  return PMPI_Finalize();
}
