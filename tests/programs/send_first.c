/* Two ranks that each send 256 bytes before receiving: unsafe by the standard, and common. */
#include <mpi.h>
#include <stdio.h>

enum { BYTES = 256 };

int main(int argc, char **argv) {
  int rank = 0;
  char buffer[BYTES] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Send(buffer, BYTES, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Recv(buffer, BYTES, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 0)
    puts("exchanged");
  MPI_Finalize();
  return 0;
}
