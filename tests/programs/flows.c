/* Arguments: bytes, then a source and a destination rank for each flow. All flows start at once,
 * and rank 0 prints the time that each took. Meant for SimGrid, where the ranks share one clock. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_FLOWS = 32 };

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int bytes = (int)strtol(argv[1], NULL, 10);
  int count = (argc - 2) / 2;
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char *data = calloc(1, (size_t)bytes);
  double own[MOST_FLOWS] = {0};
  double all[MOST_FLOWS] = {0};
  sleep(1);
  double start = MPI_Wtime();
  for (int flow = 0; flow < count; flow++) {
    int source = (int)strtol(argv[2 + 2 * flow], NULL, 10);
    int destination = (int)strtol(argv[3 + 2 * flow], NULL, 10);
    if (rank == source)
      MPI_Send(data, bytes, MPI_BYTE, destination, 0, MPI_COMM_WORLD);
    if (rank == destination) {
      MPI_Recv(data, bytes, MPI_BYTE, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      own[flow] = MPI_Wtime() - start;
    }
  }
  sleep(100);
  MPI_Allreduce(own, all, MOST_FLOWS, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  for (int flow = 0; rank == 0 && flow < count; flow++)
    printf("%.9f\n", all[flow]);
  free(data);
  MPI_Finalize();
  return 0;
}
