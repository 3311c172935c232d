#include "spy/replayer/work.h"

#include <mpi.h> /* SimGrid's makes nanosleep pass simulated time */
#include <stdio.h>

static int64_t owed_ns;
static int64_t done_ns;
static struct sz_counter translations[SZ_TRANSLATIONS];

void sz_translated(enum sz_translation translation, int64_t count, int64_t time_ns) {
  translations[translation].count += count;
  translations[translation].time_ns += time_ns;
}

void sz_add_work(int64_t time_ns) { owed_ns += time_ns; }

/* Sleeping keeps the traced time whatever the platform says of its hosts' speed. */
void sz_do_work(void) {
  if (owed_ns <= 0)
    return;
  struct timespec length = {owed_ns / 1000000000, owed_ns % 1000000000};
  nanosleep(&length, NULL);
  done_ns += owed_ns;
  owed_ns = 0;
}

void sz_keep_duration(const struct sz_event *event) {
  sz_add_work(event->end_ns - event->start_ns);
  sz_translated(SZ_KEPT_DURATION, 1, event->end_ns - event->start_ns);
}

void sz_print_tally(int rank, double span_s) {
  static const char *const keys[SZ_TRANSLATIONS] = {"any-source", "polls-waiting", "polls-working",
                                                    "probe",      "cancel",        "buffered",
                                                    "creation",   "kept"};
  printf("replayed,%d,span,1,%.9f\n", rank, span_s);
  printf("replayed,%d,mpi,1,%.9f\n", rank, span_s - (double)done_ns * 1e-9);
  for (int i = 0; i < SZ_TRANSLATIONS; i++)
    printf("replayed,%d,%s,%lld,%.9f\n", rank, keys[i], (long long)translations[i].count,
           (double)translations[i].time_ns * 1e-9);
}
