/* Each collective in its blocking, non-blocking and persistent form. */
#include "spy/recorder/wrappers.h"

/* What a rank sends or receives. All zero is nothing. */
struct side {
  MPI_Count count; /* of each block, unless there are `counts` */
  const void *counts;
  bool has_large_counts;
  MPI_Datatype type;
  const MPI_Datatype *types;
};

struct collective {
  enum sz_traced_pattern pattern;
  struct side out;
  struct side in;
};

/* The ranks that a side's blocks go to, or come from. */
struct partners {
  int count;
  const int *ranks; /* NULL: from 0 up */
};

static MPI_Count count_at(const struct side *side, int i) {
  if (!side->counts)
    return side->count;
  return side->has_large_counts ? ((const MPI_Count *)side->counts)[i]
                                : ((const int *)side->counts)[i];
}

static MPI_Datatype type_at(const struct side *side, int i) {
  return side->types ? side->types[i] : side->type;
}

static int64_t bytes_at(const struct side *side, int i) {
  return sz_bytes(count_at(side, i), type_at(side, i));
}

static int partner_at(struct partners partners, int i) {
  return partners.ranks ? partners.ranks[i] : i;
}

static int64_t mean_bytes(const struct side *side, struct partners partners) {
  if (!side->counts)
    return bytes_at(side, 0);
  int64_t total = 0;
  int count = 0;
  for (int i = 0; i < partners.count; i++)
    if (partner_at(partners, i) != MPI_PROC_NULL) {
      total += bytes_at(side, i);
      count++;
    }
  return count ? (total + count - 1) / count : 0;
}

static void note_blocks(enum sz_action action, enum sz_action shape, const struct side *side,
                        struct partners partners) {
  for (int i = 0; i < partners.count; i++) {
    int peer = partner_at(partners, i);
    int64_t bytes = peer == MPI_PROC_NULL ? 0 : bytes_at(side, i);
    /* Libraries send an empty message to a neighbour, and none to other ranks. */
    if (peer == MPI_PROC_NULL || (bytes == 0 && !partners.ranks))
      continue;
    sz_note((struct sz_event){.action = (uint16_t)action, .peer = peer, .bytes = bytes});
    sz_note_shape(shape, count_at(side, i), type_at(side, i));
  }
}

static bool is_rooted(enum sz_traced_pattern pattern) {
  return pattern == SZ_TRACED_BCAST || pattern == SZ_TRACED_REDUCE || pattern == SZ_TRACED_GATHER ||
         pattern == SZ_TRACED_SCATTER || pattern == SZ_TRACED_GATHERV ||
         pattern == SZ_TRACED_SCATTERV;
}

/* The patterns of one group stand for those between two. */
static void pass_between_groups(struct sz_event *event, const struct collective *call,
                                const struct sz_communicator *communicator) {
  if (is_rooted(call->pattern)) {
    int root = event->peer == MPI_ROOT ? communicator->size + communicator->rank : event->peer;
    event->peer = communicator->world_ranks[root];
    event->flags = SZ_FLAG_BETWEEN_GROUPS;
  } else if (call->pattern == SZ_TRACED_REDUCE_SCATTER) {
    event->tag = SZ_TRACED_ALLREDUCE;
    event->bytes = 0;
    for (int i = 0; i < communicator->own_size; i++)
      event->bytes += bytes_at(&call->out, i);
  } else if (call->pattern >= SZ_TRACED_ALLGATHER) {
    event->tag = SZ_TRACED_ALLTOALLV;
  }
}

static SZ_INLINE void note_collective(const struct collective *call, int root, MPI_Comm handle,
                                      struct sz_communicator *communicator,
                                      const MPI_Request *request) {
  bool scatters_sums = call->pattern == SZ_TRACED_REDUCE_SCATTER;
  struct partners targets = {scatters_sums ? communicator->own_size : communicator->size, NULL};
  struct partners sources = targets;
  if (call->pattern == SZ_TRACED_NEIGHBOURS) {
    const struct sz_neighbours *neighbours = sz_neighbours_of(handle, communicator);
    targets = (struct partners){neighbours->target_count, neighbours->targets};
    sources = (struct partners){neighbours->source_count, neighbours->sources};
  }
  struct sz_event event = {.action = SZ_EVENT_COLLECTIVE,
                           .peer = root,
                           .tag = call->pattern,
                           .communicator = communicator->number};
  if (call->out.counts || call->out.count)
    event.bytes = mean_bytes(&call->out, targets);
  else if (!call->in.counts)
    event.bytes = bytes_at(&call->in, 0);
  if (communicator->is_inter)
    pass_between_groups(&event, call, communicator);
  sz_note_start(event, request, communicator);
  if (!sz_is_tracing())
    return;
  sz_note_shape(SZ_EVENT_SHAPE_OUT, call->out.count, call->out.type);
  sz_note_shape(SZ_EVENT_SHAPE_IN, call->in.count, call->in.type);
  if (call->out.counts ? event.tag != SZ_TRACED_ALLREDUCE : event.tag >= SZ_TRACED_ALLTOALLV)
    note_blocks(SZ_EVENT_BLOCK_OUT, SZ_EVENT_SHAPE_OUT, &call->out, targets);
  if (call->in.counts || event.tag == SZ_TRACED_ALLTOALLV || event.tag == SZ_TRACED_NEIGHBOURS)
    note_blocks(SZ_EVENT_BLOCK_IN, SZ_EVENT_SHAPE_IN, &call->in, sources);
}

/* Whether the rank has no part in the call, as those beside the root have between two groups. */
static bool is_idle(const struct sz_communicator *communicator, int root,
                    const MPI_Request *request) {
  bool is_idle = !communicator || (communicator->is_inter && root == MPI_PROC_NULL);
  if (is_idle && request)
    sz_open_idle_request(*request);
  return is_idle;
}

/* The description may use `is_root`, `is_inter` and `rank`. */
#define FORM(name, parameters, arguments, root, request, then, ...)                                \
  SZ_WRAPPER(name, parameters, arguments, {                                                        \
    struct sz_communicator *communicator = sz_communicator_of(comm);                               \
    if (!is_idle(communicator, root, request)) {                                                   \
      bool is_inter = communicator->is_inter;                                                      \
      int rank = communicator->rank;                                                               \
      __attribute__((unused)) bool is_root = (root) == (is_inter ? MPI_ROOT : rank);               \
      note_collective(&(struct collective){__VA_ARGS__}, root, comm, communicator, request);       \
    }                                                                                              \
    then;                                                                                          \
  })

#define PASSING_FORMS(name, nonblocking_name, parameters, arguments, root, ...)                    \
  FORM(name, parameters, arguments, root, NULL, , __VA_ARGS__)                                     \
  FORM(nonblocking_name, (SZ_UNPACK parameters, MPI_Request * request),                            \
       (SZ_UNPACK arguments, request), root, request, , __VA_ARGS__)

#define PERSISTENT_FORM(name, parameters, arguments, root, ...)                                    \
  FORM(name, (SZ_UNPACK parameters, MPI_Info info, MPI_Request * request),                         \
       (SZ_UNPACK arguments, info, request), root, request, sz_make_persistent(*request),          \
       __VA_ARGS__)

#if MPI_VERSION >= 4 || defined(SMPI_H)
#define PERSISTENT(name, ...) PERSISTENT_FORM(MPI_##name##_init, __VA_ARGS__)
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define PERSISTENT(name, ...) PERSISTENT_FORM(MPIX_##name##_init, __VA_ARGS__)
#else
#define PERSISTENT SZ_NOTHING
#endif

#define COUNT int
#define PLACE int
#define COLLECTIVE(name, nonblocking_name, ...)                                                    \
  PASSING_FORMS(MPI_##name, MPI_##nonblocking_name, __VA_ARGS__) PERSISTENT(name, __VA_ARGS__)
COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), 0, .pattern = SZ_TRACED_BARRIER)
#include "spy/recorder/collectives.def"

#if MPI_VERSION >= 4
#undef COUNT
#undef PLACE
#undef COLLECTIVE
#define COUNT MPI_Count
#define PLACE MPI_Aint
#define COLLECTIVE(name, nonblocking_name, ...)                                                    \
  PASSING_FORMS(MPI_##name##_c, MPI_##nonblocking_name##_c, __VA_ARGS__)                           \
  PERSISTENT_FORM(MPI_##name##_init_c, __VA_ARGS__)
#include "spy/recorder/collectives.def"
#endif
