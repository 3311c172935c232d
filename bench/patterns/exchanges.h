/* The patterns, in plain MPI, as an application would write them. */
#ifndef SZ_EXCHANGES_H
#define SZ_EXCHANGES_H

#include <mpi.h>

enum { SZ_PATTERN_COUNT = 8, SZ_MOST_TEAM_RANKS = 4 };

/* Both buffers hold SZ_MOST_TEAM_RANKS messages. */
struct sz_team {
  MPI_Comm comm; /* MPI_COMM_NULL for a rank that is no member */
  int rank;
  int size;
  char *outgoing;
  char *incoming;
};

enum sz_team_size { SZ_TWO_RANKS, SZ_ALL_NODES, SZ_BOTH_SIZES };

struct sz_pattern {
  const char *name;
  enum sz_team_size teams;
  void (*step)(const struct sz_team *team, int bytes);
};

extern const struct sz_pattern SZ_PATTERN_TABLE[SZ_PATTERN_COUNT];

#endif
