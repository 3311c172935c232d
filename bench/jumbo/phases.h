/* What jumbo runs: phases, each a few flows at once. No MPI here. */
#ifndef SZ_PHASES_H
#define SZ_PHASES_H

enum { SZ_MOST_PAIRS = 8, SZ_MOST_PHASES = 48 };

enum sz_traffic {
  SZ_MICE,      /* paced ping-pongs of small random sizes */
  SZ_CATS,      /* the same, of medium sizes */
  SZ_ELEPHANTS, /* large messages one way, back to back */
  SZ_DUPLEX,    /* large messages both ways at once */
  SZ_STAGGERED, /* the same, but one rank answers the other's request before it makes its own */
  SZ_CHAINED,   /* the same, by one MPI_Sendrecv right after another */
  SZ_PROGRESS, /* large messages that are posted, left alone while the ranks compute, and awaited */
  SZ_LOCAL,    /* a zoo of ping-pongs inside one node */
};

/* In that order, then NULL. */
extern const char *const SZ_TRAFFIC_NAMES[];

struct sz_flow {
  enum sz_traffic traffic;
  int source;
  int destination;
  double pacing; /* the mean pause between ping-pongs, in mean round trips of cats */
};

/* The first flow is the subject and the others are its rivals. A rank has one flow at most. */
struct sz_phase {
  const char *test;
  double length; /* relative to the other phases */
  int flow_count;
  struct sz_flow flows[SZ_MOST_PAIRS];
  int number; /* in the list, before any shuffle */
};

struct sz_layout {
  int pairs[2 * SZ_MOST_PAIRS]; /* ranks on the hosts of ranks 0 and 1 */
  int pair_count;
  int nodes[4]; /* one rank of each host */
  int node_count;
};

/* Lists one round: every test that the layout allows, quiet and loaded. Returns the count. */
int sz_phases_list(const struct sz_layout *layout, struct sz_phase *phases);

/* The list starts with this many lone flows between ranks 0 and 1: one for each direction. */
int sz_phases_baselines(const struct sz_layout *layout);

#endif
