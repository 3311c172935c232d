#include "common/schedules/team.h"

#include "common/fail.h"

#include <stdlib.h>

struct sz_nodes sz_group_by_node(const int *node_of, int ranks, int *room) {
  size_t size = (size_t)ranks;
  struct sz_nodes nodes = {0, room, room + size, room + 2 * size, room + 3 * size};
  int placed = 0;
  for (int rank = 0; rank < ranks; rank++)
    nodes.of_rank[rank] = SZ_NOBODY;
  for (int first = 0; first < ranks; first++) {
    if (nodes.of_rank[first] != SZ_NOBODY)
      continue;
    for (int rank = first; rank < ranks; rank++) {
      if (node_of[rank] != node_of[first])
        continue;
      nodes.of_rank[rank] = nodes.count;
      nodes.position[rank] = placed - nodes.starts[nodes.count];
      nodes.ranks[placed++] = rank;
    }
    nodes.starts[++nodes.count] = placed;
  }
  return nodes;
}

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

static void append(const struct sz_team *team, enum sz_step_kind kind, int peer, double bytes) {
  struct sz_schedule *schedule = team->schedule;
  if (schedule->count == schedule->room) {
    schedule->room += schedule->room / 2 + 16;
    schedule->steps =
        reallocarray(schedule->steps, (size_t)schedule->room, sizeof *schedule->steps);
    if (!schedule->steps)
      sz_fail("out of memory for a collective of %d ranks", team->size);
  }
  schedule->steps[schedule->count++] = (struct sz_step){bytes, peer, (unsigned char)kind, false};
}

void sz_step_exchanges(const struct sz_team *team, const struct sz_exchange *exchanges, int count) {
  struct sz_schedule *schedule = team->schedule;
  int first = schedule->count;
  for (int i = 0; i < count; i++)
    if (exchanges[i].from != SZ_NOBODY)
      append(team, SZ_STEP_RECEIVE, rank_of(team, exchanges[i].from), 0);
  for (int i = 0; i < count; i++)
    if (exchanges[i].to != SZ_NOBODY)
      append(team, SZ_STEP_SEND, rank_of(team, exchanges[i].to), exchanges[i].bytes);
  if (schedule->count - first > schedule->widest_round)
    schedule->widest_round = schedule->count - first;
  if (schedule->count > first)
    schedule->steps[schedule->count - 1].ends_round = true;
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

void sz_step_reduce(const struct sz_team *team, double bytes) {
  if (bytes > 0)
    append(team, SZ_STEP_REDUCE, SZ_NOBODY, bytes);
}

void sz_step_copy(const struct sz_team *team, double bytes) {
  if (bytes > 0)
    append(team, SZ_STEP_COPY, SZ_NOBODY, bytes);
}
