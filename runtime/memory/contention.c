#include "memory/contention.h"

#include "accounting/account.h"
#include "common/fail.h"
#include "common/parameters.h"
#include "memory/places.h"
#include "memory/traffic.h"

#include <simgrid/engine.h>
#include <xbt/config.h>

/* A long interval looks again after each of so many parts at who else computes. */
static const double PARTS = 6;
static const double SHORTEST_DIVIDED_S = 100e-6;

/* Where even a triad would slow by less, probing is not worth its time. */
static const double LEAST_SLOWDOWN = 1.03;

/* A smaller message goes from cache to cache. */
static const double SMALLEST_COPY_BYTES = 8192;

static struct user {
  double alone_s, threads;
  double computes_until_s, copies_until_s;
} * users;

/* Between two rows it is linear. Beyond the last, cores lie in further domains. */
static double core_s_per_byte(double cores) {
  const struct sz_triad *triad = &sz_parameters->memory.triad;
  int index = SZ_ROW_AT(triad, cores, cores);
  const struct sz_triad_row *row = &triad->rows[index];
  double below = row->cores / row->bytes_per_s;
  if (index == triad->count - 1 || cores <= row->cores)
    return below;
  double part = (cores - row->cores) / (row[1].cores - row->cores);
  return below + part * (row[1].cores / row[1].bytes_per_s - below);
}

void sz_contention_open(void) {
  if (!sz_parameters->memory.triad.count)
    return;
  users = sz_allocate((size_t)sz_rank_count, sizeof *users);
  double fullest = 1;
  for (int rank = 0; rank < sz_rank_count; rank++)
    fullest = fmax(fullest, sz_domain_of(&sz_ranks[rank])->cores_in_use);
  double slowdown = core_s_per_byte(fullest) * sz_parameters->memory.simulator_bytes_per_s;
  sz_traffic_open(slowdown > LEAST_SLOWDOWN && sg_cfg_get_boolean("smpi/simulate-computation"));
}

/* The part of a triad's traffic that each of the rank's threads has. */
static double appetite(const struct sz_rank *rank) {
  const struct user *user = &users[rank->number];
  return fmin(sz_traffic_bytes(rank) / user->threads * core_s_per_byte(1) / user->alone_s, 1);
}

struct demand {
  double cores, triads;
};

static struct demand demand_on(const struct sz_domain *domain, double since_s, bool with_copies) {
  struct demand demand = {0};
  for (int i = 0; i < domain->rank_count; i++) {
    const struct user *user = &users[domain->ranks[i]];
    if (user->computes_until_s > since_s && user->alone_s > 0) {
      demand.cores += user->threads;
      demand.triads += user->threads * appetite(&sz_ranks[domain->ranks[i]]);
    } else if (with_copies && user->copies_until_s > since_s) {
      demand.cores++;
      demand.triads++;
    }
  }
  return demand;
}

/* The interval's time, if the domain stayed as busy as it has been since then. Codes far below the
 * bandwidth slow each other too, since they stream in the same phases. So a core counts in full if
 * it has as much traffic as this rank, and else in proportion. */
static double shared_s(const struct sz_rank *rank, double since_s) {
  const struct user *user = &users[rank->number];
  double bytes = sz_traffic_bytes(rank) / user->threads;
  if (bytes <= 0)
    return user->alone_s;
  struct demand demand = demand_on(sz_domain_of(rank), since_s, true);
  double cores = fmin(demand.cores, demand.triads / appetite(rank));
  double streaming_s = bytes * core_s_per_byte(1);
  return fmax(user->alone_s, streaming_s) + fmax(bytes * core_s_per_byte(cores) - streaming_s, 0);
}

/* Each part is priced once it has passed. By then the other ranks of this step have run too, so
 * their probes count, and who computes beside whom is known. */
static double compute_in_parts(struct sz_rank *rank, void (*execute)(struct sz_rank *, double)) {
  struct user *user = &users[rank->number];
  double whole_s = user->alone_s;
  double spent_s = 0;
  double left = 1;
  user->computes_until_s = INFINITY;
  while (left > 1.2 / PARTS) {
    double part_s = whole_s / PARTS;
    execute(rank, part_s);
    sz_rank_settle(rank);
    spent_s += part_s;
    whole_s = shared_s(rank, sz_rank_now(rank) - part_s / 2);
    left -= part_s / whole_s;
  }
  user->computes_until_s = sz_rank_now(rank) + fmax(left, 0) * whole_s;
  if (left > 0)
    execute(rank, left * whole_s);
  return spent_s + fmax(left, 0) * whole_s;
}

static double compute_at_once(struct sz_rank *rank, void (*execute)(struct sz_rank *, double)) {
  struct user *user = &users[rank->number];
  user->computes_until_s = INFINITY;
  double whole_s = shared_s(rank, sz_rank_now(rank) - user->alone_s);
  user->computes_until_s = sz_rank_now(rank) + whole_s;
  execute(rank, whole_s);
  return whole_s;
}

void sz_contention_compute(struct sz_rank *rank, double alone_s, double threads,
                           void (*execute)(struct sz_rank *rank, double time_s)) {
  if (!users || alone_s <= 0) {
    execute(rank, alone_s);
    return;
  }
  users[rank->number].alone_s = alone_s;
  users[rank->number].threads = threads;
  double whole_s = alone_s < SHORTEST_DIVIDED_S ? compute_at_once(rank, execute)
                                                : compute_in_parts(rank, execute);
  double added_s = fmax(whole_s - alone_s, 0);
  sz_account_contention(rank, added_s);
  if (sz_traffic_is_assumed())
    sz_account_assumed(SZ_ASSUMED_TRAFFIC, added_s);
}

/* How messages slow each other is measured by itself: see common/network/sharing.h. */
double sz_contention_copy_s(const struct sz_rank *from, const struct sz_rank *to, double bytes) {
  if (!users || from->node != to->node || bytes < SMALLEST_COPY_BYTES)
    return 0;
  double now_s = simgrid_get_clock();
  double s_per_byte = core_s_per_byte(1 + demand_on(sz_domain_of(to), now_s, false).triads);
  struct user *user = &users[to->number];
  user->copies_until_s = fmax(user->copies_until_s, now_s) + bytes * s_per_byte;
  return bytes * fmax(s_per_byte - core_s_per_byte(1), 0);
}
