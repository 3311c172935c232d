#include "schedule.h"

#include "capture/pass.h"
#include "core/experiment.h"
#include "core/fail.h"
#include "core/messages.h"
#include "core/stop.h"
#include "jumbo/jumbo.h"
#include "patterns/patterns.h"
#include "ping/ping.h"
#include "speed/busy_cores.h"
#include "speed/speed.h"
#include "zoo/zoo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct sz_experiment *const EXPERIMENTS[] = {
    &SZ_ZOO, &SZ_PING, &SZ_JUMBO, &SZ_PATTERNS, &SZ_SPEED, &SZ_CAPTURED_PASS};

enum { EXPERIMENT_COUNT = sizeof EXPERIMENTS / sizeof EXPERIMENTS[0], NONE = -1 };

static const double LONGEST_TURN_S = 0.06;

/* With --precision the rest of a long budget is the zoo's alone, so that it can end the run. */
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

static char *choose(const char *only, struct entry *entries) {
  for (int i = 0; i < EXPERIMENT_COUNT; i++)
    entries[i].is_chosen = !only;
  for (const char *name = only; name;) {
    size_t length = strcspn(name, ",");
    int found = NONE;
    for (int i = 0; i < EXPERIMENT_COUNT; i++)
      if (strlen(EXPERIMENTS[i]->name) == length &&
          !strncasecmp(name, EXPERIMENTS[i]->name, length))
        found = i;
    if (found == NONE) {
      char names[128] = "";
      for (int i = 0; i < EXPERIMENT_COUNT; i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", EXPERIMENTS[i]->name);
      return sz_format("--only: '%.*s' is no experiment; choose from:%s", (int)length, name, names);
    }
    entries[found].is_chosen = true;
    name = name[length] ? name + length + 1 : NULL;
  }
  return NULL;
}

/* A zoo that is to become a platform needs the hosts' speed, and the patterns to prove it. */
static void add_companions(const struct sz_options *options, struct entry *entries) {
  for (int i = 0; i < EXPERIMENT_COUNT && entries[0].is_chosen && !options->plan; i++)
    entries[i].is_chosen |= EXPERIMENTS[i] == &SZ_PATTERNS || EXPERIMENTS[i] == &SZ_SPEED;
  for (int i = 0; i < EXPERIMENT_COUNT; i++)
    if (EXPERIMENTS[i] == &SZ_CAPTURED_PASS)
      entries[i].is_chosen =
          options->wants_captured_pass || (options->only && entries[i].is_chosen);
}

char *sz_schedule_check(const struct sz_options *options) {
  struct entry entries[EXPERIMENT_COUNT];
  char *problem = choose(options->only, entries);
  if (!problem && options->precision_percent > 0 && !entries[0].is_chosen)
    return sz_format("--precision is about the zoo, which --only leaves out");
  /* Only rank 0's node needs to see the plan. */
  return !problem && options->wants_dry_run ? sz_zoo_check(options) : problem;
}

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
  for (int i = 0; i < EXPERIMENT_COUNT; i++)
    weights += entries[i].is_chosen ? EXPERIMENTS[i]->weight : 0;
  for (int i = 0; i < EXPERIMENT_COUNT; i++) {
    struct entry *entry = &entries[i];
    if (!entry->is_chosen)
      continue;
    entry->task.run = run;
    entry->task.budget_s = shared_s * EXPERIMENTS[i]->weight / weights;
    if (EXPERIMENTS[i] == &SZ_ZOO)
      entry->task.budget_s += run->options.budget_s - shared_s;
    sz_metadata_copy(&entry->task.metadata, &run->metadata);
    save_metadata(&entry->task, EXPERIMENTS[i]->name, "no");
    double start = sz_now();
    EXPERIMENTS[i]->open(&entry->task);
    entry->spent_s = sz_task_opening_s(&entry->task, sz_now() - start);
    entry->is_active = true;
    save_metadata(&entry->task, EXPERIMENTS[i]->name, "no");
  }
}

/* The experiment that has used the smallest part of its budget. */
static struct turn next_turn(const struct entry *entries) {
  struct turn turn = {.experiment = NONE};
  if (sz_stop_signal())
    return turn;
  double least_used = 0.999;
  for (int i = 0; i < EXPERIMENT_COUNT; i++) {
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

/* Whole lines, since the launcher stands between this process and the terminal. */
static void show_progress(const struct sz_run *run, double elapsed_s, double *shown_s) {
  double budget_s = run->options.budget_s;
  if (run->world.rank != 0 || elapsed_s - *shown_s < fmin(fmax(budget_s / 10, 2), 30))
    return;
  fprintf(stderr, "measuring: %3.0f%% (%.0f of %g s)\n", fmin(100 * elapsed_s / budget_s, 100),
          elapsed_s, budget_s);
  *shown_s = elapsed_s;
}

void sz_schedule_run(struct sz_run *run) {
  struct entry entries[EXPERIMENT_COUNT] = {0};
  free(choose(run->options.only, entries));
  add_companions(&run->options, entries);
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
        EXPERIMENTS[turn.experiment]->take_turn(&entry->task, turn.turn_s, turn.left_s);
    entry->spent_s += sz_now() - turn_start - entry->task.paused_s;
    start += entry->task.paused_s;
    entry->task.paused_s = 0;
    show_progress(run, sz_now() - start, &shown_s);
  }
  sz_busy_cores_stop();
  for (int i = 0; i < EXPERIMENT_COUNT; i++) {
    if (!entries[i].is_chosen)
      continue;
    EXPERIMENTS[i]->close(&entries[i].task);
    if (sz_stop_signal())
      sz_metadata_set(&entries[i].task.metadata, "Stopped-By", "%s", sz_stop_signal());
    save_metadata(&entries[i].task, EXPERIMENTS[i]->name, sz_stop_signal() ? "no" : "yes");
    sz_metadata_free(&entries[i].task.metadata);
  }
}
