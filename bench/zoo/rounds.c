#include "zoo/rounds.h"

#include "common/fail.h"
#include "core/event.h"
#include "core/stop.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char EXPERIMENT[] = "followup";

/* The part of the budget that goes by before the first follow-up. */
static const double FIRST_ROUND_PART = 0.4;

/* Each question costs a fit, which a short zoo is not worth three times. */
static const double SHORT_BUDGET_S = 4;
enum { USUAL_ROUNDS = 3 };

/* With a precision to reach the budget is only a limit: start as a run of the usual length does,
 * and let each round grow the time spent by half. */
static const double USUAL_BUDGET_S = 12;
static const double ROUND_GROWTH = 0.5;

static const double ANSWER_POLL_S = 0.02;

static bool seeks_precision(const struct sz_rounds *rounds) {
  return rounds->task->run->options.precision_percent > 0;
}

static int count_asks(const struct sz_task *task, const struct sz_source *source) {
  const struct sz_options *options = &task->run->options;
  if (source->plan.rows)
    return 0;
  if (options->rounds != SZ_AUTOMATIC_ROUNDS)
    return options->rounds;
  if (options->precision_percent > 0)
    return SZ_MOST_ROUNDS;
  return task->budget_s < SHORT_BUDGET_S ? 1 : USUAL_ROUNDS;
}

static void start_round(struct sz_rounds *rounds, const struct sz_plan *plan, double left_s) {
  rounds->number++;
  sz_targets_start(&rounds->source->targets, plan, left_s, rounds->ask_at_left_s);
}

double sz_rounds_open(struct sz_rounds *rounds, struct sz_task *task, struct sz_source *source,
                      const struct sz_plan *plan, double left_s) {
  *rounds =
      (struct sz_rounds){.task = task, .source = source, .asks_left = count_asks(task, source)};
  if (seeks_precision(rounds))
    sz_metadata_set(&task->metadata, "Precision-Goal-Percent", "%g",
                    task->run->options.precision_percent);
  double planned_s =
      seeks_precision(rounds) && rounds->asks_left ? fmin(left_s, USUAL_BUDGET_S) : left_s;
  if (rounds->asks_left)
    rounds->ask_at_left_s = left_s - FIRST_ROUND_PART * planned_s;
  if (plan->lists_follow_ups) {
    start_round(rounds, plan, left_s);
    return planned_s / 2;
  }
  return rounds->asks_left ? planned_s * (1 + FIRST_ROUND_PART) / 2 : planned_s;
}

/* Opening the folder makes NFS look at it afresh, where asking for the name would not. */
static bool holds(const char *folder, const char *name) {
  DIR *entries = opendir(folder);
  bool is_there = false;
  for (const struct dirent *entry; entries && !is_there && (entry = readdir(entries));)
    is_there = strcmp(entry->d_name, name) == 0;
  if (entries)
    closedir(entries);
  return is_there;
}

static void make_visible(const char *folder, const char *table) {
  char *path = sz_format("%s/%s.csv", folder, table);
  FILE *file = fopen(path, "r");
  if (file) {
    fsync(fileno(file));
    fclose(file);
  }
  free(path);
}

enum answer { NO_ANSWER, GO_ON, PRECISE };

/* In real time, inside SimGrid too: the fit runs outside it. */
static enum answer await_answer(const struct sz_rounds *rounds, struct sz_plan *plan) {
  const char *folder = rounds->task->run->options.output;
  char *name = sz_format(".round-%d.plan", rounds->number);
  char *enough = sz_format(".round-%d.precise", rounds->number);
  char *path = sz_format("%s/%s", folder, name);
  make_visible(folder, "zoo");
  make_visible(folder, EXPERIMENT);
  sz_event("round number=%d", rounds->number);
  time_t deadline = time(NULL) + 30 + rounds->source->taken / 50000;
  while (!holds(folder, name) && !sz_stop_signal() && time(NULL) < deadline)
    clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){0, (long)(ANSWER_POLL_S * 1e9)}, NULL);
  char *problem = sz_plan_read(plan, path, SZ_OPERATION_NAMES, SZ_OPERATION_COUNT);
  bool is_sound =
      !problem && plan->lists_follow_ups && plan->max_size_bytes <= rounds->task->run->buffer_bytes;
  enum answer answer = holds(folder, enough) ? PRECISE : GO_ON;
  free(problem);
  free(path);
  free(enough);
  free(name);
  return is_sound ? answer : NO_ANSWER;
}

static double next_round_s(const struct sz_rounds *rounds, double left_s) {
  double even_s = left_s / (rounds->asks_left + 1);
  double growing_s = ROUND_GROWTH * (rounds->task->budget_s - left_s);
  if (!seeks_precision(rounds) || rounds->asks_left == 0)
    return even_s;
  return left_s < 1.5 * growing_s ? left_s : growing_s;
}

bool sz_rounds_have_duties(const struct sz_rounds *rounds) {
  return rounds->asks_left > 0 || seeks_precision(rounds) || rounds->task->run->options.plan ||
         !sz_source_kept_promise(rounds->source);
}

/* One round places the breakpoints. Further ones are for the pieces that are still vague. */
static bool has_enough_rounds(const struct sz_rounds *rounds) {
  const struct sz_task *task = rounds->task;
  return rounds->number > 0 && task->run->ends_early && !seeks_precision(rounds) &&
         task->run->options.rounds == SZ_AUTOMATIC_ROUNDS &&
         sz_evidence_error(&task->evidence) <= SZ_ZOO_GOAL;
}

bool sz_rounds_advance(struct sz_rounds *rounds, double left_s) {
  if (rounds->asks_left == 0 || left_s > rounds->ask_at_left_s || rounds->ask_at_left_s <= 0)
    return true;
  /* Nothing can be followed up while the random draws need all the time for their promise. */
  if (sz_source_spare_s(rounds->source, left_s) <= 0)
    return true;
  if (has_enough_rounds(rounds)) {
    rounds->asks_left = 0;
    return true;
  }
  struct sz_plan plan;
  double start = sz_now();
  enum answer answer = await_answer(rounds, &plan);
  rounds->task->paused_s += sz_now() - start;
  rounds->asks_left = answer == NO_ANSWER ? 0 : rounds->asks_left - 1;
  rounds->ask_at_left_s = left_s - next_round_s(rounds, left_s);
  rounds->is_precise = answer == PRECISE && sz_source_kept_promise(rounds->source);
  if (answer != NO_ANSWER)
    start_round(rounds, &plan, left_s);
  else if (!sz_stop_signal())
    fputs("smpi-zoo-bench: warning: no plan came for the next round; going on without\n", stderr);
  free(plan.rows);
  return !rounds->is_precise;
}

static void save_metadata(const struct sz_rounds *rounds, bool is_finished) {
  const struct sz_run *run = rounds->task->run;
  struct sz_metadata metadata = {0};
  sz_metadata_copy(&metadata, &run->metadata);
  sz_metadata_set(&metadata, "Rounds", "%d", rounds->number);
  sz_metadata_set(&metadata, "Samples", "%ld", rounds->taken);
  sz_metadata_set(&metadata, "Finished", "%s", is_finished ? "yes" : "no");
  sz_metadata_save(&metadata, run->options.output, EXPERIMENT);
  sz_metadata_free(&metadata);
}

static FILE *follow_up_file(struct sz_rounds *rounds) {
  if (!rounds->samples.file) {
    sz_table_open(&rounds->samples, rounds->task->run->options.output, EXPERIMENT,
                  SZ_ZOO_HEADER ",round,aim");
    save_metadata(rounds, false);
  }
  return rounds->samples.file;
}

void sz_rounds_record(struct sz_rounds *rounds, struct sz_table *zoo,
                      const struct sz_sample *samples, int count) {
  for (int i = 0; i < count; i++) {
    enum sz_aim aim = rounds->source->aims[i];
    FILE *file = aim == SZ_AT_RANDOM ? zoo->file : follow_up_file(rounds);
    fprintf(file, "%s,%d,%.6f,%.6e", SZ_OPERATION_NAMES[samples[i].operation],
            samples[i].size_bytes, samples[i].start_s, samples[i].duration_s);
    if (aim != SZ_AT_RANDOM) {
      fprintf(file, ",%d,%s", rounds->number, SZ_AIM_NAMES[aim]);
      rounds->taken++;
    }
    fputc('\n', file);
  }
  sz_table_flush(zoo);
  if (rounds->samples.file)
    sz_table_flush(&rounds->samples);
}

void sz_rounds_close(struct sz_rounds *rounds) {
  if (seeks_precision(rounds) && !sz_stop_signal())
    sz_metadata_set(&rounds->task->metadata, "Ended-By", "%s",
                    rounds->is_precise                  ? "precision"
                    : sz_source_is_full(rounds->source) ? "samples"
                                                        : "budget");
  if (!rounds->samples.file)
    return;
  sz_table_close(&rounds->samples);
  save_metadata(rounds, !sz_stop_signal());
}
