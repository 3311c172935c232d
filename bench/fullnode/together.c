#include "fullnode/together.h"

#include "common/simulated.h"
#include "core/clock.h"
#include "core/messages.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { DISMISSED = -1, FEWEST_CALLS = 3, CLOCK_TRIPS = 12 };

/* TCP acknowledges every second small message at once. After a single order, the timed call would
 * pay for that. */
enum { ORDER_COPIES = SZ_SIMULATED ? 1 : 2 };

/* Like the zoo's, a sample is rehearsed where caches matter, which is where that is cheap. A first
 * call also pays for the library's new buffers. */
static const double LONGEST_REHEARSED_S = 8e-3;
static const double WANTED_REHEARSAL_S = 150e-6;

/* With so many calls, the median of the last three outvotes a slow one. */
enum { OUTVOTING_CALLS = 5 };
static const double LONGEST_OUTVOTING_S = 500e-6;

static const double SHORTEST_DRIFT_S = 1;

struct order {
  int action;
  int bytes;
  double start_s;
  double quiet_s;
};

/* The latest of each, by rank 0's clock. */
struct outcome {
  double ready_s;
  double end_s;
};

/* Orders go down a binomial tree, in which a member's children are less than this far from it. */
static int reach(const struct sz_layout *layout) {
  int distance = 1;
  while (distance < layout->size && !(layout->me & distance))
    distance *= 2;
  return distance;
}

static int parent(const struct sz_layout *layout) {
  return layout->ranks[layout->me - reach(layout)];
}

static double common_now(const struct sz_offset *offset) {
  double now = sz_now();
  double span_s = offset->latest_at_s - offset->first_at_s;
  double drift = span_s < SHORTEST_DRIFT_S ? 0 : (offset->latest_s - offset->first_s) / span_s;
  return now + offset->latest_s + drift * (now - offset->latest_at_s);
}

/* The quickest round trip is the most nearly symmetric. */
static void ask_time(struct sz_offset *offset, int peer) {
  double quickest_s = INFINITY;
  for (int trip = 0; trip < CLOCK_TRIPS; trip++) {
    double asked = sz_now(), told = 0;
    sz_round_trip(&asked, &told, sizeof told, peer, true, SZ_TAG_ORDER);
    double heard = sz_now();
    if (heard - asked < quickest_s) {
      quickest_s = heard - asked;
      offset->latest_at_s = (asked + heard) / 2;
      offset->latest_s = told - offset->latest_at_s;
    }
  }
  if (offset->first_at_s == 0) {
    offset->first_at_s = offset->latest_at_s;
    offset->first_s = offset->latest_s;
  }
}

static void tell_time(const struct sz_offset *offset, int peer) {
  for (int trip = 0; trip < CLOCK_TRIPS; trip++) {
    double now = 0;
    sz_receive(&now, sizeof now, peer, SZ_TAG_ORDER);
    now = common_now(offset);
    sz_send(&now, sizeof now, peer, SZ_TAG_ORDER);
  }
}

void sz_together_set_clocks(struct sz_together *together) {
  const struct sz_layout *layout = together->layout;
  if (SZ_SIMULATED)
    return; /* it has one clock */
  if (layout->me > 0)
    ask_time(together->offset, parent(layout));
  for (int distance = reach(layout) / 2; distance > 0; distance /= 2)
    if (layout->me + distance < layout->size)
      tell_time(together->offset, layout->ranks[layout->me + distance]);
}

static void pass_on(const struct sz_layout *layout, const struct order *order) {
  for (int distance = reach(layout) / 2; distance > 0; distance /= 2)
    for (int i = 0; i < ORDER_COPIES && layout->me + distance < layout->size; i++)
      sz_send(order, sizeof *order, layout->ranks[layout->me + distance], SZ_TAG_ORDER);
}

static void wait_until(const struct sz_offset *offset, double moment_s) {
  if (SZ_SIMULATED)
    sz_sleep(moment_s - sz_now());
  while (!SZ_SIMULATED && common_now(offset) < moment_s)
    sz_relax();
}

static struct outcome obey(const struct sz_together *together, const struct order *order) {
  const struct sz_layout *layout = together->layout;
  struct outcome outcome = {.ready_s = common_now(together->offset)};
  wait_until(together->offset, order->start_s);
  SZ_ACTIONS[order->action].run(layout, together->buffers, order->bytes);
  outcome.end_s = common_now(together->offset);
  wait_until(together->offset, order->start_s + order->quiet_s);
  for (int distance = 1; distance < reach(layout) && layout->me + distance < layout->size;
       distance *= 2) {
    struct outcome child;
    sz_receive(&child, sizeof child, layout->ranks[layout->me + distance], SZ_TAG_ORDER);
    outcome.ready_s = fmax(outcome.ready_s, child.ready_s);
    outcome.end_s = fmax(outcome.end_s, child.end_s);
  }
  return outcome;
}

double sz_together_call(struct sz_together *together, int action, int bytes, double quiet_s) {
  double now = sz_now();
  struct order order = {action, bytes, now + together->notice_s, quiet_s};
  pass_on(together->layout, &order);
  struct outcome outcome = obey(together, &order);
  /* Toward twice what was needed, and slowly, since one stall says little of the next order. */
  double wanted_s = fmin(2 * (outcome.ready_s - now), 8 * together->notice_s);
  together->notice_s += (wanted_s - together->notice_s) / 8;
  return outcome.ready_s > order.start_s ? NAN : outcome.end_s - order.start_s;
}

/* Over TCP one lone call in seven takes twice as long, and a call in a loop hardly ever. So the
 * median counts, of an odd number of the last calls: the first two or three only rehearse. */
static double typical_s(double *durations_s, int count) {
  int timed = count > 3 ? count - 3 + count % 2 : 1;
  return gsl_stats_median(durations_s + count - timed, 1, (size_t)timed);
}

/* By the quickest call so far, or a slow one would end the series and be the one that counts. */
static bool wants_call(int calls, double quickest_s) {
  double spent_s = calls * quickest_s;
  if (calls < FEWEST_CALLS)
    return calls * spent_s <= LONGEST_REHEARSED_S;
  return spent_s <= (calls < OUTVOTING_CALLS ? LONGEST_OUTVOTING_S : WANTED_REHEARSAL_S);
}

double sz_together_sample(struct sz_together *together, int action, int bytes, int most_calls) {
  double durations_s[SZ_WHOLE_SERIES];
  int count = 0;
  double duration_s = 0, quickest_s = 0;
  for (int call = 0; call < most_calls && wants_call(call, quickest_s); call++) {
    duration_s = sz_together_call(together, action, bytes, 1.25 * fmax(duration_s, 0));
    if (isnan(duration_s))
      continue;
    durations_s[count++] = duration_s;
    quickest_s = gsl_stats_min(durations_s, 1, (size_t)count);
  }
  return isnan(duration_s) ? NAN : typical_s(durations_s, count);
}

void sz_together_follow(struct sz_together *together) {
  const struct sz_layout *layout = together->layout;
  for (;;) {
    struct order order;
    for (int i = 0; i < ORDER_COPIES; i++)
      sz_receive(&order, sizeof order, parent(layout), SZ_TAG_ORDER);
    pass_on(layout, &order);
    if (order.action == DISMISSED)
      return;
    struct outcome outcome = obey(together, &order);
    sz_send(&outcome, sizeof outcome, parent(layout), SZ_TAG_ORDER);
  }
}

void sz_together_dismiss(struct sz_together *together) {
  pass_on(together->layout, &(struct order){.action = DISMISSED});
}
