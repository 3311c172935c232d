/* The tables of a launch, and the lines that the user reads at its end. */
#ifndef SZ_SPY_SUMMARY_H
#define SZ_SPY_SUMMARY_H

#include "spy/watcher/launch.h"

enum sz_summary_part {
  SZ_WITH_CLOSING_LINES = 1,
  SZ_WITH_TRACE_TABLE = 2,
  SZ_WITH_FAILURE = 4, /* says why the tables cannot be written, as it does with any other part */
};

/* Writes the tables and spy.meta from the records as they stand. Returns whether it could. */
bool sz_summarise(const struct sz_launch *launch, int parts);

/* Removes what `--report` made of an earlier launch in this folder. */
void sz_forget_report(const char *output);

/* Finds the launch that OUTPUT/spy.meta names. Says why not, and returns false. */
bool sz_launch_reopen(struct sz_launch *launch, const char *output);

#endif
