/* Usage: transfers strided COUNT STRIDE | bsend BYTES | flood BYTES MESSAGES. On 2 ranks, the first
 * of which prints the seconds that its calls took. A receiver of bsend or flood is 50 ms late. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LATE_US = 50000, ROUNDS = 10 };

static int rank;

/* One way, of COUNT doubles that lie STRIDE doubles apart. */
static void strided(int count, int stride) {
  double *data = calloc((size_t)count * (size_t)stride, sizeof *data);
  MPI_Datatype type;
  MPI_Type_vector(count, 1, stride, MPI_DOUBLE, &type);
  MPI_Type_commit(&type);
  double start = MPI_Wtime();
  for (int half = 0; half < 2 * ROUNDS; half++) {
    if (half % 2 == rank)
      MPI_Send(data, 1, type, 1 - rank, 0, MPI_COMM_WORLD);
    else
      MPI_Recv(data, 1, type, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (rank == 0)
    printf("%.9f\n", (MPI_Wtime() - start) / (2 * ROUNDS));
  MPI_Type_free(&type);
  free(data);
}

static void receive_late(char *data, int bytes, int messages) {
  usleep(LATE_US);
  for (int i = 0; i < messages; i++)
    MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The call, and then MPI_Buffer_detach. */
static void bsend(char *data, int bytes) {
  int room = bytes + MPI_BSEND_OVERHEAD;
  char *buffer = malloc((size_t)room);
  MPI_Buffer_attach(buffer, room);
  double start = MPI_Wtime();
  MPI_Bsend(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  double sent = MPI_Wtime();
  MPI_Buffer_detach(&buffer, &room);
  printf("%.9f\n%.9f\n", sent - start, MPI_Wtime() - sent);
  free(buffer);
}

static void flood(char *data, int bytes, int messages) {
  double start = MPI_Wtime();
  for (int i = 0; i < messages; i++)
    MPI_Send(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  printf("%.9f\n", MPI_Wtime() - start);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int size = (int)strtol(argv[2], NULL, 10);
  int other = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 1;
  char *data = calloc((size_t)size, 1);
  MPI_Barrier(MPI_COMM_WORLD);
  if (strcmp(argv[1], "strided") == 0)
    strided(size, other);
  else if (rank == 1)
    receive_late(data, size, other);
  else if (strcmp(argv[1], "bsend") == 0)
    bsend(data, size);
  else
    flood(data, size, other);
  free(data);
  MPI_Finalize();
}
