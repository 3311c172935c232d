/* One rank's part in one flow of a phase. The source ends its flow with an empty message. */
#ifndef SZ_FLOWS_H
#define SZ_FLOWS_H

#include "core/run.h"
#include "jumbo/phases.h"

enum { SZ_MOST_FLOW_SAMPLES = 8192, SZ_LARGEST_LOCAL_BYTES = 10000000 };

struct sz_flow_sample {
  int size_bytes;
  double pause_s; /* the pause or the computing that came before it */
  double start_s; /* from the start of the phase */
  double duration_s;
};

struct sz_flow_log {
  int count;
  struct sz_flow_sample samples[SZ_MOST_FLOW_SAMPLES];
};

struct sz_flow_setting {
  const struct sz_run *run;
  gsl_rng *generator;
  int elephant_bytes;
  double length_s;
};

/* The rank that logs: a ping-pong is timed where it starts, a one-way message where it ends. */
int sz_flow_logger(const struct sz_flow *flow);

/* The flow's two ranks call it, at the start of the phase. */
void sz_flow_run(const struct sz_flow *flow, const struct sz_flow_setting *setting,
                 struct sz_flow_log *log);

#endif
