#include "experiments.h"

#include "common/fail.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In the order in which they open. */
#define ROWS(ROW)                                                                                  \
  ROW(SZ_ZOO)                                                                                      \
  ROW(SZ_PING)                                                                                     \
  ROW(SZ_JUMBO)                                                                                    \
  ROW(SZ_COSTS)                                                                                    \
  ROW(SZ_TRANSFERS)                                                                                \
  ROW(SZ_FULLNODE)                                                                                 \
  ROW(SZ_PATTERNS)                                                                                 \
  ROW(SZ_SOCKETS)                                                                                  \
  ROW(SZ_NODE)                                                                                     \
  ROW(SZ_SPEED)                                                                                    \
  ROW(SZ_CAPTURED_PASS)

#define DECLARATION(name) extern const struct sz_experiment name;
#define ADDRESS(name) &(name),

ROWS(DECLARATION)
const struct sz_experiment *const SZ_EXPERIMENTS[] = {ROWS(ADDRESS)};
const int SZ_EXPERIMENT_COUNT = sizeof SZ_EXPERIMENTS / sizeof SZ_EXPERIMENTS[0];

static char *check_name(const char *name) {
  char names[256] = "";
  for (int i = 0; i < SZ_EXPERIMENT_COUNT; i++) {
    if (strcasecmp(name, SZ_EXPERIMENTS[i]->name) == 0)
      return NULL;
    strncat(names, " ", sizeof names - strlen(names) - 1);
    strncat(names, SZ_EXPERIMENTS[i]->name, sizeof names - strlen(names) - 1);
  }
  return sz_format("--only: '%s' is no experiment; choose from:%s", name, names);
}

char *sz_experiments_check(const struct sz_options *options) {
  char *problem = NULL;
  char *names = options->only ? sz_format("%s", options->only) : NULL;
  for (char *rest = names; rest && !problem;)
    problem = check_name(strsep(&rest, ","));
  free(names);
  for (int i = 0; i < SZ_EXPERIMENT_COUNT && !problem; i++)
    if (SZ_EXPERIMENTS[i]->check)
      problem = SZ_EXPERIMENTS[i]->check(options);
  return problem;
}

bool sz_experiment_runs(const struct sz_experiment *experiment, const struct sz_run *run) {
  if (sz_options_name(&run->options, experiment->name))
    return true;
  return experiment->joins ? experiment->joins(run) : !run->options.only;
}
