#include "schedule.h"

#include "common/fail.h"
#include "core/event.h"
#include "core/messages.h"
#include "core/stop.h"
#include "experiments.h"
#include "speed/busy_cores.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NONE = -1 };

static const double LONGEST_TURN_S = 0.06;

/* With --precision the rest of a long budget goes to the experiment that can end the run. */
static const double MOST_SHARED_WITH_PRECISION_S = 50;

struct entry {
  struct sz_task task;
  bool is_chosen;
  bool is_active;
  double spent_s;
};

struct turn {
  int experiment;
  double turn_s;
  double left_s;
};

static void save_metadata(struct sz_task *task, const char *name, const char *finished) {
  if (task->run->world.rank != 0)
    return;
  sz_metadata_set(&task->metadata, "Finished", "%s", finished);
  sz_metadata_save(&task->metadata, task->run->options.output, name);
}

static void open_entries(struct sz_run *run, struct entry *entries) {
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
    entry->spent_s = sz_task_opening_s(&entry->task, sz_now() - start);
    entry->is_active = true;
    save_metadata(&entry->task, SZ_EXPERIMENTS[i]->name, "no");
  }
}

/* The experiment that has used the smallest part of its budget. */
static struct turn next_turn(const struct entry *entries) {
  struct turn turn = {.experiment = NONE};
  if (sz_stop_signal())
    return turn;
  double least_used = 0.999;
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++) {
    const struct entry *entry = &entries[i];
    if (!entry->is_active || entry->spent_s / entry->task.budget_s >= least_used)
      continue;
    least_used = entry->spent_s / entry->task.budget_s;
    turn.experiment = i;
    turn.left_s = entry->task.budget_s - entry->spent_s;
    turn.turn_s = fmin(turn.left_s, fmin(LONGEST_TURN_S, entry->task.budget_s / 8));
  }
  return turn;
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
  open_entries(run, entries);
  for (;;) {
    struct turn turn = next_turn(entries);
    double turn_start = sz_now();
    sz_announce(&turn, sizeof turn, SZ_TAG_TURN);
    if (turn.experiment == NONE)
      break;
    struct entry *entry = &entries[turn.experiment];
    entry->is_active =
        SZ_EXPERIMENTS[turn.experiment]->take_turn(&entry->task, turn.turn_s, turn.left_s);
    entry->spent_s += sz_now() - turn_start - entry->task.paused_s;
    start += entry->task.paused_s;
    entry->task.paused_s = 0;
    show_progress(run, sz_now() - start, &shown_s);
  }
  sz_busy_cores_stop();
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++) {
    if (!entries[i].is_chosen)
      continue;
    SZ_EXPERIMENTS[i]->close(&entries[i].task);
    if (sz_stop_signal())
      sz_metadata_set(&entries[i].task.metadata, "Stopped-By", "%s", sz_stop_signal());
    save_metadata(&entries[i].task, SZ_EXPERIMENTS[i]->name, sz_stop_signal() ? "no" : "yes");
    sz_metadata_free(&entries[i].task.metadata);
  }
  free(entries);
}
