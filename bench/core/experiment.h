/* What an experiment offers to the schedule. Every rank calls each function. */
#ifndef SZ_EXPERIMENT_H
#define SZ_EXPERIMENT_H

#include "core/evidence.h"
#include "core/run.h"

struct sz_task {
  struct sz_run *run;
  double budget_s; /* this experiment's part of the run's budget */
  double given_s;  /* what others have added to it so far */
  double paused_s; /* what the last turn spent waiting for a plan: no part of the budget */
  struct sz_metadata metadata; /* rank 0 adds to it; the schedule saves it */
  struct sz_evidence evidence; /* rank 0 adds its samples, if the experiment has a goal */
  bool has_duties;             /* it must go on, whatever the evidence */
  void *state;                 /* the experiment's own */
};

/* What an opening that lasted elapsed_s costs the budget: half of it at most. Touching gigabytes
 * of buffers can take longer than a short budget, and a run without samples is worth nothing. */
static inline double sz_task_opening_s(const struct sz_task *task, double elapsed_s) {
  return elapsed_s < task->budget_s / 2 ? elapsed_s : task->budget_s / 2;
}

struct sz_experiment {
  const char *name;
  double weight; /* its part of the budget, relative to the others that run */
  void (*open)(struct sz_task *task);
  /* Measures for about turn_s, and flushes. A long sample may overrun the turn, but should end
   * within left_s. Rank 0 returns false when nothing is left to measure. */
  bool (*take_turn)(struct sz_task *task, double turn_s, double left_s);
  void (*close)(struct sz_task *task);

  /* The rest is optional. */
  /* Whether it runs where --only does not name it; by default, when there is no --only. */
  bool (*joins)(const struct sz_run *run);
  /* Called before MPI starts, even if it will not run. Returns NULL, or a message to be freed. */
  char *(*check)(const struct sz_options *options);
  double goal;          /* the error of its evidence at which it may rest; 0 for a fixed part */
  bool seeks_precision; /* it follows --precision, and may end the run early */
};

/* For `joins`: what a zoo needs beside it to become a platform, and to prove it. */
static inline bool sz_joins_zoo(const struct sz_run *run) {
  return !run->options.only || (sz_options_name(&run->options, "zoo") && !run->options.plan);
}

#endif
