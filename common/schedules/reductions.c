/* Algorithms in which every member reduces. */
#include "common/schedules/algorithms.h"

/* Doubling and halving need a power of two: the core. The first members beyond it pair up, and the
 * even one of each pair hands its vector to the odd one. */
struct core {
  const struct sz_team *team;
  int size;
  int pairs;
  int me; /* SZ_NOBODY outside the core */
};

static int member_of(const struct core *core, int place) {
  return place < core->pairs ? 2 * place + 1 : place + core->pairs;
}

static struct core enter_core(const struct sz_team *team, double bytes) {
  struct core core = {.team = team, .size = 1};
  while (2 * core.size <= team->size)
    core.size *= 2;
  core.pairs = team->size - core.size;
  if (team->me >= 2 * core.pairs) {
    core.me = team->me - core.pairs;
  } else if (team->me % 2) {
    core.me = team->me / 2;
    sz_step_receive(team, team->me - 1);
    sz_step_reduce(team, bytes);
  } else {
    core.me = SZ_NOBODY;
    sz_step_send(team, team->me + 1, bytes);
  }
  return core;
}

static void leave_core(const struct core *core, double bytes) {
  if (core->me == SZ_NOBODY)
    sz_step_receive(core->team, core->team->me + 1);
  else if (core->me < core->pairs)
    sz_step_send(core->team, core->team->me - 1, bytes);
}

static void swap(const struct core *core, int distance, double bytes, bool reduces) {
  if (core->me == SZ_NOBODY)
    return;
  int partner = member_of(core, core->me ^ distance);
  sz_step_exchange(core->team, partner, bytes, partner);
  sz_step_reduce(core->team, reduces ? bytes : 0);
}

/* Nearest partners first, so that the largest pieces stay inside a node. */
static void halve(const struct core *core, double bytes) {
  for (int distance = 1; distance < core->size; distance *= 2)
    swap(core, distance, bytes / 2 / distance, true);
}

static void allreduce_doubling(const struct sz_team *team) {
  struct core core = enter_core(team, team->bytes);
  for (int distance = 1; distance < core.size; distance *= 2)
    swap(&core, distance, team->bytes, true);
  leave_core(&core, team->bytes);
}

static void allreduce_halving(const struct sz_team *team) {
  struct core core = enter_core(team, team->bytes);
  halve(&core, team->bytes);
  for (int distance = core.size / 2; distance > 0; distance /= 2)
    swap(&core, distance, team->bytes / 2 / distance, false);
  leave_core(&core, team->bytes);
}

/* The pieces gather at the root, or at its partner in the core. */
static void reduce_halving(const struct sz_team *team) {
  struct core core = enter_core(team, team->bytes);
  halve(&core, team->bytes);
  int root = team->root < 2 * core.pairs ? team->root / 2 : team->root - core.pairs;
  for (int distance = core.size / 2; core.me != SZ_NOBODY && distance > 0; distance /= 2) {
    int partner = member_of(&core, core.me ^ distance);
    if ((core.me ^ root) & distance) {
      sz_step_send(team, partner, team->bytes / 2 / distance);
      return;
    }
    sz_step_receive(team, partner);
  }
  if (member_of(&core, root) != team->root && (core.me == root || team->me == team->root))
    leave_core(&core, team->bytes);
}

static void allreduce_binomial(const struct sz_team *team) {
  sz_reduce_binomial(team);
  sz_bcast_binomial(team);
}

/* Farthest partners first, since each member must end with its own block. */
static void reduce_scatter_halving(const struct sz_team *team) {
  double bytes = sz_blocks_bytes(team, 0, team->size);
  struct core core = enter_core(team, bytes);
  for (int distance = core.size / 2; distance > 0; distance /= 2)
    swap(&core, distance, bytes * distance / core.size, true);
  leave_core(&core, sz_blocks_bytes(team, team->me - 1, 1));
}

static void reduce_scatter_pairwise(const struct sz_team *team) {
  for (int step = 1; step < team->size; step++) {
    int to = sz_wrap(team, team->me + step);
    sz_step_exchange(team, to, sz_blocks_bytes(team, to, 1), sz_wrap(team, team->me - step));
    sz_step_reduce(team, sz_blocks_bytes(team, team->me, 1));
  }
}

static void reduce_scatter_ring(const struct sz_team *team) {
  for (int step = 1; step < team->size; step++) {
    sz_step_exchange(team, sz_wrap(team, team->me + 1), sz_blocks_bytes(team, team->me - step, 1),
                     sz_wrap(team, team->me - 1));
    sz_step_reduce(team, sz_blocks_bytes(team, team->me - step - 1, 1));
  }
}

static void allreduce_ring(const struct sz_team *team) {
  struct sz_team pieces = sz_team_with(team, team->bytes / team->size);
  reduce_scatter_ring(&pieces);
  sz_allgather_ring(&pieces);
}

static void reduce_scatter_binomial(const struct sz_team *team) {
  struct sz_team whole = sz_team_with(team, sz_blocks_bytes(team, 0, team->size));
  sz_reduce_binomial(&whole);
  sz_scatter_binomial(team);
}

/* What comes from below joins both the result and the partial sum that is passed on. */
static void scan_doubling(const struct sz_team *team) {
  for (int distance = 1; distance < team->size; distance *= 2) {
    int partner = team->me ^ distance;
    if (partner >= team->size)
      continue;
    sz_step_exchange(team, partner, team->bytes, partner);
    sz_step_reduce(team, (partner < team->me ? 2 : 1) * team->bytes);
  }
}

static void scan_linear(const struct sz_team *team) {
  if (team->me > 0) {
    sz_step_receive(team, team->me - 1);
    sz_step_reduce(team, team->bytes);
  }
  if (team->me + 1 < team->size)
    sz_step_send(team, team->me + 1, team->bytes);
}

const struct sz_algorithm SZ_REDUCTIONS[] = {
    {SZ_REDUCE, "halving", "Rabenseifner", reduce_halving, .usual_from_bytes = 1024},
    {SZ_ALLREDUCE, "doubling", "recursive doubling", allreduce_doubling, .usual_to_bytes = 8192,
     .simgrid = "rdb"},
    {SZ_ALLREDUCE, "halving", "Rabenseifner", allreduce_halving, .usual_from_bytes = 1024,
     .simgrid = "mpich"},
    {SZ_ALLREDUCE, "binomial", "reduce and broadcast", allreduce_binomial, .usual_to_bytes = 8192,
     .simgrid = "redbcast"},
    {SZ_ALLREDUCE, "ring", "ring", allreduce_ring, .usual_from_bytes = 65536},
    {SZ_REDUCE_SCATTER, "halving", "recursive halving", .emit = reduce_scatter_halving},
    {SZ_REDUCE_SCATTER, "pairwise", "pairwise exchange", reduce_scatter_pairwise,
     .usual_from_bytes = 128},
    {SZ_REDUCE_SCATTER, "ring", "ring", reduce_scatter_ring, .usual_from_bytes = 128},
    {SZ_REDUCE_SCATTER, "binomial", "reduce and scatter", .emit = reduce_scatter_binomial},
    {SZ_SCAN, "doubling", "recursive doubling", .emit = scan_doubling},
    {SZ_SCAN, "linear", "linear", .emit = scan_linear},
    {0},
};
