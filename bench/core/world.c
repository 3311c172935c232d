#include "core/world.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "common/usage.h"
#include "core/messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct sz_place own_place(void) {
  struct sz_place place = {0};
  int length = 0;
  MPI_Get_processor_name(place.host, &length);
  sched_getaffinity(0, sizeof place.cores, &place.cores);
  sz_read_kernel_id(place.kernel, place.host);
  return place;
}

static void abort_world(void) {
  usleep(200000); /* launchers drop the output that they have not forwarded yet */
  MPI_Abort(MPI_COMM_WORLD, 1);
}

void sz_world_open(struct sz_world *world) {
  /* SimGrid turns MPI_Abort into status 0, but passes on the status of exit. */
  sz_failure.end_all_ranks = SZ_SIMULATED ? NULL : abort_world;
  sz_comm = MPI_COMM_WORLD;
  MPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world->size);
  world->places = sz_allocate((size_t)world->size, sizeof *world->places);
  struct sz_place place = own_place();
  MPI_Allgather(&place, sizeof place, MPI_BYTE, world->places, sizeof place, MPI_BYTE,
                MPI_COMM_WORLD);
}

void sz_world_close(struct sz_world *world) {
  if (sz_comm != MPI_COMM_WORLD)
    MPI_Comm_free(&sz_comm);
  free(world->places);
}

static bool share_host(const struct sz_world *world, int one, int other) {
  return strcmp(world->places[one].host, world->places[other].host) == 0;
}

int sz_world_nodes(const struct sz_world *world, int *ranks, int most) {
  int count = 0;
  for (int rank = 0; rank < world->size && count < most; rank++) {
    bool is_new = true;
    for (int i = 0; i < count; i++)
      is_new &= !share_host(world, ranks[i], rank);
    if (is_new)
      ranks[count++] = rank;
  }
  return count;
}

void sz_world_arrange(struct sz_world *world) {
  int *order = sz_allocate((size_t)world->size, sizeof *order);
  int nodes = sz_world_nodes(world, order, 4);
  bool is_arranged = order[nodes - 1] == nodes - 1;
  for (int rank = 0, count = nodes; rank < world->size; rank++) {
    bool is_listed = false;
    for (int i = 0; i < nodes; i++)
      is_listed |= order[i] == rank;
    if (!is_listed)
      order[count++] = rank;
  }
  if (!is_arranged) {
    struct sz_place *places = sz_allocate((size_t)world->size, sizeof *places);
    int launched_as = world->rank;
    for (int rank = 0; rank < world->size; rank++) {
      places[rank] = world->places[order[rank]];
      if (order[rank] == launched_as)
        world->rank = rank;
    }
    free(world->places);
    world->places = places;
    MPI_Comm_split(MPI_COMM_WORLD, 0, world->rank, &sz_comm);
  }
  free(order);
}

int sz_world_pairs(const struct sz_world *world, int *ranks, int most_pairs) {
  int found[2] = {0, 0};
  for (int rank = 0; rank < world->size; rank++) {
    int side = share_host(world, 0, 1) ? found[0] > found[1] : !share_host(world, 0, rank);
    if (share_host(world, side, rank) && found[side] < most_pairs)
      ranks[2 * found[side]++ + side] = rank;
  }
  return found[0] < found[1] ? found[0] : found[1];
}

bool sz_world_share_machine(const struct sz_world *world, int one, int other) {
  return strcmp(world->places[one].kernel, world->places[other].kernel) == 0;
}

bool sz_world_is_oversubscribed(const struct sz_world *world, const int *ranks, int count) {
  for (int i = 0; i < count && !SZ_SIMULATED; i++) {
    const struct sz_place *place = &world->places[ranks[i]];
    int confined = 0; /* the ranks that cannot leave this rank's cores */
    for (int j = 0; j < count; j++) {
      const struct sz_place *other = &world->places[ranks[j]];
      cpu_set_t both;
      CPU_OR(&both, &place->cores, &other->cores);
      confined +=
          sz_world_share_machine(world, ranks[i], ranks[j]) && CPU_EQUAL(&both, &place->cores);
    }
    if (confined > CPU_COUNT(&place->cores))
      return true;
  }
  return false;
}

static void print_host(FILE *text, const struct sz_place *place) { fputs(place->host, text); }

static void print_cores(FILE *text, const struct sz_place *place) {
  sz_print_cores(text, &place->cores);
}

static char *list_places(const struct sz_world *world, const char *separator,
                         void (*print)(FILE *, const struct sz_place *)) {
  char *list = NULL;
  size_t length = 0;
  FILE *text = open_memstream(&list, &length);
  for (int rank = 0; rank < world->size; rank++) {
    fputs(rank ? separator : "", text);
    print(text, &world->places[rank]);
  }
  fclose(text);
  return list;
}

char *sz_world_hosts(const struct sz_world *world) { return list_places(world, ", ", print_host); }

char *sz_world_pinning(const struct sz_world *world) {
  return list_places(world, "; ", print_cores);
}

char *sz_world_explain_single_rank(void) {
  static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const char *value = getenv(sizes[i]);
    if (value && strtol(value, NULL, 10) > 1)
      return sz_format("the launcher started %s one-rank worlds instead of one world of %s ranks "
                       "(%s is set, yet MPI sees a single rank). It does not match the MPI library "
                       "of this build: use that library's mpiexec, or srun with --mpi=pmi2 or pmix",
                       value, value, sizes[i]);
  }
  return sz_format(
      "this world has one rank, and measuring takes two: start it with `mpiexec -n 2`. "
      "If this message repeats, a launcher of another MPI library started several "
      "one-rank worlds");
}
