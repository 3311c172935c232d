#include "spy/replayer/work.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

/* The runtime's: that time passes, whatever the platform says of its hosts' speed. */
void smpi_zoo_load_core(double time_s) __attribute__((weak));

struct total {
  int64_t count, time_ns;
};

static int64_t owed_ns, computed_ns;
static double work_scale = 1;
static struct total translations[SZ_TRANSLATIONS], kept[SZ_CALL_COUNT];

void sz_translated(enum sz_translation translation, int64_t count, int64_t time_ns) {
  translations[translation].count += count;
  translations[translation].time_ns += time_ns;
}

void sz_scale_work(double factor) { work_scale = factor; }

void sz_add_work(int64_t time_ns) {
  time_ns = (int64_t)rint(work_scale * (double)time_ns);
  owed_ns += time_ns;
  computed_ns += time_ns;
}

int64_t sz_computed_ns(void) { return computed_ns; }

int64_t sz_undone_work_ns(void) { return owed_ns; }

void sz_do_work(void) {
  if (owed_ns <= 0)
    return;
  smpi_zoo_load_core((double)owed_ns * 1e-9);
  owed_ns = 0;
}

void sz_keep_time(enum sz_mpi_call call, int64_t time_ns) {
  owed_ns += time_ns;
  kept[call].count++;
  kept[call].time_ns += time_ns;
}

void sz_keep_unreplayed(const struct sz_event *event) {
  static int64_t last_start_ns = -1;
  if (event->start_ns == last_start_ns) /* another event of the same call */
    return;
  last_start_ns = event->start_ns;
  bool are_polls = event->action == SZ_EVENT_POLLS;
  int64_t time_ns = are_polls ? event->bytes : event->end_ns - event->start_ns;
  sz_keep_time(event->call, time_ns);
  sz_translated(SZ_UNREPLAYED, are_polls ? event->tag : 1, time_ns);
}

static void print_total(int rank, const char *key, struct total total) {
  if (total.count)
    printf("replayed,%d,%s,%lld,%.9f\n", rank, key, (long long)total.count,
           (double)total.time_ns * 1e-9);
}

void sz_print_tally(int rank, double span_s) {
  static const char *const keys[SZ_TRANSLATIONS] = {
      "any-source", "polls-waiting", "polls-working", "cancel",
      "creation",   "two-groups",    "shared-window", "unreplayed"};
  print_total(rank, "span", (struct total){1, (int64_t)(span_s * 1e9)});
  for (int i = 0; i < SZ_TRANSLATIONS; i++)
    print_total(rank, keys[i], translations[i]);
  for (int call = 0; call < SZ_CALL_COUNT; call++)
    print_total(rank, SZ_CALLS[call].name, kept[call]);
}
