/* workers HOW SECONDS [COUNT]: each rank spends SECONDS of processor time in all, and rank 0 prints
 * how long that took it.
 *   alone     on its own thread
 *   clock     in COUNT pieces, with a reading of the clock after each
 *   probe     the same, with a probe
 *   threads   on COUNT threads, which it joins
 *   in_turns  the same, but each is joined before the next starts
 *   openmp    in 16 pieces, on OpenMP's threads
 *   child     in a child process
 *   sleeper   none: a child sleeps for SECONDS
 *   uneven    rank r spends r + 1 times SECONDS; then all meet
 *   steps     in COUNT steps, after each of which all meet */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_THREADS = 64, OPENMP_PIECES = 16 };

/* The real clock, which smpicc would replace. */
#undef clock_gettime
static double read_s(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The thread's own clock takes too long to read for a very short piece. */
static void *work(void *seconds) {
  double length_s = *(double *)seconds;
  clockid_t clock = length_s < 1e-5 ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
  for (double end_s = read_s(clock) + length_s; read_s(clock) < end_s;)
    continue;
  return NULL;
}

static void run_threads(double piece_s, int count, int at_once) {
  pthread_t threads[MOST_THREADS];
  for (int done = 0; done < count; done += at_once) {
    for (int i = 0; i < at_once; i++)
      pthread_create(&threads[i], NULL, work, &piece_s);
    for (int i = 0; i < at_once; i++)
      pthread_join(threads[i], NULL);
  }
}

static void run_child(double seconds, int sleeps) {
  pid_t child = fork();
  if (child == 0) {
    if (sleeps)
      clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, (long)(1e9 * seconds)}, NULL);
    else
      work(&seconds);
    _exit(0);
  }
  waitpid(child, NULL, 0);
}

static void run_pieces(const char *how, double piece_s, int count) {
  int is_clock = !strcmp(how, "clock"), is_probe = !strcmp(how, "probe"), found = 0;
  for (int i = 0; i < count; i++) {
    work(&piece_s);
    if (is_clock)
      MPI_Wtime();
    else if (is_probe)
      MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    else
      MPI_Barrier(MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *how = argv[1];
  double seconds = strtod(argv[2], NULL);
  int count = argc > 3 ? (int)strtod(argv[3], NULL) : 1;
  double start_s = MPI_Wtime();
  if (!strcmp(how, "alone")) {
    work(&seconds);
  } else if (!strcmp(how, "threads") || !strcmp(how, "in_turns")) {
    run_threads(seconds / count, count, strcmp(how, "threads") ? 1 : count);
  } else if (!strcmp(how, "openmp")) {
    double piece_s = seconds / OPENMP_PIECES;
#pragma omp parallel for schedule(static)
    for (int i = 0; i < OPENMP_PIECES; i++)
      work(&piece_s);
  } else if (!strcmp(how, "child") || !strcmp(how, "sleeper")) {
    run_child(seconds, !strcmp(how, "sleeper"));
  } else {
    run_pieces(how, (strcmp(how, "uneven") ? 1 : rank + 1) * seconds / count, count);
  }
  if (rank == 0)
    printf("%.9f\n", MPI_Wtime() - start_s);
  MPI_Finalize();
  return 0;
}
