#include "spy/replayer/communicators.h"

#include "common/fail.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

struct communicator {
  struct sz_entry entry;
  MPI_Comm handle;
};

static struct sz_handle_table created;

MPI_Comm sz_played_communicator(const struct sz_event *event) {
  if (event->communicator == SZ_WORLD_COMMUNICATOR)
    return MPI_COMM_WORLD;
  if (event->communicator == SZ_SELF_COMMUNICATOR)
    return MPI_COMM_SELF;
  const struct communicator *known = sz_table_find(&created, event->communicator);
  return known ? known->handle : MPI_COMM_NULL;
}

static MPI_Comm create(const struct sz_event *members, int count) {
  int *ranks = sz_allocate((size_t)count, sizeof *ranks);
  for (int i = 0; i < count; i++)
    ranks[i] = members[i].peer;
  MPI_Group world;
  MPI_Group group;
  MPI_Comm handle;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, count, ranks, &group);
  /* In SimGrid this involves only the group; MPI_Comm_create_group is not implemented. */
  MPI_Comm_create(MPI_COMM_WORLD, group, &handle);
  MPI_Barrier(handle);
  MPI_Group_free(&group);
  MPI_Group_free(&world);
  free(ranks);
  return handle;
}

void sz_play_creation(const struct sz_trace *trace, const struct sz_event *event) {
  const struct sz_event *members = event + 1;
  int count = 0;
  for (; members + count < trace->end && members[count].action == SZ_MEMBER; count++)
    if (members[count].peer == SZ_NO_PEER)
      return;
  sz_do_work();
  struct communicator *made = sz_allocate(1, sizeof *made);
  made->handle = create(members, count);
  if (!sz_table_insert(&created, &made->entry, event->communicator))
    sz_fail("out of memory");
  sz_translated(SZ_CREATION_AS_BARRIER, 1, 0);
}

void sz_play_freeing(const struct sz_event *event) {
  struct communicator *known = sz_table_remove(&created, event->communicator);
  if (known)
    MPI_Comm_free(&known->handle);
  free(known);
}
