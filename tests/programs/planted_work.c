/* planted_work STEPS MILLISECONDS wait|poll|sleep
 * In each step, each rank works for that CPU time, or sleeps, and then meets the others. The last
 * rank takes twice as long. $SLOWNESS plants another processor. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* By a system call, which SimGrid does not turn into simulated time. */
static double cpu_s(void) {
  struct timespec now;
  syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm half;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  const char *slowness = getenv("SLOWNESS");
  double work_s = 1e-3 * strtod(argv[2], NULL) * (slowness ? strtod(slowness, NULL) : 1);
  work_s *= rank == ranks - 1 ? 2 : 1;
  for (long step = strtol(argv[1], NULL, 10); step > 0; step--) {
    if (strcmp(argv[3], "sleep") == 0)
      usleep((useconds_t)(1e6 * work_s));
    else
      for (double start_s = cpu_s(); cpu_s() - start_s < work_s;)
        ;
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = strcmp(argv[3], "poll"); !is_done;)
      MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
