#include "communicators.h"

#include "fail.h"
#include "kernel.h"
#include "ranks.h"

#include <stdlib.h>

struct shared {
  struct sz_communicator communicator;
  int id;
  int members_left;
  struct shared *next;
};

/* SMPI gives each member a handle of its own. */
struct view {
  MPI_Comm comm;
  int id, rank;
  struct shared *shared;
  struct view *next;
};

static struct shared *all_shared;
static struct view **views;

void sz_communicators_open(void) {
  views = sz_zeroed((size_t)sz_rank_count, sizeof(struct view *));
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

static struct shared *new_shared(MPI_Comm comm, int id) {
  static long contexts;
  int size = 0;
  PMPI_Comm_size(comm, &size);
  struct shared *shared = sz_zeroed(1, sizeof *shared + 2 * (size_t)size * sizeof(int));
  int *world_ranks = (int *)(shared + 1);
  int *nodes = world_ranks + size;
  list_world_ranks(comm, size, world_ranks);
  for (int rank = 0; rank < size; rank++)
    nodes[rank] = sz_ranks[world_ranks[rank]].node;
  *shared = (struct shared){{size, nodes, NULL, world_ranks, contexts += 2}, id, size, all_shared};
  return all_shared = shared;
}

/* The predefined communicators may share an id, so the size and the first member count too. */
static struct shared *find_shared(MPI_Comm comm, int id) {
  int first = 0;
  int size = 0;
  PMPI_Comm_size(comm, &size);
  list_world_ranks(comm, 1, &first);
  for (struct shared *shared = all_shared; shared; shared = shared->next)
    if (shared->id == id && shared->communicator.size == size &&
        shared->communicator.world_ranks[0] == first)
      return shared;
  return new_shared(comm, id);
}

static struct view **find_view(MPI_Comm comm) {
  int id = sz_kernel_communicator_id(comm);
  struct view **place = &views[sz_self()->number];
  while (*place && ((*place)->comm != comm || (*place)->id != id))
    place = &(*place)->next;
  if (!*place) {
    *place = sz_zeroed(1, sizeof **place);
    **place = (struct view){comm, id, 0, find_shared(comm, id), NULL};
    PMPI_Comm_rank(comm, &(*place)->rank);
  }
  return place;
}

struct sz_communicator *sz_communicator(MPI_Comm comm) {
  return &(*find_view(comm))->shared->communicator;
}

int sz_rank_in(MPI_Comm comm) { return (*find_view(comm))->rank; }

void sz_communicator_forget(MPI_Comm comm) {
  struct view **place = find_view(comm);
  struct view *view = *place;
  struct shared *shared = view->shared;
  *place = view->next;
  free(view);
  if (--shared->members_left > 0)
    return;
  struct shared **link = &all_shared;
  while (*link != shared)
    link = &(*link)->next;
  *link = shared->next;
  free(shared->communicator.layout);
  free(shared);
}
