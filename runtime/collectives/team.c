#include "collectives/team.h"

#include "common/parameters.h"
#include "protocols/messages.h"

#include <limits.h>
#include <math.h>

struct sz_team sz_team_with(const struct sz_team *team, double bytes) {
  struct sz_team result = *team;
  result.bytes = bytes;
  result.sizes = result.received = NULL;
  return result;
}

static int rank_of(const struct sz_team *team, int member) {
  if (team->nodes)
    return member == team->root ? team->root_rank : team->nodes->ranks[team->nodes->starts[member]];
  return team->ranks ? team->ranks[member] : member;
}

static double block_bytes(const struct sz_team *team, int member) {
  const struct sz_nodes *nodes = team->nodes;
  if (!nodes)
    return team->sizes[rank_of(team, member)];
  double bytes = 0;
  for (int i = nodes->starts[member]; i < nodes->starts[member + 1]; i++)
    bytes += team->sizes[nodes->ranks[i]];
  return bytes;
}

double sz_blocks_bytes(const struct sz_team *team, int first, int count) {
  if (!team->sizes)
    return count * team->bytes;
  double bytes = 0;
  for (int i = 0; i < count; i++)
    bytes += block_bytes(team, sz_wrap(team, first + i));
  return bytes;
}

/* A count is an int, so the largest messages are counted in a wider type. */
static struct sz_request *start_send(const struct sz_team *team, int to, double bytes) {
  bool is_huge = bytes > INT_MAX;
  double count = is_huge ? fmin(bytes / sizeof(long double), INT_MAX) : bytes;
  return sz_start_send(NULL, (int)ceil(count), is_huge ? MPI_LONG_DOUBLE : MPI_BYTE,
                       rank_of(team, to), team->comm, team->factor);
}

void sz_step_exchanges(const struct sz_team *team, const struct sz_exchange *exchanges, int count) {
  struct sz_request *requests[2 * SZ_MOST_AT_ONCE];
  int started = 0;
  for (int i = 0; i < count; i++)
    if (exchanges[i].from != SZ_NOBODY)
      requests[started++] = sz_start_receive(NULL, INT_MAX, MPI_LONG_DOUBLE,
                                             rank_of(team, exchanges[i].from), team->comm);
  for (int i = 0; i < count; i++)
    if (exchanges[i].to != SZ_NOBODY)
      requests[started++] = start_send(team, exchanges[i].to, exchanges[i].bytes);
  if (started)
    sz_finish(requests, started);
}

void sz_step_exchange(const struct sz_team *team, int to, double bytes, int from) {
  sz_step_exchanges(team, &(struct sz_exchange){bytes, to, from}, 1);
}

void sz_step_send(const struct sz_team *team, int to, double bytes) {
  sz_step_exchange(team, to, bytes, SZ_NOBODY);
}

void sz_step_receive(const struct sz_team *team, int from) {
  sz_step_exchange(team, SZ_NOBODY, 0, from);
}

static void work(const struct sz_team *team, const struct sz_curve *curve, double bytes) {
  if (curve->count && bytes > 0)
    sz_spend(team->factor * sz_curve_s(curve, bytes));
}

void sz_step_reduce(const struct sz_team *team, double bytes) {
  work(team, &sz_parameters->collectives.reducing, bytes);
}

void sz_step_copy(const struct sz_team *team, double bytes) {
  work(team, &sz_parameters->collectives.copying, bytes);
}
