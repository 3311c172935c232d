/* How a launch was made: all that someone needs to trust it or to repeat it. */
#ifndef SZ_PROVENANCE_H
#define SZ_PROVENANCE_H

#include "core/run.h"

/* Fills run->metadata. */
void sz_provenance_record(struct sz_run *run, int argc, char **argv);

#endif
