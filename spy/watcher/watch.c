#include "spy/watcher/watch.h"

#include "spy/watcher/family.h"
#include "spy/watcher/live.h"
#include "spy/watcher/log.h"
#include "spy/watcher/summary.h"
#include "spy/watcher/text.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double TICK_S = 0.01;
static const double FAMILY_PERIOD_S = 0.04;
static const double COST_RATIO = 100; /* a large family is sampled less often */
static const double LONGEST_SAVE_PERIOD_S = 300;

static struct sz_watch watch = {.version = SZ_WATCH_VERSION, .status = SZ_NO_STATUS};
static struct sz_family family;

static double clock_s(clockid_t clock) { return (double)sz_clock_ns(clock) * 1e-9; }

static void print_watch(FILE *file, const void *unused) {
  (void)unused;
  fwrite(&watch, sizeof watch, 1, file);
  for (int i = 0; i < family.count; i++)
    fwrite(&family.relatives[i].usage, sz_stored_bytes(&family.relatives[i].usage), 1, file);
}

static bool save(const struct sz_launch *launch) {
  char *name = sz_format("%s.watch", launch->own);
  bool is_saved = sz_replace_file(launch->records, name, print_watch, NULL);
  free(name);
  return is_saved;
}

static void describe(const struct sz_watching *watching) {
  struct sz_process own;
  sz_process_open(&own, SZ_SELF);
  memcpy(watch.kernel, own.kernel, sizeof watch.kernel);
  family.rank = watch.rank = watching->launch->rank;
  size_t length = 0;
  for (char **word = watching->command; *word && length < sizeof watch.command; word++)
    length += (size_t)snprintf(watch.command + length, sizeof watch.command - length, "%s%s",
                               length ? " " : "", *word);
  for (char *letter = watch.command; *letter; letter++)
    *letter = isprint((unsigned char)*letter) ? *letter : '?';
}

static void remove_fifo(const struct sz_launch *launch) {
  char *fifo = sz_launch_path(launch, "fifo");
  unlink(fifo);
  free(fifo);
}

/* A launcher that learns of a failure ends without waiting for the other watchers. */
static void conclude_failure(const struct sz_launch *launch) {
  if (launch->rank != SZ_NO_RANK && sz_launch_claim_failure(launch))
    sz_summarise(launch, SZ_WITH_CLOSING_LINES);
}

static void hear(const struct sz_launch *launch, const struct sz_process *process) {
  if (process->ending != SZ_ABORTED) {
    sz_family_hear(&family, process);
    return;
  }
  save(launch);
  conclude_failure(launch);
  remove_fifo(launch);
}

/* Waits for a tick at most. Returns whether the command has ended. */
static bool wait_for_news(const struct sz_watching *watching) {
  struct pollfd files[] = {{watching->outcomes, POLLIN, 0}, {watching->farewells, POLLIN, 0}};
  poll(files, 2, (int)(TICK_S * 1000));
  for (struct sz_process process;
       read(watching->farewells, &process, sizeof process) == sizeof process;)
    hear(watching->launch, &process);
  if (!files[0].revents)
    return false;
  struct sz_outcome outcome;
  if (read(watching->outcomes, &outcome, sizeof outcome) == sizeof outcome) {
    const struct rusage *usage = &outcome.usage;
    watch.status = outcome.status;
    watch.rss_max_bytes = 1024 * usage->ru_maxrss;
    watch.cpu_s = (double)(usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) +
                  (double)(usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * 1e-6;
  }
  return true;
}

static void follow(const struct sz_watching *watching) {
  const struct sz_launch *launch = watching->launch;
  bool is_first = launch->rank <= 0;
  struct sz_live live = {0};
  double start_s = clock_s(CLOCK_MONOTONIC);
  double family_due_s = 0;
  double save_due_s = 0;
  double live_due_s = 1;
  do {
    double now_s = watch.elapsed_s = clock_s(CLOCK_MONOTONIC) - start_s;
    sz_family_sample_memory(&family);
    if (now_s >= family_due_s) {
      double before_s = clock_s(CLOCK_THREAD_CPUTIME_ID);
      sz_family_sample(&family, watching->pid);
      double pause_s = COST_RATIO * (clock_s(CLOCK_THREAD_CPUTIME_ID) - before_s);
      family_due_s = now_s + (pause_s > FAMILY_PERIOD_S ? pause_s : FAMILY_PERIOD_S);
    }
    /* For the case that a batch system kills the watcher too. */
    if (now_s >= save_due_s) {
      if (save(launch) && is_first)
        sz_summarise(launch, 0);
      save_due_s = now_s + (now_s < LONGEST_SAVE_PERIOD_S ? now_s / 2 + 1 : LONGEST_SAVE_PERIOD_S);
    }
    if (watching->is_live && is_first && now_s >= live_due_s) {
      save(launch);
      sz_live_show(&live, launch->records);
      live_due_s = (int)now_s + 1;
    }
  } while (!wait_for_news(watching));
  watch.elapsed_s = clock_s(CLOCK_MONOTONIC) - start_s;
  free(live.sent_bytes);
}

bool sz_conclude_transcript(const struct sz_watching *watching) {
  const struct sz_launch *launch = watching->launch;
  struct sz_log log = sz_log_read(launch->records);
  describe(watching);
  for (int i = 0; i < log.logged_count; i++)
    if (log.ranks[i]->process.wall_s > watch.elapsed_s)
      watch.elapsed_s = log.ranks[i]->process.wall_s;
  watch.status = 0;
  watch.has_ended = true;
  sz_log_free(&log);
  sz_forget_report(launch->output);
  return save(launch) && sz_summarise(launch, SZ_WITH_FAILURE);
}

void sz_watch(const struct sz_watching *watching) {
  const struct sz_launch *launch = watching->launch;
  describe(watching);
  if (launch->rank <= 0)
    sz_forget_report(launch->output);
  follow(watching);
  watch.has_ended = true;
  if (!save(launch))
    sz_say("warning: cannot write in %s: %s", launch->records, strerror(errno));
  remove_fifo(launch);
  if (watch.status > 0)
    conclude_failure(launch);
  if (sz_launch_leave(launch))
    sz_summarise(launch, sz_launch_has_just_failed(launch) ? 0 : SZ_WITH_CLOSING_LINES);
}
