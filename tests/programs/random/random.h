/* A random MPI program; see main.c. */
#ifndef RANDOM_H
#define RANDOM_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_RANKS = 16, MOST_REQUESTS = 4 * MOST_RANKS, MOST_KEPT = 64 };

/* Integers, and the datatype that picks some of them. */
struct items {
  int *data;
  int count;
  MPI_Datatype type;
};

/* MPICH 4.0 fails in some persistent collectives, and in MPI_Testall on any collective. It runs
 * what MPI defines to be the same instead. */
#if defined MPICH_NUMVERSION && MPICH_NUMVERSION < 40100000
#define HAS_OLD_FAULTS 1
#else
#define HAS_OLD_FAULTS 0
#endif

/* One operation, from its start until its requests are done. */
struct step {
  uint64_t common; /* the same generator on all ranks */
  uint64_t own;
  uint64_t checksum;
  struct kept {
    int *data;
    int length;
  } kept[MOST_KEPT];
  MPI_Request requests[MOST_REQUESTS];
  MPI_Datatype types[MOST_KEPT];
  MPI_Comm comm, made;
  int rank, size;
  int kept_count, request_count, type_count;
  bool is_persistent;
  char name[64];
};

/* From 0 to below `limit`. */
int draw(uint64_t *generator, int limit);

/* The same number on any rank that gives the same three. */
int draw_for(uint64_t generator, int one, int other, int limit);

/* Mostly few integers, and sometimes more than an eager limit. */
int draw_length(struct step *step);

void note(struct step *step, long value);
MPI_Request *next_request(struct step *step);

/* Random integers, all of which are noted at the step's end. */
int *new_integers(struct step *step, int length);

/* A committed type of `length` integers, all within its bounds. It is freed at the step's end. */
MPI_Datatype new_type(struct step *step, int length, bool is_for_file);

/* The integers that `count` items of the type reach over. */
int span_of(MPI_Datatype type, int count);

/* `length` integers as a random count of a random type, with memory for `blocks` of those. */
struct items new_items(struct step *step, int length, int blocks);

void start_messages(struct step *step);
void start_collective(struct step *step);
void start_reduction(struct step *step);
void start_neighbours(struct step *step);
void run_window(struct step *step);
void run_file(struct step *step);

#endif
