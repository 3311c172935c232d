/* What the examples in C share: their two arguments, dividing work, and their last lines. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct example {
  int rank, ranks;
  int size, repeats;
  double start_s;
};

/* For a mistake that all ranks see. */
static inline _Noreturn void refuse(const char *message) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    fprintf(stderr, "%s\n", message);
  MPI_Finalize();
  exit(2);
}

static inline int whole_number(const char *text, int most, const char *usage) {
  char *end;
  long value = strtol(text, &end, 10);
  if (*end || value < 1 || value > most)
    refuse(usage);
  return (int)value;
}

static inline struct example begin_example(int argc, char **argv, int largest, const char *usage) {
  struct example run;
  MPI_Init(&argc, &argv);
  run.start_s = MPI_Wtime();
  MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &run.ranks);
  if (argc != 3)
    refuse(usage);
  run.size = whole_number(argv[1], largest, usage);
  run.repeats = whole_number(argv[2], 1000000000, usage);
  return run;
}

/* Never NULL, and filled with zeros. */
static inline void *allocate(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory) {
    fprintf(stderr, "out of memory: choose a smaller size, or more ranks\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
  }
  return memory;
}

/* The first of `total` items that falls to `part`, when they are divided among `parts`. */
static inline int first_item(int total, int part, int parts) {
  return (int)((long long)total * part / parts);
}

/* Returns the exit status: 0 if every rank's result is right. */
static inline int end_example(const struct example *run, bool is_right) {
  int wrong_ranks = !is_right;
  MPI_Allreduce(MPI_IN_PLACE, &wrong_ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (run->rank == 0) {
    printf("Result: %s\nElapsed: %.6f s\n", wrong_ranks ? "WRONG" : "right",
           MPI_Wtime() - run->start_s);
    fflush(stdout);
  }
  MPI_Finalize();
  return wrong_ranks > 0;
}

#endif
