#include "windows/costs.h"

#include "accounting/account.h"
#include "network/node_types.h"
#include "network/noise.h"

#include <math.h>

/* Request and grant; release and its acknowledgement. */
enum { LOCK_STEPS = 4 };

struct pair {
  const struct sz_rank *from, *to;
  enum sz_path path;
  const struct sz_window_parameters *measured;
};

static struct pair pair_of(const struct sz_rank *from, const struct sz_rank *to) {
  enum sz_path path = sz_path_of(from, to);
  return (struct pair){from, to, path, &sz_path(path)->window};
}

bool sz_window_is_measured(const struct sz_rank *origin, const struct sz_rank *target) {
  return pair_of(origin, target).measured->put.count > 0;
}

bool sz_window_needs_target(const struct sz_rank *origin, const struct sz_rank *target) {
  double needs = pair_of(origin, target).measured->needs_target;
  return isnan(needs) ? origin->node != target->node : needs != 0;
}

bool sz_window_confirms(const struct sz_rank *origin, const struct sz_rank *target) {
  return pair_of(origin, target).measured->confirms != 0;
}

static struct sz_costs message_costs(struct pair pair, double bytes) {
  return sz_node_type_costs(pair.from, pair.to, bytes, 1);
}

/* Windows were measured on the main node type. Another is slower as its messages are. */
static double slowness(struct pair pair, double bytes) {
  double main_s = sz_path_costs(pair.path, bytes, 1).one_way_s;
  return main_s > 0 ? message_costs(pair, bytes).one_way_s / main_s : 1;
}

/* One of `steps` that together take `measured_s`. */
static double step_s(struct pair pair, double measured_s, int steps) {
  return isnan(measured_s) ? message_costs(pair, 0).one_way_s
                           : slowness(pair, 0) * measured_s / steps;
}

static double synchronising_s(struct pair pair, double measured_s, int steps) {
  double time_s = step_s(pair, measured_s, steps);
  if (isnan(measured_s) && pair.from != pair.to)
    sz_account_assumed(SZ_ASSUMED_WINDOW, time_s);
  return time_s;
}

double sz_fence_round_s(const struct sz_rank *from, const struct sz_rank *to) {
  struct pair pair = pair_of(from, to);
  return synchronising_s(pair, pair.measured->fence_s, 1);
}

double sz_post_notice_s(const struct sz_rank *from, const struct sz_rank *to) {
  struct pair pair = pair_of(from, to);
  return synchronising_s(pair, pair.measured->pscw_s, 2);
}

double sz_lock_step_s(const struct sz_rank *from, const struct sz_rank *to) {
  struct pair pair = pair_of(from, to);
  return synchronising_s(pair, pair.measured->lock_s, LOCK_STEPS);
}

/* The direction of an access that carries no data. */
static double empty_way_s(struct pair pair, const struct sz_curve *access) {
  double empty_s = message_costs(pair, 0).one_way_s;
  return access->count ? fmin(empty_s, slowness(pair, 0) * sz_curve_s(access, 0) / 2) : empty_s;
}

/* A late receive of a large message includes its transfer, which is no work. */
static struct sz_costs derived_way(struct pair pair, double bytes, double more_work_s) {
  struct sz_costs costs = message_costs(pair, bytes);
  if (sz_path_mode(pair.path, bytes) != SZ_EAGER)
    costs.recv_s = message_costs(pair, 0).recv_s;
  costs.send_s = costs.isend_s;
  costs.recv_s += more_work_s;
  costs.one_way_s += more_work_s;
  return costs;
}

static struct sz_costs data_way(struct pair pair, const struct sz_curve *access, double bytes,
                                bool is_first) {
  const struct sz_window_parameters *measured = pair.measured;
  if (!access->count) {
    bool reduces = access == &measured->accumulate;
    return derived_way(pair, bytes,
                       reduces ? sz_curve_s(&sz_parameters->collectives.reducing, bytes) : 0);
  }
  double factor = slowness(pair, bytes);
  double whole_s = factor * sz_curve_s(access, bytes);
  double way_s = fmax(whole_s - empty_way_s(pair, access), whole_s / 2);
  double per_byte_s = factor * sz_curve_piece(access, bytes)->slope_s_per_byte * bytes;
  double issue_s = factor * sz_curve_s(&measured->issue, bytes);
  double serve_s = factor * sz_curve_s(&measured->serve, bytes);
  return (struct sz_costs){.one_way_s = is_first ? way_s : fmax(way_s, serve_s),
                           .per_byte_s = fmax(fmin(per_byte_s, way_s), 0),
                           .send_s = is_first ? fmin(issue_s, way_s) : issue_s,
                           .recv_s = is_first ? fmin(serve_s, way_s) : serve_s};
}

/* A request for data costs its two ranks what an empty put does. */
static struct sz_costs bare_request(struct pair pair, double way_s) {
  struct sz_costs put = data_way(pair, &pair.measured->put, 0, true);
  return (struct sz_costs){
      .one_way_s = way_s, .send_s = fmin(put.send_s, way_s), .recv_s = fmin(put.recv_s, way_s)};
}

static struct sz_access_costs typical_costs(enum sz_access_kind kind, struct pair pair,
                                            double bytes, bool is_first) {
  const struct sz_window_parameters *measured = pair.measured;
  if (kind == SZ_ATOMIC) {
    struct sz_costs way = bare_request(pair, step_s(pair, measured->atomic_s, 2));
    return (struct sz_access_costs){way, way};
  }
  if (kind == SZ_GET)
    return (struct sz_access_costs){bare_request(pair, empty_way_s(pair, &measured->get)),
                                    data_way(pair, &measured->get, bytes, is_first)};
  const struct sz_curve *access = kind == SZ_PUT ? &measured->put : &measured->accumulate;
  struct sz_costs answer = {.one_way_s = empty_way_s(pair, access)};
  if (kind == SZ_GET_ACCUMULATE)
    answer = data_way(pair, &measured->get, bytes, is_first);
  return (struct sz_access_costs){data_way(pair, access, bytes, is_first), answer};
}

struct sz_access_costs sz_access_costs(enum sz_access_kind kind, const struct sz_rank *origin,
                                       const struct sz_rank *target, double bytes, bool is_first) {
  struct pair pair = pair_of(origin, target);
  struct sz_access_costs costs = typical_costs(kind, pair, bytes, is_first);
  costs.request = sz_noise_draw(costs.request, pair.path, bytes, origin, target);
  costs.answer = sz_noise_draw(costs.answer, pair.path, bytes, target, origin);
  return costs;
}
