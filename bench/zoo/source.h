/* Where the zoo's leader gets its next samples: a plan, or random draws that fit the budget, with
 * follow-ups between them. */
#ifndef SZ_SOURCE_H
#define SZ_SOURCE_H

#include "core/plan.h"
#include "zoo/draws.h"
#include "zoo/pilot.h"
#include "zoo/targets.h"

#define SZ_ZOO_HEADER "operation,size_bytes,start_s,duration_s"

enum { SZ_BATCH_SIZE = 256 };

struct sz_rate_samples {
  int left;
  int largest_bytes;
  double budget_s; /* over which they are spread */
};

struct sz_source {
  struct sz_rate_samples rate_samples;
  struct sz_plan plan; /* no rows: draw at random */
  struct sz_draws draws;
  struct sz_pilot pilot;
  int warm_ups;
  int synchronous_from_bytes;
  struct sz_targets targets;
  enum sz_aim aims[SZ_BATCH_SIZE]; /* of the last batch */
  long taken;                      /* without the follow-ups */
  double expected_s;               /* of the samples taken, by the pilot */
  double spent_s;                  /* and in fact */
};

/* Expects the fields above `targets` to be set. Takes the generator over. */
void sz_source_allow_follow_ups(struct sz_source *source, gsl_rng *generator);

/* Chooses how to thin the draws. */
void sz_source_fit_budget(struct sz_source *source, double budget_s);

/* What remains of left_s once the small sizes have what they were promised; may be negative. */
double sz_source_spare_s(const struct sz_source *source, double left_s);
bool sz_source_kept_promise(const struct sz_source *source);

/* Whether it has drawn as many samples as a campaign may hold. */
bool sz_source_is_full(const struct sz_source *source);

/* Fills a batch that should last batch_s. Returns its length: 0 when nothing is left. */
int sz_source_fill(struct sz_source *source, struct sz_sample *batch, double batch_s,
                   double left_s);

bool sz_source_is_synchronous(const struct sz_source *source, double size_bytes);

/* What the pilot expects a sample to take, with its warm-ups. */
double sz_source_cost_s(const struct sz_source *source, const struct sz_sample *sample);

#endif
