/* random FIRST_SEED SEEDS ROUNDS: a program that its seed makes up. Each round starts a few steps
 * on random communicators, and completes their requests in an order of each rank's own. A line for
 * each step has a checksum of all ranks' memory, on which any two right MPI libraries agree. */
#include "random.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 4, COMMUNICATORS = 3 };

enum { WAIT_ALL, WAIT_ANY, WAIT_SOME, TEST_ANY, TEST_SOME, TEST_ALL };

static int world_rank;

/* SplitMix64. */
static uint64_t mixed(uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
  value = (value ^ value >> 27) * 0x94d049bb133111ebU;
  return value ^ value >> 31;
}

int draw(uint64_t *generator, int limit) {
  return (int)(mixed(*generator += 0x9e3779b97f4a7c15U) % (uint64_t)limit);
}

int draw_for(uint64_t generator, int one, int other, int limit) {
  generator ^= mixed((uint64_t)one << 32 | (uint64_t)other);
  return draw(&generator, limit);
}

int draw_length(struct step *step) {
  static const int LENGTHS[] = {1, 2, 6, 12, 24, 60, 144, 720, 2880, 20160};
  return LENGTHS[draw(&step->common, sizeof LENGTHS / sizeof *LENGTHS)];
}

void note(struct step *step, long value) {
  step->checksum = mixed(step->checksum + (uint64_t)value + 1);
}

MPI_Request *next_request(struct step *step) { return &step->requests[step->request_count++]; }

int *new_integers(struct step *step, int length) {
  int *data = calloc((size_t)length + 1, sizeof *data);
  for (int i = 0; i < length; i++)
    data[i] = draw(&step->own, 1000);
  step->kept[step->kept_count++] = (struct kept){data, length};
  return data;
}

static void complete(struct step *step, int style) {
  int count = step->request_count;
  int indices[MOST_REQUESTS];
  MPI_Status statuses[MOST_REQUESTS];
  int done = 0;
  if (style == WAIT_ALL)
    MPI_Waitall(count, step->requests, statuses);
  while (style == WAIT_ANY && done != MPI_UNDEFINED)
    MPI_Waitany(count, step->requests, &done, statuses);
  while (style == WAIT_SOME && done != MPI_UNDEFINED)
    MPI_Waitsome(count, step->requests, &done, indices, statuses);
  for (int is_found = 0; style == TEST_ANY && (!is_found || done != MPI_UNDEFINED);)
    MPI_Testany(count, step->requests, &done, &is_found, statuses);
  while (style == TEST_SOME && done != MPI_UNDEFINED)
    MPI_Testsome(count, step->requests, &done, indices, statuses);
  while (style == TEST_ALL && !done)
    MPI_Testall(count, step->requests, &done, statuses);
}

static void finish(struct step *step) {
  complete(step, draw(&step->own, HAS_OLD_FAULTS ? TEST_ALL : TEST_ALL + 1));
  for (int i = 0; i < step->request_count; i++)
    if (step->requests[i] != MPI_REQUEST_NULL)
      MPI_Request_free(&step->requests[i]);
  for (const struct kept *kept = step->kept; kept < step->kept + step->kept_count; kept++) {
    for (int i = 0; i < kept->length; i++)
      note(step, kept->data[i]);
    free(kept->data);
  }
  for (int i = 0; i < step->type_count; i++)
    MPI_Type_free(&step->types[i]);
}

static void start(struct step *step, uint64_t seed, const MPI_Comm *comms) {
  static void (*const STARTS[])(struct step *) = {
      start_messages,  start_messages,   start_collective, start_collective, start_reduction,
      start_reduction, start_neighbours, run_window,       run_window,       run_file};
  *step = (struct step){mixed(seed), mixed(seed ^ mixed((uint64_t)world_rank + 1)),
                        .made = MPI_COMM_NULL};
  step->comm = comms[draw(&step->common, COMMUNICATORS)];
  MPI_Comm_rank(step->comm, &step->rank);
  MPI_Comm_size(step->comm, &step->size);
  if (draw(&step->own, 4) == 0)
    usleep((useconds_t)draw(&step->own, 300));
  STARTS[draw(&step->common, sizeof STARTS / sizeof *STARTS)](step);
}

static void renew(MPI_Comm *comm, uint64_t *generator) {
  if (*comm != MPI_COMM_NULL)
    MPI_Comm_free(comm);
  int colours = 1 + draw(generator, 2);
  if (draw(generator, 4) == 0)
    MPI_Comm_dup(MPI_COMM_WORLD, comm);
  else
    MPI_Comm_split(MPI_COMM_WORLD, draw_for(*generator, world_rank, 0, colours),
                   draw_for(*generator, world_rank, 1, 100), comm);
}

static void run_round(int seed, int round, MPI_Comm *comms) {
  static struct step steps[MOST_AT_ONCE];
  uint64_t generator = mixed((uint64_t)seed << 32 | (uint64_t)round);
  for (int i = 1; i < COMMUNICATORS; i++)
    if (draw(&generator, 6) == 0 || round == 0)
      renew(&comms[i], &generator);
  int count = 1 + draw(&generator, MOST_AT_ONCE);
  for (int i = 0; i < count; i++)
    start(&steps[i], generator + (uint64_t)i, comms);
  uint64_t own[MOST_AT_ONCE] = {0};
  uint64_t sums[MOST_AT_ONCE];
  for (int i = 0, first = draw_for(generator, world_rank, 2, count); i < count; i++)
    finish(&steps[(first + i) % count]);
  for (int i = 0; i < count; i++) {
    own[i] = mixed(steps[i].checksum + (uint64_t)world_rank);
    if (steps[i].made != MPI_COMM_NULL)
      MPI_Comm_free(&steps[i].made);
  }
  MPI_Reduce(own, sums, count, MPI_UINT64_T, MPI_BXOR, 0, MPI_COMM_WORLD);
  for (int i = 0; i < count && world_rank == 0; i++)
    printf("seed %d round %d %s: %016llx\n", seed, round, steps[i].name,
           (unsigned long long)sums[i]);
  fflush(stdout);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc != 4 || ranks > MOST_RANKS)
    MPI_Abort(MPI_COMM_WORLD, 2);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  MPI_Comm comms[COMMUNICATORS] = {MPI_COMM_WORLD, MPI_COMM_NULL, MPI_COMM_NULL};
  for (int seed = atoi(argv[1]); seed < atoi(argv[1]) + atoi(argv[2]); seed++)
    for (int round = 0; round < atoi(argv[3]); round++)
      run_round(seed, round, comms);
  for (int i = 1; i < COMMUNICATORS; i++)
    MPI_Comm_free(&comms[i]);
  MPI_Finalize();
  return 0;
}
