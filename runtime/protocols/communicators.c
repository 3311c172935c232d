#include "protocols/communicators.h"

#include "common/fail.h"
#include "core/ranks.h"
#include "kernel/kernel.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct copy {
  int id;
  struct copy *next;
};

struct shared {
  struct sz_communicator communicator;
  int id;
  int members_left;
  bool *has_joined;
  struct shared *next;
  struct copy *copies;
};

/* SMPI gives each member a handle of its own. */
struct view {
  MPI_Comm comm;
  int rank;
  struct shared *shared;
  struct view *next;
  struct copy *last_copy;
  struct sz_communicator remote; /* empty, but for an intercommunicator */
};

static struct shared *all_shared; /* the oldest comes first */
static struct view **views;

void sz_communicators_open(void) {
  views = sz_allocate((size_t)sz_rank_count, sizeof(struct view *));
}

static void list_world_ranks(MPI_Comm comm, int count, int *world_ranks) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  for (int rank = 0; rank < count; rank++)
    PMPI_Group_translate_ranks(group, 1, &rank, world, &world_ranks[rank]);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
}

static struct shared *new_shared(MPI_Comm comm, int id, int size) {
  static long contexts;
  struct shared *shared =
      sz_allocate(1, sizeof *shared + (size_t)size * (2 * sizeof(int) + sizeof(bool)));
  int *world_ranks = (int *)(shared + 1);
  int *nodes = world_ranks + size;
  list_world_ranks(comm, size, world_ranks);
  for (int rank = 0; rank < size; rank++)
    nodes[rank] = sz_ranks[world_ranks[rank]].node;
  *shared = (struct shared){{size, nodes, NULL, world_ranks, contexts += 2},
                            id,
                            size,
                            (bool *)(nodes + size),
                            NULL,
                            NULL};
  return shared;
}

/* One without an id is known by its members, who all make such ones in the same order. */
static struct shared *join_shared(MPI_Comm comm, int rank) {
  int id = sz_kernel_communicator_id(comm);
  int size = 0;
  PMPI_Comm_size(comm, &size);
  int compared = id == MPI_UNDEFINED ? size : 1;
  int *members = sz_allocate((size_t)compared, sizeof *members);
  list_world_ranks(comm, compared, members);
  struct shared **place = &all_shared;
  for (struct shared *shared; (shared = *place); place = &shared->next)
    if (shared->id == id && shared->communicator.size == size && !shared->has_joined[rank] &&
        memcmp(shared->communicator.world_ranks, members, (size_t)compared * sizeof *members) == 0)
      break;
  free(members);
  if (!*place)
    *place = new_shared(comm, id, size);
  (*place)->has_joined[rank] = true;
  return *place;
}

static struct view **find_view(MPI_Comm comm) {
  struct view **place = &views[sz_self()->number];
  while (*place && (*place)->comm != comm)
    place = &(*place)->next;
  if (!*place) {
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    *place = sz_allocate(1, sizeof **place);
    **place = (struct view){.comm = comm, .rank = rank, .shared = join_shared(comm, rank)};
  }
  return place;
}

void sz_communicator_learn(MPI_Comm comm) { find_view(comm); }

struct sz_communicator *sz_communicator(MPI_Comm comm) {
  struct view *view = *find_view(comm);
  if (view->remote.size)
    sz_fail("an intercommunicator serves only point-to-point calls and MPI_Intercomm_merge here; "
            "a program that needs more can be traced with `smpi-zoo spy --trace`");
  return &view->shared->communicator;
}

const struct sz_communicator *sz_peers(MPI_Comm comm) {
  const struct view *view = *find_view(comm);
  return view->remote.size ? &view->remote : &view->shared->communicator;
}

const struct sz_communicator *sz_local_group(MPI_Comm comm) {
  return &(*find_view(comm))->shared->communicator;
}

bool sz_is_intercommunicator(MPI_Comm comm) { return (*find_view(comm))->remote.size > 0; }

/* Neither group uses its own context any more, so both can take the larger one. */
void sz_communicator_connect(MPI_Comm comm, int size, int *world_ranks, long remote_context) {
  struct view *view = *find_view(comm);
  long own = view->shared->communicator.context;
  view->remote = (struct sz_communicator){.size = size,
                                          .world_ranks = world_ranks,
                                          .context = own > remote_context ? own : remote_context};
}

/* SimGrid counts its own ids up from 0. */
int sz_communicator_copy_id(MPI_Comm comm) {
  static int unused_id = INT_MAX;
  sz_communicator(comm);
  struct view *view = *find_view(comm);
  struct copy **next = view->last_copy ? &view->last_copy->next : &view->shared->copies;
  if (!*next) {
    *next = sz_allocate(1, sizeof **next);
    (*next)->id = unused_id--;
  }
  view->last_copy = *next;
  return (*next)->id;
}

int sz_rank_in(MPI_Comm comm) { return (*find_view(comm))->rank; }

void sz_communicator_forget(MPI_Comm comm) {
  struct view **place = find_view(comm);
  struct view *view = *place;
  struct shared *shared = view->shared;
  *place = view->next;
  free((void *)view->remote.world_ranks);
  free(view);
  if (--shared->members_left > 0)
    return;
  struct shared **link = &all_shared;
  while (*link != shared)
    link = &(*link)->next;
  *link = shared->next;
  for (struct copy *copy; (copy = shared->copies); free(copy))
    shared->copies = copy->next;
  free(shared->communicator.layout);
  free(shared);
}
