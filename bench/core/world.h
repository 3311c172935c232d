/* Where the ranks run: their hosts and the cores that they may use. */
#ifndef SZ_WORLD_H
#define SZ_WORLD_H

#include "core/machine.h"

#include <mpi.h>
#include <sched.h>
#include <stdbool.h>

enum sz_binding { SZ_GIVEN, SZ_OVERSUBSCRIBED, SZ_OWN_CORE };

struct sz_place {
  char host[MPI_MAX_PROCESSOR_NAME];
  char kernel[40]; /* the boot id: containers and testbed nodes differ in name but share cores */
  cpu_set_t cores;
  /* Set by core/binding.h, and zero in a simulation. */
  struct sz_hardware hardware;
  enum sz_binding binding;
  int socket;         /* these two only with SZ_OWN_CORE */
  cpu_set_t far_core; /* one of the job's on another socket, or empty */
};

struct sz_world {
  int rank;
  int size;
  struct sz_place *places; /* one for each rank */
};

/* Collective. */
void sz_world_open(struct sz_world *world);
void sz_world_close(struct sz_world *world);

/* Collective. Renumbers the ranks so that the first ones lie on different hosts, up to four.
 * Launchers fill one host first, and ranks 0 and 1 would then time its memory, not the network. */
void sz_world_arrange(struct sz_world *world);

/* The first rank of each host, in order. Returns their number, at most `most`. */
int sz_world_nodes(const struct sz_world *world, int *ranks, int most);

/* Pairs of ranks on the hosts of ranks 0 and 1, as 0, 1, 2, 3... Returns the number of pairs. */
int sz_world_pairs(const struct sz_world *world, int *ranks, int most_pairs);

/* Whether two ranks run on the same cores' machine, whatever their hosts' names. */
bool sz_world_share_machine(const struct sz_world *world, int one, int other);

/* Whether, on some machine, these ranks are more than the cores that they may use. */
bool sz_world_is_oversubscribed(const struct sz_world *world, const int *ranks, int count);

/* "a, b" and "0-3; 4": one entry for each rank. The caller frees them. */
char *sz_world_hosts(const struct sz_world *world);
char *sz_world_pinning(const struct sz_world *world);

/* Why a world may have a single rank. The caller frees it. */
char *sz_world_explain_single_rank(void);

#endif
