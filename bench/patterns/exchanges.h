/* The patterns, in plain MPI, as an application would write them. */
#ifndef SZ_EXCHANGES_H
#define SZ_EXCHANGES_H

#include <mpi.h>
#include <stdbool.h>

enum { SZ_PATTERN_COUNT = 12, SZ_MOST_TEAM_RANKS = 4 };

/* Both buffers hold SZ_MOST_TEAM_RANKS messages. */
struct sz_team {
  MPI_Comm comm; /* MPI_COMM_NULL for a rank that is no member */
  int rank;
  int size;
  char *outgoing;
  char *incoming;

  /* What some patterns need beside these. */
  MPI_Win window;
  MPI_Comm grid;
  MPI_Datatype column;
};

enum sz_team_size { SZ_TWO_RANKS, SZ_ALL_NODES, SZ_BOTH_SIZES };

struct sz_pattern {
  const char *name;
  void (*step)(const struct sz_team *team, int bytes);
  /* Optional, collective, and called once for each team. False if the library cannot serve it. */
  bool (*open)(struct sz_team *team, int largest_bytes);
  enum sz_team_size teams;
  bool has_fences;
  bool tests_transfers; /* what that experiment measures */
};

extern const struct sz_pattern SZ_PATTERN_TABLE[SZ_PATTERN_COUNT];

/* Of the first `size` ranks. Collective over `all`. The caller sets the buffers. */
struct sz_team sz_team_new(MPI_Comm all, int size);

/* Call it before the steps of each size. */
void sz_team_set_size(struct sz_team *team, int bytes);

void sz_team_free(struct sz_team *team);

#endif
