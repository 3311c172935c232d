/* Follow-up rounds inside one launch, and their files. Only the zoo's leader calls these.
 * Between two rounds it prints a line and waits, while the smpi-zoo command fits the samples so far
 * and answers with a file in the campaign's folder: see docs/methods/architecture.md. */
#ifndef SZ_ROUNDS_H
#define SZ_ROUNDS_H

#include "core/campaign.h"
#include "core/experiment.h"
#include "zoo/source.h"

#define SZ_ZOO_GOAL 0.05

struct sz_rounds {
  struct sz_task *task;
  struct sz_source *source;
  struct sz_table samples; /* opened with the first follow-up */
  int number;              /* of the round under way; 0 is all random */
  int asks_left;
  double ask_at_left_s;
  bool is_precise;
  long taken;
};

/* `plan` may list the follow-ups of a first round. Returns the time to plan the random draws for.
 */
double sz_rounds_open(struct sz_rounds *rounds, struct sz_task *task, struct sz_source *source,
                      const struct sz_plan *plan, double left_s);

/* Call between turns. If a round is over, asks for the next, which may take seconds. Returns false
 * when the precision is reached. */
bool sz_rounds_advance(struct sz_rounds *rounds, double left_s);

/* Whether rounds, a plan, a precision or the promised samples are still to come. */
bool sz_rounds_have_duties(const struct sz_rounds *rounds);

/* Writes the samples of a batch: the random ones to `zoo`, the others to followup.csv. */
void sz_rounds_record(struct sz_rounds *rounds, struct sz_table *zoo,
                      const struct sz_sample *samples, int count);

void sz_rounds_close(struct sz_rounds *rounds);

#endif
