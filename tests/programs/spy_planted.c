/* Plants something for the spy to find, on rank 1; built with -DNO_MPI, in the only process.
 *   peak ENDING   touches 200 MB above what it has, frees it, and at once ends that way:
 *                 normal, abort, segv, term, kill, or outside (another process sends SIGKILL)
 *   stack         uses 3 MB of stack
 *   threads       a thread that spins and one that sleeps, while the main thread sleeps
 *   workers       a thread that computes beside the main thread
 *   late          rank 1 sleeps, while rank 0 waits for it in MPI_Recv */
#ifndef NO_MPI
#include <mpi.h>
#endif
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PEAK_BYTES = 200000000, STACK_BYTES = 3000000, WHILE_US = 700000 };

static atomic_bool must_stop;

static void print_resident_bytes(void) {
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  while (fgets(line, sizeof line, status))
    if (strncmp(line, "VmRSS:", 6) == 0)
      printf("resident %ld\n", 1024 * strtol(line + 6, NULL, 10));
  fclose(status);
  fflush(stdout);
}

static void peak(const char *ending) {
  int cue[2] = {-1, -1};
  int own = getpid();
  if (strcmp(ending, "outside") == 0 && pipe(cue) == 0 && fork() == 0)
    _exit(read(cue[0], cue, 1) == 1 && kill(own, SIGKILL));
  print_resident_bytes();
  char *memory = mmap(NULL, PEAK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(memset(memory, 1, PEAK_BYTES), PEAK_BYTES);
#ifndef NO_MPI
  if (strcmp(ending, "abort") == 0)
    MPI_Abort(MPI_COMM_WORLD, 7);
#endif
  if (strcmp(ending, "segv") == 0)
    *(volatile char *)memory = 0;
  if (strcmp(ending, "term") == 0 || strcmp(ending, "kill") == 0)
    kill(own, ending[0] == 't' ? SIGTERM : SIGKILL);
  if (strcmp(ending, "outside") == 0 && write(cue[1], "", 1) == 1)
    pause();
}

__attribute__((noinline)) static void use_stack(void) {
  volatile char frame[STACK_BYTES];
  for (int i = STACK_BYTES - 1; i >= 0; i -= 1000)
    frame[i] = 1;
}

static void *spin(void *name) {
  pthread_setname_np(pthread_self(), name);
  while (!must_stop)
    ;
  return NULL;
}

static void *doze(void *name) {
  pthread_setname_np(pthread_self(), name);
  while (!must_stop)
    usleep(5000);
  return NULL;
}

static void run_threads(int main_works) {
  pthread_t threads[2];
  pthread_create(&threads[0], NULL, spin, main_works ? "worker" : "poller");
  pthread_create(&threads[1], NULL, doze, "sleeper");
  if (main_works)
    while (clock() < WHILE_US)
      ;
  else
    usleep(WHILE_US);
  must_stop = 1;
  pthread_join(threads[0], NULL);
  pthread_join(threads[1], NULL);
}

int main(int argc, char **argv) {
  int rank = 1;
#ifndef NO_MPI
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
#endif
  if (rank == 1 && strcmp(argv[1], "peak") == 0)
    peak(argv[2]);
  if (rank == 1 && strcmp(argv[1], "stack") == 0)
    use_stack();
  if (rank == 1 && (strcmp(argv[1], "threads") == 0 || strcmp(argv[1], "workers") == 0))
    run_threads(argv[1][0] == 'w');
  if (strcmp(argv[1], rank == 1 ? "late" : "threads") == 0)
    usleep(WHILE_US);
#ifndef NO_MPI
  if (rank == 1)
    MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  if (rank == 0)
    MPI_Recv(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
#endif
  return 0;
}
