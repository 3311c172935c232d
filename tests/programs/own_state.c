/* Built with PART=1, a library that counts; with PART=2, one that uses the first; and else a
 * program whose ranks each count 100 tasks through both, and draw from the C library's generators.
 */
#include <stdio.h>
#include <stdlib.h>

int count_task(void);
int next_task(void);

#if PART == 1
int tasks;
int count_task(void) { return tasks++; }
#elif PART == 2
static int calls;
int next_task(void) { return calls++ == count_task() && calls <= 100; }
#else
#include <mpi.h>

int main(int argc, char **argv) {
  int rank = 0;
  int done = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  srand((unsigned)rank + 2);
  srand48(rank);
  MPI_Barrier(MPI_COMM_WORLD);
  while (next_task())
    done++;
  /* NOLINTNEXTLINE(cert-msc30-c,cert-msc50-cpp) */
  printf("%d %d %d %ld\n", rank, done, rand(), lrand48());
  MPI_Finalize();
  return 0;
}
#endif
