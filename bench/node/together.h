/* Times the same work on several cores of this node at once, with a thread bound to each. So a
 * launch with one rank on a node measures all of it. No MPI here. */
#ifndef SZ_NODE_TOGETHER_H
#define SZ_NODE_TOGETHER_H

#include "node/cores.h"

/* Each core's thread calls `prepare`, which may be NULL, then waits for the others, and times
 * `work`. That gives one of `durations_s` for each of the first `count` cores. */
struct sz_node_work {
  void (*prepare)(const void *subject, int core);
  void (*work)(const void *subject, int core);
  const void *subject;
};

void sz_node_time(const struct sz_node_cores *node, int count, struct sz_node_work work,
                  double *durations_s);

#endif
