/* Runs the command as a child, and stands in for it: signals go down to it, its status comes up. */
#ifndef SZ_SPY_SUPERVISE_H
#define SZ_SPY_SUPERVISE_H

#include <stdbool.h>

struct sz_spy_options {
  const char *output; /* NULL for the default */
  long long trace_bytes;
  bool is_live;
  bool is_folded;
  char **command;
};

/* Ends as the command did. If no log can be kept, warns and becomes the command. */
_Noreturn void sz_supervise(const struct sz_spy_options *options);

#endif
