#include "spy/replayer/communicators.h"

#include "common/fail.h"
#include "spy/replayer/requests.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

/* A number has an entry for each of its variants. */
struct communicator {
  struct sz_entry entry;
  int variant;
  struct sz_replayed_communicator replayed;
};

/* A row of events whose peers are world ranks. */
struct members {
  const struct sz_event *first;
  int count;
};

static struct sz_handle_table created;

struct sz_replayed_communicator sz_communicator_at(const struct sz_event *event) {
  int variant = sz_variant_of(event);
  const struct communicator *known = sz_table_find(&created, event->communicator);
  while (known && known->variant != variant)
    known = sz_table_find_next(&known->entry);
  return known ? known->replayed : (struct sz_replayed_communicator){.handle = MPI_COMM_NULL};
}

static struct members members_from(const struct sz_trace *trace, const struct sz_event *first,
                                   enum sz_action action) {
  struct members members = {first, 0};
  while (first + members.count < trace->end && first[members.count].action == action)
    members.count++;
  return members;
}

static bool has_member(struct members members, int rank) {
  for (int i = 0; i < members.count; i++)
    if (members.first[i].peer == rank)
      return true;
  return false;
}

static MPI_Group group_of(struct members head, struct members tail) {
  int *ranks = sz_allocate((size_t)head.count + (size_t)tail.count + 1, sizeof *ranks);
  for (int i = 0; i < head.count + tail.count; i++)
    ranks[i] = i < head.count ? head.first[i].peer : tail.first[i - head.count].peer;
  MPI_Group world;
  MPI_Group group;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, head.count + tail.count, ranks, &group);
  MPI_Group_free(&world);
  free(ranks);
  return group;
}

MPI_Group sz_group_at(const struct sz_trace *trace, const struct sz_event *event) {
  return group_of(members_from(trace, event + 1, SZ_EVENT_MEMBER), (struct members){0});
}

/* In SimGrid this involves only the group, in a broadcast; MPI_Comm_create_group is not there. */
static MPI_Comm join(struct members head, struct members tail) {
  MPI_Group group = group_of(head, tail);
  MPI_Comm handle;
  MPI_Comm_create(MPI_COMM_WORLD, group, &handle);
  MPI_Group_free(&group);
  return handle;
}

static void keep(uint32_t number, int variant, struct sz_replayed_communicator replayed) {
  struct communicator *made = sz_allocate(1, sizeof *made);
  *made = (struct communicator){.variant = variant, .replayed = replayed};
  sz_keep(&created, &made->entry, number);
}

static int *list_neighbours(const struct sz_trace *trace, const struct sz_event *event,
                            enum sz_action action, int *count) {
  int *ranks = sz_allocate((size_t)sz_count_parts(trace, event, action) + 1, sizeof *ranks);
  for (*count = 0; (event = sz_next_part(trace, event, action));)
    ranks[(*count)++] = event->peer;
  return ranks;
}

/* A neighbourhood collective has a block for each neighbour. */
static MPI_Comm graph_of(const struct sz_trace *trace, const struct sz_event *exchange) {
  int ins = 0;
  int outs = 0;
  int *sources = list_neighbours(trace, exchange, SZ_EVENT_BLOCK_IN, &ins);
  int *targets = list_neighbours(trace, exchange, SZ_EVENT_BLOCK_OUT, &outs);
  MPI_Comm parent =
      sz_communicator_at(&(struct sz_event){.communicator = exchange->communicator}).handle;
  MPI_Comm graph;
  MPI_Dist_graph_create_adjacent(parent, ins, sources, MPI_UNWEIGHTED, outs, targets,
                                 MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
  free(sources);
  free(targets);
  return graph;
}

static void create(struct sz_trace *trace, const struct sz_event *event);

/* Making a communicator waits for its members. So those that will be needed where no rank may wait
 * are made now, with their parent. */
static void create_offspring(struct sz_trace *trace, uint32_t parent, struct members own,
                             struct members remote) {
  int self = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &self);
  for (const struct sz_event *need; (need = sz_trace_take_offspring(trace, parent));) {
    const struct sz_event *duplicate = sz_next_part(trace, need, SZ_EVENT_CREATE);
    if (duplicate)
      create(trace, duplicate);
    else if (sz_variant_of(need) == SZ_GRAPH_VARIANT)
      keep(parent, SZ_GRAPH_VARIANT,
           (struct sz_replayed_communicator){.handle = graph_of(trace, need)});
    else if (need->action == SZ_EVENT_COLLECTIVE)
      keep(parent, need->peer,
           (struct sz_replayed_communicator){
               .handle = join(need->peer == self ? remote : own, (struct members){need, 1}),
               .is_inter = true});
  }
}

static void create(struct sz_trace *trace, const struct sz_event *event) {
  struct members own = members_from(trace, event + 1, SZ_EVENT_MEMBER);
  struct members remote = members_from(trace, own.first + own.count, SZ_EVENT_REMOTE_MEMBER);
  if (own.count == 0 || has_member(own, SZ_NO_PEER) || has_member(remote, SZ_NO_PEER))
    return;
  bool is_inter = remote.count > 0;
  bool is_first = !is_inter || own.first->peer < remote.first->peer;
  keep(event->communicator, SZ_NO_PEER,
       (struct sz_replayed_communicator){is_first ? join(own, remote) : join(remote, own), is_inter,
                                         is_inter && is_first ? own.count : 0});
  sz_translated(SZ_CREATION_AS_BARRIER, 1, 0);
  create_offspring(trace, event->communicator, own, remote);
}

void sz_open_communicators(struct sz_trace *trace) {
  keep(SZ_WORLD_COMMUNICATOR, SZ_NO_PEER,
       (struct sz_replayed_communicator){.handle = MPI_COMM_WORLD});
  keep(SZ_SELF_COMMUNICATOR, SZ_NO_PEER,
       (struct sz_replayed_communicator){.handle = MPI_COMM_SELF});
  create_offspring(trace, SZ_WORLD_COMMUNICATOR, (struct members){0}, (struct members){0});
  create_offspring(trace, SZ_SELF_COMMUNICATOR, (struct members){0}, (struct members){0});
}

static void meet(const struct sz_event *event) {
  MPI_Comm handle = sz_communicator_at(event).handle;
  if (handle == MPI_COMM_NULL)
    sz_keep_unreplayed(event);
  else if (event->request)
    MPI_Ibarrier(handle, sz_new_request(event));
  else
    MPI_Barrier(handle);
}

/* SimGrid makes these without a split, and with no meeting of the parent's ranks. */
static bool is_only_joined(enum sz_mpi_call call) {
  return call == SZ_MPI_Comm_dup || call == SZ_MPI_Comm_dup_with_info ||
         call == SZ_MPI_Comm_create || call == SZ_MPI_Cart_create;
}

static void split(struct sz_trace *trace, MPI_Comm parent, const struct sz_event *creation) {
  struct members own =
      creation ? members_from(trace, creation + 1, SZ_EVENT_MEMBER) : (struct members){0};
  int self = 0, place = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &self);
  while (place < own.count && own.first[place].peer != self)
    place++;
  MPI_Comm handle;
  MPI_Comm_split(parent, own.count ? own.first->peer : MPI_UNDEFINED, place, &handle);
  if (!creation)
    return;
  keep(creation->communicator, SZ_NO_PEER, (struct sz_replayed_communicator){.handle = handle});
  create_offspring(trace, creation->communicator, own, (struct members){0});
}

/* What a simulation did is done again, at the same cost. */
void sz_replay_derivation(struct sz_trace *trace, const struct sz_event *event) {
  const struct sz_event *creation = sz_next_part(trace, event, SZ_EVENT_CREATE);
  struct sz_replayed_communicator parent = sz_communicator_at(event);
  bool is_repeated = event->flags & SZ_FLAG_SIMULATED && !event->request &&
                     parent.handle != MPI_COMM_NULL && !parent.is_inter;
  sz_do_work();
  if (is_repeated && !is_only_joined(event->call)) {
    split(trace, parent.handle, creation);
  } else {
    if (!is_repeated)
      meet(event);
    if (creation && !event->request)
      create(trace, creation);
  }
  if (creation)
    sz_trace_next(trace);
}

void sz_replay_creation(struct sz_trace *trace, const struct sz_event *event) {
  sz_do_work();
  create(trace, event);
  meet(event);
}

void sz_replay_freeing(const struct sz_event *event) {
  if (event->communicator <= SZ_SELF_COMMUNICATOR)
    return;
  for (struct communicator *known; (known = sz_table_remove(&created, event->communicator));
       free(known))
    MPI_Comm_free(&known->replayed.handle);
}
