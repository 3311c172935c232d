/* Every collective: blocking, non-blocking and persistent. */
#include "random.h"

#include <stdio.h>
#include <stdlib.h>

enum form { BLOCKING, NON_BLOCKING, PERSISTENT, FORMS };

#if HAS_OLD_FAULTS
#define START_TWICE(call, non_blocking, ...)                                                       \
  (MPI_##call(__VA_ARGS__), MPI_##non_blocking(__VA_ARGS__, next_request(step)))
#else
#define START_TWICE(call, non_blocking, ...)                                                       \
  (MPI_##call##_init(__VA_ARGS__, MPI_INFO_NULL, next_request(step)), MPI_Start(step->requests),   \
   MPI_Wait(step->requests, MPI_STATUS_IGNORE), MPI_Start(step->requests))
#endif

#define RUN(call, non_blocking, ...)                                                               \
  (draw_form(step, #call) == BLOCKING ? MPI_##call(__VA_ARGS__)                                    \
   : step->is_persistent              ? START_TWICE(call, non_blocking, __VA_ARGS__)               \
                                      : MPI_##non_blocking(__VA_ARGS__, next_request(step)))

#define ITEMS(items) (items).data, (items).count, (items).type
#define UNEVEN(blocks) (blocks).items.data, (blocks).counts, (blocks).places, (blocks).items.type
#define TYPED(blocks, offsets) (blocks).items.data, (blocks).counts, offsets, (blocks).types

static enum form draw_form(struct step *step, const char *call) {
  static const char *const NAMES[] = {"blocking", "non-blocking", "persistent"};
  enum form form = (enum form)draw(&step->common, FORMS);
  snprintf(step->name, sizeof step->name, "%s %s", NAMES[form], call);
  step->is_persistent = form == PERSISTENT;
  return form;
}

/* Blocks of up to two units, in reverse order. */
struct blocks {
  struct items items;
  int *counts, *places, *bytes;
  MPI_Aint *offsets;
  MPI_Datatype *types;
};

/* A request needs its arrays until it is done. They hold handles, so they are not noted. */
static void *new_array(struct step *step, size_t element_bytes) {
  void *array = calloc(MOST_RANKS, element_bytes);
  step->kept[step->kept_count++] = (struct kept){array, 0};
  return array;
}

static struct blocks new_blocks(struct step *step, int length, int count, const int *units) {
  struct blocks blocks = {new_items(step, length, 2 * count + 1), NULL, NULL, NULL, NULL, NULL};
  blocks.counts = new_array(step, sizeof(int));
  blocks.places = new_array(step, sizeof(int));
  blocks.bytes = new_array(step, sizeof(int));
  blocks.offsets = new_array(step, sizeof(MPI_Aint));
  blocks.types = new_array(step, sizeof(MPI_Datatype));
  MPI_Aint lb, extent;
  MPI_Type_get_extent(blocks.items.type, &lb, &extent);
  for (int i = 0; i < count; i++) {
    blocks.counts[i] = units[i] * blocks.items.count;
    blocks.places[i] = 2 * (count - 1 - i) * blocks.items.count;
    blocks.offsets[i] = blocks.places[i] * extent;
    blocks.bytes[i] = (int)blocks.offsets[i];
    blocks.types[i] = blocks.items.type;
  }
  return blocks;
}

/* The linter counts RUN's branches at each use. */
/* NOLINTBEGIN(readability-function-cognitive-complexity) */

static void start_even(struct step *step, int kind, int length, int root) {
  struct items one = new_items(step, length, 1);
  struct items all = new_items(step, length, step->size);
  struct items others = new_items(step, length, step->size);
  if (draw(&step->common, 3) == 0 && kind > 1 && (kind > 3 || step->rank == root))
    one.data = others.data = MPI_IN_PLACE;
  MPI_Comm comm = step->comm;
  if (kind == 0)
    RUN(Barrier, Ibarrier, comm);
  else if (kind == 1)
    RUN(Bcast, Ibcast, ITEMS(one), root, comm);
  else if (kind == 2)
    RUN(Gather, Igather, ITEMS(one), ITEMS(all), root, comm);
  else if (kind == 3)
    RUN(Scatter, Iscatter, ITEMS(all), ITEMS(one), root, comm);
  else if (kind == 4)
    RUN(Allgather, Iallgather, ITEMS(one), ITEMS(all), comm);
  else
    RUN(Alltoall, Ialltoall, ITEMS(others), ITEMS(all), comm);
}

static void start_uneven(struct step *step, int kind, int length, int root) {
  int each[MOST_RANKS], sent[MOST_RANKS], received[MOST_RANKS];
  for (int peer = 0; peer < step->size; peer++) {
    each[peer] = draw_for(step->common, peer, 0, 3);
    sent[peer] = draw_for(step->common, step->rank, peer, 3);
    received[peer] = draw_for(step->common, peer, step->rank, 3);
  }
  if (kind == 2) /* MPICH cuts a long allgatherv into pieces that only equal datatypes agree on */
    length %= 1000;
  struct items one = new_items(step, length, 2);
  one.count *= draw_for(step->common, step->rank, 0, 3);
  struct blocks out = new_blocks(step, length, step->size, kind < 3 ? each : sent);
  struct blocks in = new_blocks(step, length, step->size, kind < 3 ? each : received);
  MPI_Comm comm = step->comm;
  if (kind == 0)
    RUN(Gatherv, Igatherv, ITEMS(one), UNEVEN(in), root, comm);
  else if (kind == 1)
    RUN(Scatterv, Iscatterv, UNEVEN(out), ITEMS(one), root, comm);
  else if (kind == 2)
    RUN(Allgatherv, Iallgatherv, ITEMS(one), UNEVEN(in), comm);
  else if (kind == 3)
    RUN(Alltoallv, Ialltoallv, UNEVEN(out), UNEVEN(in), comm);
  else
    RUN(Alltoallw, Ialltoallw, TYPED(out, out.bytes), TYPED(in, in.bytes), comm);
}

void start_collective(struct step *step) {
  int kind = draw(&step->common, 11);
  int length = draw_length(step);
  int root = draw(&step->common, step->size);
  if (kind < 6)
    start_even(step, kind, length, root);
  else
    start_uneven(step, kind - 6, length, root);
}

/* Composes maps x -> ax + b, which do not commute. */
static void compose(void *earlier, void *later, int *count, MPI_Datatype *type) {
  (void)type;
  const unsigned *first = earlier;
  unsigned *second = later;
  for (int i = 0; i < 2 * *count; i += 2) {
    second[i + 1] += second[i] * first[i + 1];
    second[i] *= first[i];
  }
}

static MPI_Op draw_op(struct step *step, MPI_Datatype *type) {
  static MPI_Op composition = MPI_OP_NULL;
  if (composition == MPI_OP_NULL)
    MPI_Op_create(compose, 0, &composition);
  MPI_Op op =
      (MPI_Op[]){MPI_SUM, MPI_MIN, MPI_BXOR, MPI_MAXLOC, composition}[draw(&step->common, 5)];
  *type = op == MPI_MAXLOC || op == composition ? MPI_2INT : MPI_INT;
  return op;
}

static void start_scattering(struct step *step, bool is_even, int count) {
  MPI_Datatype type;
  MPI_Op op = draw_op(step, &type);
  int *counts = new_array(step, sizeof(int));
  for (int peer = 0; peer < step->size; peer++)
    counts[peer] = count * draw_for(step->common, peer, 0, 2);
  int *out = new_integers(step, 2 * count * step->size);
  int *in = new_integers(step, 2 * count);
  if (is_even)
    RUN(Reduce_scatter_block, Ireduce_scatter_block, out, in, count, type, op, step->comm);
  else
    RUN(Reduce_scatter, Ireduce_scatter, out, in, counts, type, op, step->comm);
}

void start_reduction(struct step *step) {
  int kind = draw(&step->common, 6);
  int count = draw_length(step);
  if (kind > 3) {
    start_scattering(step, kind == 4, count);
    return;
  }
  int root = draw(&step->common, step->size);
  MPI_Datatype type;
  MPI_Op op = draw_op(step, &type);
  void *out = new_integers(step, 2 * count);
  int *in = new_integers(step, 2 * count);
  if (draw(&step->common, 3) == 0 && kind < 3 && (kind > 0 || step->rank == root))
    out = MPI_IN_PLACE;
  if (kind == 3 && step->rank == 0) /* MPI leaves this result open */
    step->kept[step->kept_count - 1].length = 0;
  if (kind == 0)
    RUN(Reduce, Ireduce, out, in, count, type, op, root, step->comm);
  else if (kind == 1)
    RUN(Allreduce, Iallreduce, out, in, count, type, op, step->comm);
  else if (kind == 2)
    RUN(Scan, Iscan, out, in, count, type, op, step->comm);
  else
    RUN(Exscan, Iexscan, out, in, count, type, op, step->comm);
}

struct neighbours {
  int count, ranks[MOST_RANKS], units[MOST_RANKS], each[MOST_RANKS];
};

static void add_neighbour(const struct step *step, struct neighbours *list, int from, int to) {
  bool exists = from != MPI_PROC_NULL && to != MPI_PROC_NULL;
  list->ranks[list->count] = from == step->rank ? to : from;
  list->units[list->count] = exists ? draw_for(step->common, from, to, 3) : 0;
  list->each[list->count++] = exists ? draw_for(step->common, from, from, 3) : 0;
}

/* A line, a ring or a random graph. */
static void make_topology(struct step *step, bool is_symmetric, struct neighbours *sources,
                          struct neighbours *targets) {
  int shape = draw(&step->common, 4);
  if (shape < 2) {
    int sides[2];
    MPI_Cart_create(step->comm, 1, &step->size, (int[]){shape && step->size > 2}, 0, &step->made);
    MPI_Cart_shift(step->made, 0, 1, &sides[0], &sides[1]);
    for (int i = 0; i < 2; i++) {
      add_neighbour(step, sources, sides[i], step->rank);
      add_neighbour(step, targets, step->rank, sides[i]);
    }
    return;
  }
  for (int peer = 0; peer < step->size; peer++) {
    bool comes = draw_for(~step->common, peer, step->rank, 2);
    bool goes = draw_for(~step->common, step->rank, peer, 2);
    if (comes || (is_symmetric && goes))
      add_neighbour(step, sources, peer, step->rank);
    if (goes || (is_symmetric && comes))
      add_neighbour(step, targets, step->rank, peer);
  }
  MPI_Dist_graph_create_adjacent(step->comm, sources->count, sources->ranks, sources->units,
                                 targets->count, targets->ranks, targets->units, MPI_INFO_NULL, 0,
                                 &step->made);
}

void start_neighbours(struct step *step) {
  int kind = draw(&step->common, 5);
  int length = draw_length(step);
  struct neighbours sources = {0}, targets = {0};
  /* MPICH 4.0 confuses the numbers of sources and of targets in an alltoallw. */
  make_topology(step, kind == 4, &sources, &targets);
  struct blocks out = new_blocks(step, length, targets.count, targets.units);
  struct blocks in =
      new_blocks(step, length, sources.count, kind == 1 ? sources.each : sources.units);
  struct items one = new_items(step, length, 2);
  one.count *= kind == 1 ? draw_for(step->common, step->rank, step->rank, 3) : 1;
  MPI_Comm comm = step->made;
  if (kind == 0)
    RUN(Neighbor_allgather, Ineighbor_allgather, ITEMS(one), ITEMS(in.items), comm);
  else if (kind == 1)
    RUN(Neighbor_allgatherv, Ineighbor_allgatherv, ITEMS(one), UNEVEN(in), comm);
  else if (kind == 2)
    RUN(Neighbor_alltoall, Ineighbor_alltoall, ITEMS(out.items), ITEMS(in.items), comm);
  else if (kind == 3)
    RUN(Neighbor_alltoallv, Ineighbor_alltoallv, UNEVEN(out), UNEVEN(in), comm);
  else
    RUN(Neighbor_alltoallw, Ineighbor_alltoallw, TYPED(out, out.offsets), TYPED(in, in.offsets),
        comm);
}

/* NOLINTEND(readability-function-cognitive-complexity) */
