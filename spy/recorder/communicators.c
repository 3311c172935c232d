/* Communicators, as lists of world ranks. The spy sends no message of its own, so that it can also
 * log a part of a world. */
#include "spy/recorder/wrappers.h"

#include <stdlib.h>

struct generation {
  struct sz_entry entry;
  uint32_t count;
};

static struct sz_handle_table communicators;
static struct sz_handle_table generations;
static struct sz_communicator *last_used;

/* Fills `world_ranks`, which has room for twice the group, and returns their hash. Frees the group.
 */
static uint32_t translate(MPI_Group group, int size, int *world_ranks) {
  MPI_Group world;
  int *ranks = world_ranks + size;
  uint32_t hash = 1;
  for (int i = 0; i < size; i++)
    ranks[i] = i;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, size, ranks, world, world_ranks);
  PMPI_Group_free(&world);
  PMPI_Group_free(&group);
  for (int i = 0; i < size; i++) {
    if (world_ranks[i] == MPI_UNDEFINED)
      world_ranks[i] = SZ_NO_PEER;
    hash = sz_hash((uint64_t)hash << 32 ^ hash ^ (uint32_t)world_ranks[i] * UINT64_C(0x10001)) + 1;
  }
  return hash;
}

/* Members create their common communicators in one order. So the members, and how many
 * communicators had the same before, give each of them the same number. */
static uint32_t next_number(uint32_t members_hash) {
  if (sz_recorder.record->trace_state == SZ_TRACE_NONE)
    return members_hash; /* only the trace has a use for it, and counters stay bounded */
  struct generation *generation = sz_table_find(&generations, members_hash);
  if (!generation) {
    generation = calloc(1, sizeof *generation);
    if (!generation || !sz_table_insert(&generations, &generation->entry, members_hash)) {
      free(generation);
      sz_count_unlogged();
      return members_hash;
    }
  }
  return sz_hash((uint64_t)members_hash * 1000003 + ++generation->count) | 2;
}

/* `model` has the members of `handle`, which may not be usable yet. */
static struct sz_communicator *describe(MPI_Comm handle, MPI_Comm model) {
  int is_inter = 0;
  int size = 0;
  int remote_size = 0;
  PMPI_Comm_test_inter(model, &is_inter);
  PMPI_Comm_size(model, &size);
  if (is_inter)
    PMPI_Comm_remote_size(model, &remote_size);
  struct sz_communicator *made =
      malloc(sizeof *made + 2 * (size_t)(size + remote_size) * sizeof(int));
  if (!made || !sz_table_insert(&communicators, &made->entry, SZ_KEY(handle))) {
    free(made);
    sz_count_unlogged();
    return NULL;
  }
  MPI_Group group;
  PMPI_Comm_group(model, &group);
  uint32_t hash = translate(group, size, made->world_ranks);
  if (is_inter) {
    PMPI_Comm_remote_group(model, &group);
    hash += translate(group, remote_size, made->world_ranks);
  }
  PMPI_Comm_rank(model, &made->rank);
  made->size = is_inter ? remote_size : size;
  made->is_inter = is_inter;
  made->references = 1;
  if (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF)
    made->number = handle == MPI_COMM_WORLD ? SZ_WORLD_COMMUNICATOR : SZ_SELF_COMMUNICATOR;
  else
    made->number = next_number(hash);
  return made;
}

struct sz_communicator *sz_communicator_of(MPI_Comm handle) {
  if (!last_used || last_used->entry.key != SZ_KEY(handle))
    last_used = sz_table_find(&communicators, SZ_KEY(handle));
  return last_used ? last_used : describe(handle, handle);
}

void sz_communicator_release(struct sz_communicator *communicator) {
  if (communicator && --communicator->references == 0)
    free(communicator);
}

static void note_creation(MPI_Comm handle, MPI_Comm model) {
  if (handle == MPI_COMM_NULL)
    return;
  sz_lock();
  const struct sz_communicator *made = describe(handle, model);
  if (made && !made->is_inter && sz_recorder.record->trace_state == SZ_TRACE_WHOLE) {
    struct sz_event event = {.action = SZ_CREATE, .peer = SZ_NO_PEER, .communicator = made->number};
    sz_note(event);
    event.action = SZ_MEMBER;
    for (int i = 0; i < made->size; i++) {
      event.peer = made->world_ranks[i];
      sz_note(event);
    }
  }
  sz_unlock();
}

#define CREATION(name, parameters, arguments)                                                      \
  int sz_wrap_##name(SZ_UNPACK parameters, MPI_Comm *made) {                                       \
    int result = SZ_REAL(name)(SZ_UNPACK arguments, made);                                         \
    if (result == MPI_SUCCESS)                                                                     \
      note_creation(*made, *made);                                                                 \
    return result;                                                                                 \
  }

CREATION(Comm_dup, (MPI_Comm old), (old))
CREATION(Comm_dup_with_info, (MPI_Comm old, MPI_Info info), (old, info))
CREATION(Comm_create, (MPI_Comm old, MPI_Group group), (old, group))
CREATION(Comm_create_group, (MPI_Comm old, MPI_Group group, int tag), (old, group, tag))
CREATION(Comm_split, (MPI_Comm old, int colour, int key), (old, colour, key))
CREATION(Comm_split_type, (MPI_Comm old, int type, int key, MPI_Info info), (old, type, key, info))
CREATION(Cart_create, (MPI_Comm old, int count, const int *sizes, const int *periods, int reorder),
         (old, count, sizes, periods, reorder))
CREATION(Cart_sub, (MPI_Comm old, const int *kept), (old, kept))
CREATION(Graph_create, (MPI_Comm old, int count, const int *index, const int *edges, int reorder),
         (old, count, index, edges, reorder))
CREATION(Dist_graph_create,
         (MPI_Comm old, int count, const int *sources, const int *degrees, const int *targets,
          const int *weights, MPI_Info info, int reorder),
         (old, count, sources, degrees, targets, weights, info, reorder))
CREATION(Dist_graph_create_adjacent,
         (MPI_Comm old, int ins, const int *sources, const int *in_weights, int outs,
          const int *targets, const int *out_weights, MPI_Info info, int reorder),
         (old, ins, sources, in_weights, outs, targets, out_weights, info, reorder))
CREATION(Intercomm_create, (MPI_Comm old, int leader, MPI_Comm bridge, int remote_leader, int tag),
         (old, leader, bridge, remote_leader, tag))
CREATION(Intercomm_merge, (MPI_Comm old, int is_high), (old, is_high))

int sz_wrap_Comm_idup(MPI_Comm old, MPI_Comm *made, MPI_Request *request) {
  int result = SZ_REAL(Comm_idup)(old, made, request);
  if (result == MPI_SUCCESS)
    note_creation(*made, old);
  return result;
}

/* Before the real call, after which another thread may be given the same handle. */
static void forget_communicator(const MPI_Comm *handle) {
  sz_lock();
  struct sz_communicator *known = handle ? sz_table_remove(&communicators, SZ_KEY(*handle)) : NULL;
  if (known)
    sz_note(
        (struct sz_event){.action = SZ_FREE, .peer = SZ_NO_PEER, .communicator = known->number});
  last_used = NULL;
  sz_communicator_release(known);
  sz_unlock();
}

int sz_wrap_Comm_free(MPI_Comm *handle) {
  forget_communicator(handle);
  return SZ_REAL(Comm_free)(handle);
}

int sz_wrap_Comm_disconnect(MPI_Comm *handle) {
  forget_communicator(handle);
  return SZ_REAL(Comm_disconnect)(handle);
}
