/* The registry of experiments. A new one is a folder, and a row in experiments.c. */
#ifndef SZ_EXPERIMENTS_H
#define SZ_EXPERIMENTS_H

#include "core/experiment.h"

extern const struct sz_experiment *const SZ_EXPERIMENTS[];
extern const int SZ_EXPERIMENT_COUNT;

/* Returns NULL, or a message about options that no experiment can follow. The caller frees it. */
char *sz_experiments_check(const struct sz_options *options);

bool sz_experiment_runs(const struct sz_experiment *experiment, const struct sz_run *run);

#endif
