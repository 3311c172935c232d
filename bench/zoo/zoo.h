/* The zoo: ranks 0 and 1 time four operations on messages of random size, all shuffled. */
#ifndef SZ_ZOO_H
#define SZ_ZOO_H

#include "core/experiment.h"

extern const struct sz_experiment SZ_ZOO;

/* Returns NULL, or what is wrong with the plan; the caller frees it. */
char *sz_zoo_check(const struct sz_options *options);

#endif
