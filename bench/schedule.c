#include "schedule.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/event.h"
#include "core/messages.h"
#include "core/shares.h"
#include "core/stop.h"
#include "experiments.h"
#include "speed/busy_cores.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double LONGEST_TURN_S = 0.06;

/* With --precision the rest of a long budget goes to the experiment that can end the run. */
static const double MOST_SHARED_WITH_PRECISION_S = 50;

struct entry {
  struct sz_task task;
  bool is_chosen;
  double measured_s;
};

struct turn {
  int experiment;
  double turn_s;
  double left_s;
  double given_s;
};

static void save_metadata(struct sz_task *task, const char *name, const char *finished) {
  if (task->run->world.rank != 0)
    return;
  sz_metadata_set(&task->metadata, "Finished", "%s", finished);
  sz_metadata_save(&task->metadata, task->run->options.output, name);
}

/* A simulation's samples repeat themselves, so their scatter says nothing. */
static enum sz_need need_of(const struct sz_experiment *experiment, const struct sz_task *task) {
  if (SZ_SIMULATED || experiment->goal == 0)
    return SZ_FIXED;
  bool is_known = !task->has_duties && sz_evidence_error(&task->evidence) <= experiment->goal;
  return is_known ? SZ_KNOWN : SZ_WANTING;
}

static void open_entries(struct sz_run *run, struct entry *entries, struct sz_share *shares) {
  double shared_s = run->options.budget_s;
  if (run->options.precision_percent > 0)
    shared_s = fmin(shared_s, MOST_SHARED_WITH_PRECISION_S);
  double weights = 0;
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++)
    weights += entries[i].is_chosen ? SZ_EXPERIMENTS[i]->weight : 0;
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++) {
    struct entry *entry = &entries[i];
    if (!entry->is_chosen)
      continue;
    entry->task.run = run;
    entry->task.budget_s = shared_s * SZ_EXPERIMENTS[i]->weight / weights;
    if (SZ_EXPERIMENTS[i]->seeks_precision)
      entry->task.budget_s += run->options.budget_s - shared_s;
    sz_metadata_copy(&entry->task.metadata, &run->metadata);
    save_metadata(&entry->task, SZ_EXPERIMENTS[i]->name, "no");
    double start = sz_now();
    SZ_EXPERIMENTS[i]->open(&entry->task);
    shares[i] = (struct sz_share){.need = need_of(SZ_EXPERIMENTS[i], &entry->task),
                                  .own_s = entry->task.budget_s,
                                  .spent_s = sz_task_opening_s(&entry->task, sz_now() - start)};
    save_metadata(&entry->task, SZ_EXPERIMENTS[i]->name, "no");
  }
}

static struct turn next_turn(const struct sz_shares *shares) {
  struct turn turn = {.experiment = sz_stop_signal() ? SZ_NO_SHARE : sz_shares_next(shares)};
  if (turn.experiment == SZ_NO_SHARE)
    return turn;
  const struct sz_share *share = &shares->each[turn.experiment];
  turn.left_s = sz_share_left_s(share);
  turn.given_s = share->given_s;
  turn.turn_s = fmin(turn.left_s, fmin(LONGEST_TURN_S, share->own_s / 8));
  return turn;
}

/* Returns the time that it spent waiting, which is no part of the budget. */
static double take_turn(struct entry *entry, struct sz_shares *shares, struct turn turn,
                        double start) {
  const struct sz_experiment *experiment = SZ_EXPERIMENTS[turn.experiment];
  struct sz_task *task = &entry->task;
  struct sz_share *share = &shares->each[turn.experiment];
  task->given_s = turn.given_s;
  task->paused_s = 0;
  bool goes_on = experiment->take_turn(task, turn.turn_s, turn.left_s);
  sz_evidence_end_turn(&task->evidence);
  share->need = goes_on ? need_of(experiment, task) : SZ_ENDED;
  double turn_s = sz_now() - start - task->paused_s;
  entry->measured_s += turn_s;
  sz_shares_charge(shares, share, turn_s);
  return task->paused_s;
}

static void close_entry(struct entry *entry, const struct sz_experiment *experiment) {
  struct sz_task *task = &entry->task;
  experiment->close(task);
  double error = sz_evidence_error(&task->evidence);
  sz_metadata_set(&task->metadata, "Measured-Seconds", "%.2f", entry->measured_s);
  if (!SZ_SIMULATED && isfinite(error))
    sz_metadata_set(&task->metadata, "Known-To-Percent", "%.1f", 100 * error);
  if (sz_stop_signal())
    sz_metadata_set(&task->metadata, "Stopped-By", "%s", sz_stop_signal());
  save_metadata(task, experiment->name, sz_stop_signal() ? "no" : "yes");
  sz_metadata_free(&task->metadata);
  sz_evidence_free(&task->evidence);
}

static void show_progress(const struct sz_run *run, double elapsed_s, double *shown_s) {
  double budget_s = run->options.budget_s;
  if (run->world.rank != 0 || elapsed_s - *shown_s < fmin(fmax(budget_s / 10, 2), 30))
    return;
  sz_event("progress percent=%.0f elapsed_s=%.0f budget_s=%g",
           fmin(100 * elapsed_s / budget_s, 100), elapsed_s, budget_s);
  *shown_s = elapsed_s;
}

void sz_schedule_run(struct sz_run *run) {
  struct entry *entries = sz_allocate((size_t)SZ_EXPERIMENT_COUNT, sizeof *entries);
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++)
    entries[i].is_chosen = sz_experiment_runs(SZ_EXPERIMENTS[i], run);
  sz_busy_cores_start(run);
  double start = sz_now();
  double shown_s = 0;
  struct sz_shares shares = {.each = sz_allocate((size_t)SZ_EXPERIMENT_COUNT, sizeof *shares.each),
                             .count = SZ_EXPERIMENT_COUNT,
                             .ends_early = run->ends_early};
  open_entries(run, entries, shares.each);
  for (;;) {
    struct turn turn = next_turn(&shares);
    double turn_start = sz_now();
    sz_announce(&turn, sizeof turn, SZ_TAG_TURN);
    if (turn.experiment == SZ_NO_SHARE)
      break;
    start += take_turn(&entries[turn.experiment], &shares, turn, turn_start);
    show_progress(run, sz_now() - start, &shown_s);
  }
  sz_busy_cores_stop();
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++)
    if (entries[i].is_chosen)
      close_entry(&entries[i], SZ_EXPERIMENTS[i]);
  free(shares.each);
  free(entries);
}
