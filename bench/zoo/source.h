/* Where the zoo's leader gets its next samples: a plan, or random draws that fit the budget. */
#ifndef SZ_SOURCE_H
#define SZ_SOURCE_H

#include "core/plan.h"
#include "zoo/draws.h"
#include "zoo/pilot.h"

enum { SZ_BATCH_SIZE = 256 };

struct sz_source {
  struct sz_plan plan; /* no rows: draw at random */
  struct sz_draws draws;
  struct sz_pilot pilot;
  int warm_ups;
  int synchronous_from_bytes;
  long taken;
  double expected_s; /* of the samples taken, by the pilot */
  double spent_s;    /* and in fact */
};

/* Chooses how to thin the draws. Expects the fields above `taken` to be set. */
void sz_source_fit_budget(struct sz_source *source, double budget_s);

/* Fills a batch that should last batch_s. Returns its length: 0 when nothing is left. */
int sz_source_fill(struct sz_source *source, struct sz_sample *batch, double batch_s,
                   double left_s);

#endif
