#include "network/queues.h"

#include "common/fail.h"

#include <math.h>
#include <simgrid/engine.h>

/* A rank needs less than this many empty messages' time to end one exchange and start the next. */
static const double SLIP_IN_ONE_WAYS = 4;

bool sz_queues_hold_handshakes(enum sz_path path) { return sz_path(path)->queues.hold_handshakes; }

static double slip_s(void) { return SLIP_IN_ONE_WAYS * sz_path_costs(SZ_BETWEEN, 0, 1).one_way_s; }

bool sz_queues_join_data(double waited_s) {
  return waited_s > 0 && sz_queues_hold_handshakes(SZ_BETWEEN) && waited_s > slip_s();
}

/* Each power-of-two size bin counts for itself, or a program that alternates two sizes could slip
 * in one only. */
double sz_queues_slip_s(double **drifts, double bytes) {
  enum { SIZE_BINS = 64 };
  double slip_chance = sz_parameters->queues.slip_chance;
  if (slip_chance == 0 || !sz_queues_hold_handshakes(SZ_BETWEEN))
    return 0;
  if (!*drifts)
    *drifts = sz_allocate(SIZE_BINS, sizeof **drifts);
  double *drift = &(*drifts)[ilogb(bytes + 1)];
  *drift += slip_chance;
  if (*drift < 1)
    return 0;
  *drift -= 1;
  return slip_s();
}

void sz_queues_start_flow(const struct sz_route *route, double bytes) {
  double now_s = simgrid_get_clock();
  for (int i = 0; i < route->shared_count; i++) {
    struct sz_link *link = route->hops[i].link;
    double from_s = link->flows ? fmax(link->busy_until_s, now_s) : now_s;
    link->busy_until_s = from_s + bytes / sz_link_bytes_per_s(link);
  }
}

/* Packets pile up at the narrowest place only, so the delays do not add. */
double sz_queues_delay_s(const struct sz_route *route) {
  double delay_s = 0;
  for (int i = 0; i < route->shared_count && route->from != route->to; i++) {
    const struct sz_link *link = route->hops[i].link;
    double backlog_s = link->flows ? link->busy_until_s - simgrid_get_clock() : 0;
    delay_s = fmax(delay_s,
                   fmin(backlog_s, sz_parameters->queues.depth_bytes / sz_link_bytes_per_s(link)));
  }
  return delay_s;
}
