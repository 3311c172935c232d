/* Algorithms in which every member sends and receives, and nothing is reduced. */
#include "common/schedules/algorithms.h"

static bool is_power_of_two(int count) { return (count & (count - 1)) == 0; }

static void barrier_doubling(const struct sz_team *team) {
  for (int distance = 1; distance < team->size; distance *= 2)
    sz_step_exchange(team, sz_wrap(team, team->me + distance), 0,
                     sz_wrap(team, team->me - distance));
}

static void allgather_bruck(const struct sz_team *team) {
  for (int held = 1; held < team->size; held *= 2) {
    int count = held < team->size - held ? held : team->size - held;
    sz_step_exchange(team, sz_wrap(team, team->me - held), sz_blocks_bytes(team, team->me, count),
                     sz_wrap(team, team->me + held));
  }
}

/* Only a power of two pairs up, so libraries turn to Bruck's for the other sizes. */
void sz_allgather_doubling(const struct sz_team *team) {
  if (!is_power_of_two(team->size)) {
    allgather_bruck(team);
    return;
  }
  for (int held = 1; held < team->size; held *= 2)
    sz_step_exchange(team, team->me ^ held, sz_blocks_bytes(team, team->me & -held, held),
                     team->me ^ held);
}

void sz_allgather_ring(const struct sz_team *team) {
  for (int step = 0; step < team->size - 1; step++)
    sz_step_exchange(team, sz_wrap(team, team->me + 1), sz_blocks_bytes(team, team->me - step, 1),
                     sz_wrap(team, team->me - 1));
}

/* A block moves in the steps whose bit is set in its distance. Uneven blocks count as their mean.
 */
static void alltoall_bruck(const struct sz_team *team) {
  sz_step_copy(team, team->size * team->bytes);
  for (int distance = 1; distance < team->size; distance *= 2) {
    int rest = team->size % (2 * distance);
    int moved = (team->size - rest) / 2 + (rest > distance ? rest - distance : 0);
    sz_step_exchange(team, sz_wrap(team, team->me + distance), moved * team->bytes,
                     sz_wrap(team, team->me - distance));
  }
  sz_step_copy(team, team->size * team->bytes);
}

/* Empty blocks are not sent. */
static struct sz_exchange exchange_at(const struct sz_team *team, int step) {
  bool pairs_up = is_power_of_two(team->size);
  int to = pairs_up ? team->me ^ step : sz_wrap(team, team->me + step);
  int from = pairs_up ? to : sz_wrap(team, team->me - step);
  if (!team->sizes)
    return (struct sz_exchange){team->bytes, to, from};
  return (struct sz_exchange){team->sizes[to], team->sizes[to] > 0 ? to : SZ_NOBODY,
                              team->received[from] > 0 ? from : SZ_NOBODY};
}

static void exchange_with_all(const struct sz_team *team, int at_once) {
  struct sz_exchange batch[SZ_MOST_AT_ONCE];
  for (int step = 1; step < team->size;) {
    int count = 0;
    while (count < at_once && step < team->size)
      batch[count++] = exchange_at(team, step++);
    sz_step_exchanges(team, batch, count);
  }
}

static void alltoall_pairwise(const struct sz_team *team) { exchange_with_all(team, 1); }

static void alltoall_batches(const struct sz_team *team) {
  exchange_with_all(team, SZ_MOST_AT_ONCE);
}

const struct sz_algorithm SZ_EXCHANGES[] = {
    {SZ_BARRIER, "doubling", "dissemination", barrier_doubling, .simgrid = "ompi_bruck"},
    {SZ_ALLGATHER, "doubling", "recursive doubling", sz_allgather_doubling,
     .usual_to_bytes = 32768},
    {SZ_ALLGATHER, "ring", "ring", sz_allgather_ring, .usual_from_bytes = 1024,
     .simgrid = "NTSLR_NB"},
    {SZ_ALLGATHER, "bruck", "Bruck", allgather_bruck, .usual_to_bytes = 32768, .simgrid = "bruck"},
    {SZ_ALLTOALL, "batches", "scattered", alltoall_batches, .usual_from_bytes = 128,
     .most_ranks = SZ_MOST_AT_ONCE, .is_direct = true},
    {SZ_ALLTOALL, "pairwise", "pairwise exchange", alltoall_pairwise, .usual_from_bytes = 128,
     .is_direct = true},
    {SZ_ALLTOALL, "bruck", "Bruck", alltoall_bruck, .usual_to_bytes = 1024},
    {0},
};
