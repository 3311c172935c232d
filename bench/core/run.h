/* What all experiments of one launch share. */
#ifndef SZ_RUN_H
#define SZ_RUN_H

#include "core/clock.h"
#include "core/metadata.h"
#include "core/options.h"
#include "core/world.h"

#include <gsl/gsl_rng.h>

struct sz_run {
  struct sz_options options;
  struct sz_world world;
  bool ends_early; /* no budget was asked for, so the default one is only a limit */
  struct sz_clock_quality clock;
  struct sz_metadata metadata; /* the lines that every experiment's metadata starts with */
  char *outgoing;              /* message buffers, already touched */
  char *incoming;
  int buffer_bytes;
  double s_per_byte; /* see core/pace.h */
  double latency_s;  /* one way, found with s_per_byte */
};

/* Collective. Expects options and world to be set. */
void sz_run_open(struct sz_run *run);
void sz_run_close(struct sz_run *run);

/* Grows both buffers to at least this size, and touches them. */
void sz_run_reserve(struct sz_run *run, int bytes);

/* A generator that depends on the seed and the name alone, so that one experiment's draws do not
 * move another's. Every rank gets the same sequence. The caller frees it. */
gsl_rng *sz_run_generator(const struct sz_run *run, const char *name);

#endif
