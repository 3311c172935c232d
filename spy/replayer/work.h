/* The time between a rank's calls, and the tally of what had to be changed to be played. */
#ifndef SZ_SPY_WORK_H
#define SZ_SPY_WORK_H

#include "spy/record.h"

/* The R package has a sentence for each, under the key that sz_print_tally gives it. */
enum sz_translation {
  SZ_FIXED_SOURCE,
  SZ_POLLS_AS_WAIT,
  SZ_POLLS_AS_WORK,
  SZ_PROBE_DROPPED,
  SZ_CANCEL_DROPPED,
  SZ_BUFFERED_AS_STARTED,
  SZ_CREATION_AS_BARRIER,
  SZ_KEPT_DURATION,
  SZ_TRANSLATIONS
};

void sz_translated(enum sz_translation translation, int64_t count, int64_t time_ns);

/* Work adds up until sz_do_work, which comes before each call that is played. */
void sz_add_work(int64_t time_ns);
void sz_do_work(void);

/* For a call that cannot be played: its traced time becomes work. */
void sz_keep_duration(const struct sz_event *event);

/* Prints "replayed,RANK,KEY,COUNT,SECONDS" for the span, its part in MPI, and each translation. */
void sz_print_tally(int rank, double span_s);

#endif
