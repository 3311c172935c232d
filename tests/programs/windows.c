/* windows WHAT [BYTES]: two ranks. Rank 0 prints the time of one step:
 *   put, get, accumulate, atomic   the access and its flush
 *   burst                          ten puts and one flush
 *   lock, fenced, posted           a put in an epoch of its own, or an empty epoch for 0 bytes
 *   absent                         a put and its flush, while the target sleeps for a second
 * or a value:
 *   shared   what it reads of rank 1's memory, once a flag there is set
 *   polled   the same, for a put that rank 1 makes a millisecond later
 *   faults   the error classes of wrong calls
 *   stuck    nothing: it starts an epoch that rank 1 never posts */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROOM = 1 << 20, STEPS = 20, BURST = 10 };

static int rank, bytes;
static const char *what;
static MPI_Win win;
static MPI_Group other;
static char *buffer;

static int is(const char *name) { return strcmp(what, name) == 0; }

static void put(void) {
  if (rank == 0 && bytes > 0)
    MPI_Put(buffer, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, win);
}

static void access_and_flush(void) {
  if (is("get"))
    MPI_Get(buffer, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, win);
  else if (is("accumulate"))
    MPI_Accumulate(buffer, bytes / 8, MPI_DOUBLE, 1, 0, bytes / 8, MPI_DOUBLE, MPI_SUM, win);
  else if (is("atomic"))
    MPI_Fetch_and_op(buffer, buffer + 8, MPI_LONG, 1, 0, MPI_SUM, win);
  else
    for (int i = 0; i < (is("burst") ? BURST : 1); i++)
      put();
  MPI_Win_flush(1, win);
}

static void step(void) {
  if (is("fenced")) {
    put();
    MPI_Win_fence(0, win);
  } else if (is("posted")) {
    MPI_Win_post(other, 0, win);
    MPI_Win_start(other, 0, win);
    put();
    MPI_Win_complete(win);
    MPI_Win_wait(win);
  } else if (rank == 0 && is("lock")) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    put();
    MPI_Win_unlock(1, win);
  } else if (rank == 0) {
    access_and_flush();
  }
}

static void time_steps(void) {
  int has_own_epochs = is("fenced") || is("posted") || is("lock");
  int steps = is("absent") ? 1 : STEPS;
  MPI_Win_fence(0, win);
  if (!has_own_epochs)
    MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
  if (rank == 1 && is("absent"))
    sleep(1);
  double start = MPI_Wtime();
  for (int i = 0; i < steps; i++)
    step();
  if (rank == 0)
    printf("%.12g\n", (MPI_Wtime() - start) / steps);
  MPI_Barrier(MPI_COMM_WORLD);
  if (!has_own_epochs)
    MPI_Win_unlock_all(win);
}

static void poll_for_value(void) {
  MPI_Win polled;
  volatile int *own, *first;
  MPI_Aint size = (MPI_Aint)sizeof(int) * (2 + rank);
  if (is("shared"))
    MPI_Win_allocate_shared(size, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &own, &polled);
  else
    MPI_Win_allocate(size, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &own, &polled);
  first = own;
  own[0] = 0;
  if (is("shared"))
    MPI_Win_shared_query(polled, 1, &size, &(int){0}, &first);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(0, polled);
  if (rank == 1) {
    usleep(1000);
    if (is("shared"))
      own[0] = 42;
    else
      MPI_Put(&(const int){42}, 1, MPI_INT, 0, 0, 1, MPI_INT, polled);
    MPI_Win_flush(0, polled);
  }
  while (rank == 0 && *first == 0)
    MPI_Win_sync(polled);
  if (rank == 0)
    printf("%d at %td\n", *first, first - own);
  MPI_Win_unlock_all(polled);
  MPI_Win_free(&polled);
}

static void print_fault(int error) {
  char text[MPI_MAX_ERROR_STRING];
  MPI_Error_string(error, text, &(int){0});
  if (rank == 0)
    puts(text);
}

static void make_faults(void) {
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  print_fault(MPI_Put(buffer, 1, MPI_BYTE, 1, 0, 1, MPI_BYTE, win));
  print_fault(MPI_Win_unlock(1, win));
  MPI_Win_lock_all(0, win);
  print_fault(MPI_Put(buffer, 2, MPI_BYTE, 1, ROOM - 1, 2, MPI_BYTE, win));
  print_fault(MPI_Put(buffer, 1, MPI_BYTE, 2, 0, 1, MPI_BYTE, win));
  print_fault(MPI_Accumulate(buffer, 1, MPI_DOUBLE, 1, 0, 1, MPI_DOUBLE, MPI_BXOR, win));
  MPI_Win_unlock_all(win);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  what = argv[1];
  bytes = argc > 2 ? atoi(argv[2]) : 0;
  buffer = calloc(ROOM, 1);
  MPI_Group world;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_excl(world, 1, &rank, &other);
  MPI_Win_allocate(ROOM, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &(void *){NULL}, &win);
  if (is("shared") || is("polled"))
    poll_for_value();
  else if (is("faults"))
    make_faults();
  else if (!is("stuck"))
    time_steps();
  else if (rank == 0)
    MPI_Win_start(other, 0, win);
  MPI_Win_free(&win);
  free(buffer);
  MPI_Finalize();
  return 0;
}
