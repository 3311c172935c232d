/* recorded: on 4 to 16 ranks, messages and collectives of which OTF2's own records tell all.
 * Ranks compute by sleeping, and send bytes that never change. */
#include <mpi.h>
#include <unistd.h>

enum { MOST_RANKS = 16, BLOCK = 5000 };

static char out[MOST_RANKS * MOST_RANKS * BLOCK], in[sizeof out];

static void collect(MPI_Comm comm) {
  int rank, ranks, counts[MOST_RANKS], places[MOST_RANKS];
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  for (int i = 0; i < ranks; i++) {
    counts[i] = (i + 1) * BLOCK;
    places[i] = i * ranks * BLOCK;
  }
  MPI_Request request;
  MPI_Bcast(in, 3 * BLOCK, MPI_BYTE, 1, comm);
  MPI_Reduce(out, in, BLOCK, MPI_INT, MPI_SUM, 1, comm);
  MPI_Iallreduce(out, in, BLOCK, MPI_INT, MPI_SUM, comm, &request);
  usleep(100);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Scan(out, in, BLOCK, MPI_INT, MPI_SUM, comm);
  MPI_Exscan(out, in, BLOCK, MPI_INT, MPI_SUM, comm);
  MPI_Gather(out, BLOCK, MPI_BYTE, in, BLOCK, MPI_BYTE, 1, comm);
  MPI_Scatter(out, BLOCK, MPI_BYTE, in, BLOCK, MPI_BYTE, 0, comm);
  MPI_Allgather(out, BLOCK, MPI_BYTE, in, BLOCK, MPI_BYTE, comm);
  MPI_Alltoall(out, BLOCK, MPI_BYTE, in, BLOCK, MPI_BYTE, comm);
  MPI_Gatherv(out, counts[rank], MPI_BYTE, in, counts, places, MPI_BYTE, 1, comm);
  MPI_Scatterv(out, counts, places, MPI_BYTE, in, counts[rank], MPI_BYTE, 1, comm);
  MPI_Allgatherv(out, counts[rank], MPI_BYTE, in, counts, places, MPI_BYTE, comm);
  MPI_Reduce_scatter(out, in, counts, MPI_BYTE, MPI_BOR, comm);
}

static void pass_on(MPI_Comm comm) {
  int rank, ranks;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  MPI_Request request;
  MPI_Irecv(in, 100 * BLOCK, MPI_BYTE, (rank + ranks - 1) % ranks, 7, comm, &request);
  usleep(100 * (rank + 1));
  MPI_Ssend(out, 100 * BLOCK, MPI_BYTE, (rank + 1) % ranks, 7, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm comms[3] = {MPI_COMM_WORLD};
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &comms[1]);
  MPI_Comm_dup(MPI_COMM_WORLD, &comms[2]);
  for (int i = 0; i < 3; i++) {
    pass_on(comms[i]);
    collect(comms[i]);
  }
  MPI_Finalize();
  return 0;
}
