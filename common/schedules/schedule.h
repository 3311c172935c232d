/* A schedule: one rank's part in a collective, as data. Its messages have a size and no content.
 * The messages of a round start in order, and the next step waits until all of them are done. */
#ifndef SZ_SCHEDULES_SCHEDULE_H
#define SZ_SCHEDULES_SCHEDULE_H

#include "common/parameters.h"

enum sz_step_kind { SZ_STEP_RECEIVE, SZ_STEP_SEND, SZ_STEP_COPY, SZ_STEP_REDUCE };

struct sz_step {
  double bytes; /* 0 in a receive, which takes what its sender has */
  int peer;     /* a rank of the communicator */
  unsigned char kind;
  bool ends_round;
};

struct sz_schedule {
  struct sz_step *steps; /* its owner frees them */
  int count, room;
  int widest_round; /* in messages */
};

static inline bool sz_step_is_message(const struct sz_step *step) {
  return step->kind == SZ_STEP_RECEIVE || step->kind == SZ_STEP_SEND;
}

/* What a copy or a reduction takes. */
static inline double sz_step_work_s(const struct sz_step *step) {
  const struct sz_collectives_parameters *measured = &sz_parameters->collectives;
  return sz_curve_s(step->kind == SZ_STEP_COPY ? &measured->copying : &measured->reducing,
                    step->bytes);
}

#endif
