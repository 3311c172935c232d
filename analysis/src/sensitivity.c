#include "sensitivity.h"

#include "common/explanation.h"
#include "records.h"

#include <math.h>

enum { MOST_STEPS = 40 };
static const double PRECISION = 1e-3;

struct delay {
  double time_s;
  double latencies; /* its slope in the added latency */
};

struct change {
  double latency_s;
  double saved_part; /* of the time that is due to bytes */
};

struct run {
  struct sz_records joins;
  double *delays_s; /* of each join */
  float *latencies;
  SEXP last_joins, slacks_s;
};

static struct delay delay_by(const struct run *run, struct sz_way way, double slack_s,
                             struct change change) {
  return (struct delay){run->delays_s[way.join] + way.latencies * change.latency_s -
                            way.bandwidth_s * change.saved_part - slack_s,
                        (double)run->latencies[way.join] + way.latencies};
}

static struct delay longer(struct delay one, struct delay other) {
  return one.time_s >= other.time_s ? one : other;
}

static struct delay delay_of_run(struct run *run, struct change change) {
  for (size_t i = 0; i < run->joins.count; i++) {
    const struct sz_join *join = sz_record(&run->joins, i);
    if (join->later.join > i || join->earlier.join > i)
      Rf_error("%s is garbled", run->joins.path);
    struct delay delay = longer(delay_by(run, join->later, 0, change),
                                delay_by(run, join->earlier, join->slack_s, change));
    run->delays_s[i + 1] = delay.time_s;
    run->latencies[i + 1] = (float)delay.latencies;
  }
  struct delay last = {-INFINITY, 0};
  for (R_xlen_t rank = 0; rank < XLENGTH(run->last_joins); rank++) {
    if (REAL(run->last_joins)[rank] > (double)run->joins.count)
      Rf_error("%s is cut", run->joins.path);
    struct sz_way end = {.join = (uint32_t)REAL(run->last_joins)[rank]};
    last = longer(last, delay_by(run, end, REAL(run->slacks_s)[rank], change));
  }
  return last;
}

/* The delay is convex and piecewise linear in the latency, so Newton's method needs few steps. */
static void find_tolerances(struct run *run, SEXP costs_s, double *tolerances_s) {
  static const double BEYOND_ANY_SLACK = 1e3;
  double latency_s = BEYOND_ANY_SLACK * REAL(costs_s)[0];
  struct delay delay = delay_of_run(run, (struct change){.latency_s = latency_s});
  for (R_xlen_t i = 0; i < XLENGTH(costs_s); i++) {
    double cost_s = REAL(costs_s)[i];
    for (int step = 0; step < MOST_STEPS && delay.latencies > 0 &&
                       fabs(delay.time_s - cost_s) > PRECISION * cost_s;
         step++) {
      latency_s -= (delay.time_s - cost_s) / delay.latencies;
      delay = delay_of_run(run, (struct change){.latency_s = latency_s});
    }
    tolerances_s[i] = delay.latencies > 0 ? latency_s : INFINITY;
  }
}

SEXP network_sensitivity(SEXP path, SEXP last_joins, SEXP slacks_s, SEXP costs_s) {
  struct run run = {sz_records_open(CHAR(STRING_ELT(path, 0)), sizeof(struct sz_join)),
                    .last_joins = last_joins, .slacks_s = slacks_s};
  run.delays_s = (double *)R_alloc(run.joins.count + 1, sizeof *run.delays_s);
  run.latencies = (float *)R_alloc(run.joins.count + 1, sizeof *run.latencies);
  run.delays_s[0] = run.latencies[0] = 0;
  SEXP result = PROTECT(Rf_allocVector(REALSXP, XLENGTH(costs_s) + 1));
  find_tolerances(&run, costs_s, REAL(result));
  REAL(result)[XLENGTH(costs_s)] = -delay_of_run(&run, (struct change){.saved_part = 0.5}).time_s;
  UNPROTECT(1);
  return result;
}
