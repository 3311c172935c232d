/* The command's processes that are no MPI rank, sampled from outside. They get no thread of ours,
 * and need not even load the library. */
#ifndef SZ_SPY_FAMILY_H
#define SZ_SPY_FAMILY_H

#include "common/usage.h"

enum { SZ_MOST_RELATIVES = 64 };

struct sz_relative {
  struct sz_usage usage;
  bool is_alive;
  bool is_rank; /* it samples itself */
};

/* When it is full, the ended process that used least gives way. */
struct sz_family {
  struct sz_relative relatives[SZ_MOST_RELATIVES];
  int count;
  int rank;
};

/* Finds the descendants of `root`, and samples their threads. */
void sz_family_sample(struct sz_family *family, int root);

/* Only the memory of those already found, which is cheap. */
void sz_family_sample_memory(struct sz_family *family);

/* Takes the figures that a process sent as it ended, or as it became a rank. */
void sz_family_hear(struct sz_family *family, const struct sz_process *process);

#endif
