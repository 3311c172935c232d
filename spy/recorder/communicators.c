/* Communicators, as lists of world ranks. The spy sends no message of its own, so that it can also
 * log a part of a world. */
#include "spy/recorder/wrappers.h"

#include <stdlib.h>

struct generation {
  struct sz_entry entry;
  uint32_t count;
};

MPI_Group sz_world_group;

const int *sz_members_of(MPI_Group group, int *size) {
  PMPI_Group_size(group, size);
  int *world_ranks = sz_reserve(&sz_caller->ranks, (2 * (size_t)*size + 1) * sizeof(int));
  if (!world_ranks)
    return NULL;
  int *ranks = world_ranks + *size;
  for (int i = 0; i < *size; i++)
    ranks[i] = i;
  PMPI_Group_translate_ranks(group, *size, ranks, sz_world_group, world_ranks);
  for (int i = 0; i < *size; i++)
    world_ranks[i] = world_ranks[i] == MPI_UNDEFINED ? SZ_NO_PEER : world_ranks[i];
  return world_ranks;
}

void sz_note_members(enum sz_action action, const int *world_ranks, int size) {
  for (int i = 0; world_ranks && i < size; i++)
    sz_note((struct sz_event){.action = (uint16_t)action, .peer = world_ranks[i]});
}

/* Fills `world_ranks`, and returns their hash. Frees the group. */
static uint32_t list_members(MPI_Group group, int *world_ranks) {
  int size = 0;
  const int *members = sz_members_of(group, &size);
  uint32_t hash = 1;
  PMPI_Group_free(&group);
  for (int i = 0; i < size; i++) {
    world_ranks[i] = members ? members[i] : SZ_NO_PEER;
    hash = sz_hash((uint64_t)hash << 32 ^ hash ^ (uint32_t)world_ranks[i] * UINT64_C(0x10001)) + 1;
  }
  return hash;
}

uint32_t sz_next_number(uint32_t key, bool side) {
  if (sz_recorder.record->trace_state == SZ_TRACE_NONE)
    return key; /* only the trace has a use for it, and counters stay bounded */
  uint64_t sided_key = (uint64_t)key << 1 | side;
  struct generation *generation = sz_table_find(&sz_recorder.generations, sided_key);
  if (!generation) {
    generation = calloc(1, sizeof *generation);
    if (!generation || !sz_table_insert(&sz_recorder.generations, &generation->entry, sided_key)) {
      free(generation);
      sz_count_unlogged();
      return key;
    }
  }
  return sz_hash((uint64_t)key * 1000003 + ++generation->count) | 2;
}

/* `model` has the members of `handle`, which may not be usable yet. Members create their common
 * communicators in one order, so the members are the key to its number. Duplicates that are made
 * without waiting are in order only within their parent. */
static struct sz_communicator *describe(MPI_Comm handle, MPI_Comm model, uint32_t parent) {
  int is_inter = 0;
  int size = 0;
  int remote_size = 0;
  PMPI_Comm_test_inter(model, &is_inter);
  PMPI_Comm_size(model, &size);
  if (is_inter)
    PMPI_Comm_remote_size(model, &remote_size);
  struct sz_communicator *made =
      calloc(1, sizeof *made + (size_t)(size + remote_size) * sizeof(int));
  if (!made || !sz_table_insert(&sz_recorder.communicators, &made->entry, SZ_KEY(handle))) {
    free(made);
    sz_count_unlogged();
    return NULL;
  }
  MPI_Group group;
  PMPI_Comm_group(model, &group);
  uint32_t hash = list_members(group, made->world_ranks + remote_size);
  if (is_inter) {
    PMPI_Comm_remote_group(model, &group);
    hash += list_members(group, made->world_ranks);
  }
  PMPI_Comm_rank(model, &made->rank);
  made->own_size = size;
  made->size = is_inter ? remote_size : size;
  made->is_inter = is_inter;
  made->references = 1;
  if (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF)
    made->number = handle == MPI_COMM_WORLD ? SZ_WORLD_COMMUNICATOR : SZ_SELF_COMMUNICATOR;
  else
    made->number = sz_next_number(hash + parent, false);
  return made;
}

struct sz_communicator *sz_communicator_of(MPI_Comm handle) {
  if (!sz_recorder.last_communicator || sz_recorder.last_communicator->entry.key != SZ_KEY(handle))
    sz_recorder.last_communicator = sz_table_find(&sz_recorder.communicators, SZ_KEY(handle));
  return sz_recorder.last_communicator ? sz_recorder.last_communicator
                                       : describe(handle, handle, 0);
}

void sz_communicator_release(struct sz_communicator *communicator) {
  if (!communicator || --communicator->references > 0)
    return;
  free(communicator->neighbours.sources);
  free(communicator);
}

const struct sz_neighbours *sz_neighbours_of(MPI_Comm handle,
                                             struct sz_communicator *communicator) {
  if (communicator->neighbours.sources)
    return &communicator->neighbours;
  int topology = MPI_UNDEFINED;
  int ins = 0;
  int outs = 0;
  int is_weighted = 0;
  PMPI_Topo_test(handle, &topology);
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(handle, &ins);
    outs = ins *= 2;
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(handle, communicator->rank, &ins);
    outs = ins;
  } else {
    PMPI_Dist_graph_neighbors_count(handle, &ins, &outs, &is_weighted);
  }
  int *sources = calloc(2 * (size_t)(ins + outs) + 1, sizeof *sources);
  if (!sources) {
    sz_count_unlogged();
    return &communicator->neighbours;
  }
  int *targets = topology == MPI_DIST_GRAPH ? sources + ins : sources;
  if (topology == MPI_CART)
    for (int i = 0; i < ins; i += 2)
      PMPI_Cart_shift(handle, i / 2, 1, &sources[i], &sources[i + 1]);
  else if (topology == MPI_GRAPH)
    PMPI_Graph_neighbors(handle, communicator->rank, ins, sources);
  else
    PMPI_Dist_graph_neighbors(handle, ins, sources, targets + outs, outs, targets,
                              targets + outs + ins);
  communicator->neighbours = (struct sz_neighbours){sources, targets, ins, outs};
  return &communicator->neighbours;
}

/* `parent` is MPI_COMM_NULL if only the new members take part. */
static void note_creation(MPI_Comm parent, MPI_Comm handle, const MPI_Request *request) {
  struct sz_communicator *old = parent == MPI_COMM_NULL ? NULL : sz_communicator_of(parent);
  if (old)
    sz_note_start((struct sz_event){.action = SZ_EVENT_DERIVE,
                                    .peer = SZ_NO_PEER,
                                    .communicator = old->number},
                  request, old);
  if (handle == MPI_COMM_NULL)
    return;
  const struct sz_communicator *made =
      request && old ? describe(handle, parent, old->number + 1) : describe(handle, handle, 0);
  if (!made || !sz_is_tracing())
    return;
  sz_note((struct sz_event){
      .action = SZ_EVENT_CREATE, .peer = SZ_NO_PEER, .communicator = made->number});
  int remote_size = made->is_inter ? made->size : 0;
  sz_note_members(SZ_EVENT_MEMBER, made->world_ranks + remote_size, made->own_size);
  sz_note_members(SZ_EVENT_REMOTE_MEMBER, made->world_ranks, remote_size);
}

#define CREATION(name, parent, parameters, arguments)                                              \
  SZ_WRAPPER(name, (SZ_UNPACK parameters, MPI_Comm * made), (SZ_UNPACK arguments, made),           \
             note_creation(parent, *made, NULL))

// clang-format off
CREATION(MPI_Comm_dup, old, (MPI_Comm old), (old))
CREATION(MPI_Comm_dup_with_info, old, (MPI_Comm old, MPI_Info info), (old, info))
CREATION(MPI_Comm_create, old, (MPI_Comm old, MPI_Group group), (old, group))
CREATION(MPI_Comm_create_group, MPI_COMM_NULL, (MPI_Comm old, MPI_Group group, int tag),
         (old, group, tag))
CREATION(MPI_Comm_split, old, (MPI_Comm old, int colour, int key), (old, colour, key))
CREATION(MPI_Comm_split_type, old, (MPI_Comm old, int type, int key, MPI_Info info),
         (old, type, key, info))
CREATION(MPI_Cart_create, old,
         (MPI_Comm old, int count, const int *sizes, const int *periods, int reorder),
         (old, count, sizes, periods, reorder))
CREATION(MPI_Cart_sub, old, (MPI_Comm old, const int *kept), (old, kept))
CREATION(MPI_Graph_create, old,
         (MPI_Comm old, int count, const int *index, const int *edges, int reorder),
         (old, count, index, edges, reorder))
CREATION(MPI_Dist_graph_create, old,
         (MPI_Comm old, int count, const int *sources, const int *degrees, const int *targets,
          const int *weights, MPI_Info info, int reorder),
         (old, count, sources, degrees, targets, weights, info, reorder))
CREATION(MPI_Dist_graph_create_adjacent, old,
         (MPI_Comm old, int ins, const int *sources, const int *in_weights, int outs,
          const int *targets, const int *out_weights, MPI_Info info, int reorder),
         (old, ins, sources, in_weights, outs, targets, out_weights, info, reorder))
CREATION(MPI_Intercomm_create, MPI_COMM_NULL,
         (MPI_Comm old, int leader, MPI_Comm bridge, int remote_leader, int tag),
         (old, leader, bridge, remote_leader, tag))
CREATION(MPI_Intercomm_merge, old, (MPI_Comm old, int is_high), (old, is_high))
SZ_WRAPPER(MPI_Comm_idup, (MPI_Comm old, MPI_Comm *made, MPI_Request *request),
           (old, made, request), note_creation(old, *made, request))

#if MPI_VERSION >= 4
SZ_WRAPPER(MPI_Comm_idup_with_info,
           (MPI_Comm old, MPI_Info info, MPI_Comm *made, MPI_Request *request),
           (old, info, made, request), note_creation(old, *made, request))
CREATION(MPI_Comm_create_from_group, MPI_COMM_NULL,
         (MPI_Group group, const char *tag, MPI_Info info, MPI_Errhandler handler),
         (group, tag, info, handler))
CREATION(MPI_Intercomm_create_from_groups, MPI_COMM_NULL,
         (MPI_Group own, int leader, MPI_Group remote, int remote_leader, const char *tag,
          MPI_Info info, MPI_Errhandler handler),
         (own, leader, remote, remote_leader, tag, info, handler))
#endif
// clang-format on

/* Before the real call, after which another thread may be given the same handle. */
static void forget_communicator(const MPI_Comm *handle) {
  sz_lock();
  struct sz_communicator *known =
      handle ? sz_table_remove(&sz_recorder.communicators, SZ_KEY(*handle)) : NULL;
  if (known)
    sz_note((struct sz_event){
        .action = SZ_EVENT_FREE, .peer = SZ_NO_PEER, .communicator = known->number});
  sz_recorder.last_communicator = NULL;
  sz_communicator_release(known);
  sz_unlock();
}

int sz_wrap_MPI_Comm_free(MPI_Comm *handle) {
  forget_communicator(handle);
  return SZ_REAL(MPI_Comm_free)(handle);
}

int sz_wrap_MPI_Comm_disconnect(MPI_Comm *handle) {
  forget_communicator(handle);
  return SZ_REAL(MPI_Comm_disconnect)(handle);
}
