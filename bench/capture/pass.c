#include "capture/pass.h"

#include "capture/capture.h"
#include "capture/wall_clock.h"
#include "common/fail.h"
#include "core/campaign.h"
#include "core/messages.h"
#include "core/stop.h"
#include "jumbo/jumbo.h"
#include "zoo/zoo.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct sz_experiment *const EXPERIMENTS[] = {&SZ_ZOO, &SZ_JUMBO};

/* The ring holds a turn's packets, since these experiments do not stop to drain it. */
enum { PART_COUNT = sizeof EXPERIMENTS / sizeof EXPERIMENTS[0], RING_BYTES = 48 << 20 };

struct part {
  struct sz_task task;
  bool is_chosen;
  bool is_active;
  double spent_s;
};

struct pass {
  char *folder;
  struct sz_carrier carrier;
  struct sz_capture *capture;
  struct part parts[PART_COUNT];
};

/* The experiments write where the run's options say. Returns the folder to put back. */
static const char *redirect(struct sz_run *run, const char *folder) {
  const char *before = run->options.output;
  run->options.output = folder;
  return before;
}

/* Those that --only names; all, if it names none of them. */
static double choose_parts(struct pass *pass, const char *only) {
  bool names_some = false;
  for (int i = 0; i < PART_COUNT; i++)
    names_some |= only && strcasestr(only, EXPERIMENTS[i]->name);
  double weights = 0;
  for (int i = 0; i < PART_COUNT; i++) {
    pass->parts[i].is_chosen = !names_some || strcasestr(only, EXPERIMENTS[i]->name);
    weights += pass->parts[i].is_chosen ? EXPERIMENTS[i]->weight : 0;
  }
  return weights;
}

static void save_part(struct pass *pass, int index, const char *finished) {
  struct sz_task *task = &pass->parts[index].task;
  if (task->run->world.rank != 0)
    return;
  sz_metadata_set(&task->metadata, "Finished", "%s", finished);
  sz_metadata_save(&task->metadata, pass->folder, EXPERIMENTS[index]->name);
}

static void open_parts(struct sz_task *task, struct pass *pass, double budget_s) {
  double weights = choose_parts(pass, task->run->options.only);
  const char *campaign = redirect(task->run, pass->folder);
  for (int i = 0; i < PART_COUNT; i++) {
    struct part *part = &pass->parts[i];
    if (!part->is_chosen)
      continue;
    part->task.run = task->run;
    part->task.budget_s = budget_s * EXPERIMENTS[i]->weight / weights;
    sz_metadata_copy(&part->task.metadata, &task->run->metadata);
    part->task.metadata.is_quiet = true; /* they would read as if about the fitted samples */
    EXPERIMENTS[i]->open(&part->task);
    part->is_active = true;
    save_part(pass, i, "no");
  }
  redirect(task->run, campaign);
}

static void open_capture(struct sz_task *task, struct pass *pass) {
  long epoch_s = sz_wall_epoch_s();
  sz_metadata_set(&task->metadata, "Epoch-Seconds", "%ld", epoch_s);
  sz_metadata_set(&task->metadata, "Wall-Offset-Seconds", "%.9f", sz_wall_offset_s(epoch_s));
  sz_carrier_record(&pass->carrier, &task->metadata);
  pass->capture =
      sz_capture_open(&pass->carrier, &task->run->options, "captured", RING_BYTES, &task->metadata);
  sz_capture_listen(pass->capture, false);
  const char *problem = pass->capture ? sz_campaign_create(pass->folder) : NULL;
  if (problem)
    sz_fail("%s", problem);
}

static void open_pass(struct sz_task *task) {
  struct sz_run *run = task->run;
  struct pass *pass = task->state = sz_allocate(1, sizeof *pass);
  pass->folder = sz_format("%s/captured", run->options.output);
  sz_set_yielding(true);
  if (run->world.rank < 2)
    sz_carrier_find(&pass->carrier, run->world.rank);
  if (run->world.rank == 0)
    open_capture(task, pass);
  bool captures = pass->capture != NULL;
  sz_announce(&captures, sizeof captures, SZ_TAG_TURN);
  if (captures)
    open_parts(task, pass, task->budget_s);
}

static int next_part(const struct pass *pass) {
  int next = -1;
  double least_used = INFINITY;
  for (int i = 0; i < PART_COUNT; i++) {
    const struct part *part = &pass->parts[i];
    if (part->is_active && part->spent_s / part->task.budget_s < least_used) {
      least_used = part->spent_s / part->task.budget_s;
      next = i;
    }
  }
  return next;
}

static bool take_pass_turn(struct sz_task *task, double turn_s, double left_s) {
  struct pass *pass = task->state;
  int next = next_part(pass);
  sz_capture_listen(pass->capture, true);
  sz_announce(&next, sizeof next, SZ_TAG_TURN);
  if (next < 0)
    return false;
  struct part *part = &pass->parts[next];
  double start = sz_now();
  const char *campaign = redirect(task->run, pass->folder);
  part->is_active = EXPERIMENTS[next]->take_turn(&part->task, turn_s, left_s);
  redirect(task->run, campaign);
  part->spent_s += sz_now() - start;
  sz_capture_listen(pass->capture, false);
  return true;
}

static void close_pass(struct sz_task *task) {
  struct pass *pass = task->state;
  const char *campaign = redirect(task->run, pass->folder);
  for (int i = 0; i < PART_COUNT; i++) {
    if (!pass->parts[i].is_chosen)
      continue;
    EXPERIMENTS[i]->close(&pass->parts[i].task);
    save_part(pass, i, sz_stop_signal() ? "no" : "yes");
    sz_metadata_free(&pass->parts[i].task.metadata);
  }
  redirect(task->run, campaign);
  sz_capture_close(pass->capture, &task->metadata);
  free(pass->folder);
  free(pass);
}

static bool is_asked_for(const struct sz_run *run) { return run->options.wants_captured_pass; }

const struct sz_experiment SZ_CAPTURED_PASS = {
    .name = "captured",
    .weight = 2,
    .open = open_pass,
    .take_turn = take_pass_turn,
    .close = close_pass,
    .joins = is_asked_for,
};
