/* The time that passes as it was traced, and the tally of what had to be changed to be replayed. */
#ifndef SZ_SPY_WORK_H
#define SZ_SPY_WORK_H

#include "common/trace.h"

/* The R package has a sentence for each, under the key that sz_print_tally gives it. */
enum sz_translation {
  SZ_FIXED_SOURCE,
  SZ_POLLS_AS_WAIT,
  SZ_POLLS_AS_WORK,
  SZ_CANCEL_DROPPED,
  SZ_CREATION_AS_BARRIER,
  SZ_TWO_GROUPS_AS_ONE,
  SZ_SHARED_WINDOW_SPLIT,
  SZ_UNREPLAYED,
  SZ_TRANSLATIONS
};

void sz_translated(enum sz_translation translation, int64_t count, int64_t time_ns);

/* The program's own work takes this many times as long as it was traced. */
void sz_scale_work(double factor);

/* Work adds up until sz_do_work, which comes before each call that is replayed. */
void sz_add_work(int64_t time_ns);
void sz_do_work(void);
int64_t sz_computed_ns(void); /* all the work that was added */
int64_t sz_undone_work_ns(void);

/* Time in a call that passes like work, and is tallied under the call's name. */
void sz_keep_time(enum sz_mpi_call call, int64_t time_ns);

/* The same for a call, or for polls, whose time the network may decide. */
void sz_keep_unreplayed(const struct sz_event *event);

/* Prints "replayed,RANK,KEY,COUNT,SECONDS" for the span, each translation, and each call with time
 * that was kept. */
void sz_print_tally(int rank, double span_s);

#endif
