/* Algorithms that have a root. A member's place is its distance from the root. */
#include "common/schedules/algorithms.h"

#include <math.h>

/* Libraries cut finer, which changes little but the cost of simulating. */
enum { MOST_SEGMENTS = 16, SMALLEST_SEGMENT_BYTES = 8192 };

static int my_place(const struct sz_team *team) { return sz_wrap(team, team->me - team->root); }

static int member_at(const struct sz_team *team, int place) {
  return sz_wrap(team, team->root + place);
}

/* In a binomial tree, a place heads the places up to this far from it. Its parent is as far back.
 */
static int reach(const struct sz_team *team, int place) {
  int distance = 1;
  while (distance < team->size && !(place & distance))
    distance *= 2;
  return distance;
}

static double subtree_bytes(const struct sz_team *team, int place) {
  int count = reach(team, place);
  if (count > team->size - place)
    count = team->size - place;
  return sz_blocks_bytes(team, member_at(team, place), count);
}

static void descend(const struct sz_team *team, bool has_blocks) {
  int place = my_place(team);
  if (place > 0)
    sz_step_receive(team, member_at(team, place - reach(team, place)));
  for (int distance = reach(team, place) / 2; distance > 0; distance /= 2) {
    int child = place + distance;
    if (child < team->size)
      sz_step_send(team, member_at(team, child),
                   has_blocks ? subtree_bytes(team, child) : team->bytes);
  }
}

static void climb(const struct sz_team *team, bool has_blocks) {
  int place = my_place(team);
  int farthest = reach(team, place);
  for (int distance = 1; distance < farthest && place + distance < team->size; distance *= 2) {
    sz_step_receive(team, member_at(team, place + distance));
    sz_step_reduce(team, has_blocks ? 0 : team->bytes);
  }
  if (place > 0)
    sz_step_send(team, member_at(team, place - farthest),
                 has_blocks ? subtree_bytes(team, place) : team->bytes);
}

void sz_bcast_binomial(const struct sz_team *team) { descend(team, false); }

void sz_scatter_binomial(const struct sz_team *team) { descend(team, true); }

void sz_reduce_binomial(const struct sz_team *team) { climb(team, false); }

void sz_gather_binomial(const struct sz_team *team) { climb(team, true); }

static void barrier_binomial(const struct sz_team *team) {
  climb(team, false);
  descend(team, false);
}

/* Empty blocks are not sent. */
static void pass_block(const struct sz_team *team, int member, bool to_root) {
  double bytes = sz_blocks_bytes(team, member, 1);
  int peer = team->me == member ? team->root : member;
  if (bytes > 0 && to_root == (team->me == member))
    sz_step_send(team, peer, bytes);
  else if (bytes > 0)
    sz_step_receive(team, peer);
}

static void pass_blocks(const struct sz_team *team, bool to_root, double reduced_bytes) {
  if (team->me != team->root) {
    pass_block(team, team->me, to_root);
    return;
  }
  for (int place = 1; place < team->size; place++) {
    pass_block(team, member_at(team, place), to_root);
    sz_step_reduce(team, reduced_bytes);
  }
}

static void scatter_linear(const struct sz_team *team) { pass_blocks(team, false, 0); }

static void gather_linear(const struct sz_team *team) { pass_blocks(team, true, 0); }

static void reduce_linear(const struct sz_team *team) { pass_blocks(team, true, team->bytes); }

static void bcast_chain(const struct sz_team *team) {
  int place = my_place(team);
  int segments = (int)fmin(fmax(team->bytes / SMALLEST_SEGMENT_BYTES, 1), MOST_SEGMENTS);
  int previous = place > 0 ? member_at(team, place - 1) : SZ_NOBODY;
  int next = place + 1 < team->size ? member_at(team, place + 1) : SZ_NOBODY;
  for (int i = 0; i <= segments; i++)
    sz_step_exchange(team, i > 0 ? next : SZ_NOBODY, team->bytes / segments,
                     i < segments ? previous : SZ_NOBODY);
}

static void bcast_scatter_doubling(const struct sz_team *team) {
  struct sz_team pieces = sz_team_with(team, team->bytes / team->size);
  sz_scatter_binomial(&pieces);
  sz_allgather_doubling(&pieces);
}

static void bcast_scatter_ring(const struct sz_team *team) {
  struct sz_team pieces = sz_team_with(team, team->bytes / team->size);
  sz_scatter_binomial(&pieces);
  sz_allgather_ring(&pieces);
}

const struct sz_algorithm SZ_TREES[] = {
    {SZ_BARRIER, "binomial", "binomial tree", barrier_binomial, .simgrid = "ompi_tree"},
    {SZ_BCAST, "binomial", "binomial tree", sz_bcast_binomial, .simgrid = "binomial_tree"},
    {SZ_BCAST, "scatter-doubling", "scatter and recursive doubling", bcast_scatter_doubling,
     .usual_from_bytes = 8192, .simgrid = "scatter_rdb_allgather"},
    {SZ_BCAST, "scatter-ring", "scatter and ring", bcast_scatter_ring, .usual_from_bytes = 8192,
     .simgrid = "scatter_LR_allgather"},
    {SZ_BCAST, "chain", "pipelined chain", bcast_chain, .usual_from_bytes = 131072},
    {SZ_BCAST, "linear", "linear", scatter_linear, .is_direct = true},
    {SZ_REDUCE, "binomial", "binomial tree", sz_reduce_binomial, .simgrid = "binomial"},
    {SZ_REDUCE, "linear", "linear", reduce_linear, .simgrid = "ompi_basic_linear"},
    {SZ_GATHER, "binomial", "binomial tree", sz_gather_binomial, .simgrid = "ompi_binomial"},
    {SZ_GATHER, "linear", "linear", gather_linear, .simgrid = "ompi_basic_linear",
     .is_direct = true},
    {SZ_SCATTER, "binomial", "binomial tree", .emit = sz_scatter_binomial},
    {SZ_SCATTER, "linear", "linear", scatter_linear, .is_direct = true},
    {0},
};
