/* The cores that the job may use on this node, with their memory domains and caches. No MPI here.
 */
#ifndef SZ_CORES_H
#define SZ_CORES_H

#include <sched.h>

struct sz_node_cores {
  int count;
  int per_domain; /* in the first domain, which is the fullest */
  struct sz_node_core {
    cpu_set_t threads;
    int domain;
  } cores[CPU_SETSIZE]; /* domain by domain */
};

/* Whatever core the launcher bound this rank to. The caller frees it. */
struct sz_node_cores *sz_node_cores_read(void);

/* All the data caches that the kernel reports for the first `count` cores, each counted once. */
double sz_node_cache_bytes(const struct sz_node_cores *node, int count);

#endif
