/* What the runtime logs for `simulate --explain`, and the R package reads: two files of records. */
#ifndef SZ_EXPLANATION_H
#define SZ_EXPLANATION_H

#include <stdint.h>

/* The way from an earlier join to this one. */
struct sz_way {
  uint32_t join;     /* numbered from 1 in the file's order; 0 is the start of the run */
  float latencies;   /* how often it pays a latency that is added to the network */
  float bandwidth_s; /* its time that is due to bytes between nodes */
};

/* A rank needs two things to go on, and has the second of them at `date_s`. */
struct sz_join {
  double date_s;
  struct sz_way later, earlier;
  float slack_s;  /* by which the earlier one was earlier */
  float flight_s; /* for which the later one had been on its way from another rank */
  int32_t rank;
};

/* A rank's calls come in its own order. Those that take no time are left out. */
struct sz_timed_call {
  double start_s, end_s;
  int32_t rank;
  int32_t call; /* of common/mpi_calls.h; SZ_CALL_COUNT for any other */
};

#endif
