/* Each collective and its non-blocking twin. A count or a type is read only where MPI says that it
 * is significant: elsewhere a program may pass anything. */
#include "spy/recorder/wrappers.h"

/* The sizes of the blocks for each rank. */
struct blocks {
  const int *counts; /* NULL: `count` for every rank, unless that is 0 too */
  int count;
  MPI_Datatype type;
  const MPI_Datatype *types;
};

struct collective {
  enum sz_shape shape;
  int root;
  int64_t bytes; /* ignored if there are blocks to send */
  struct blocks out;
  struct blocks in;
};

static int64_t block_bytes(const struct blocks *blocks, int rank) {
  return sz_bytes(blocks->counts ? blocks->counts[rank] : blocks->count,
                  blocks->types ? blocks->types[rank] : blocks->type);
}

static bool has_blocks(const struct blocks *blocks) { return blocks->counts || blocks->count; }

static void note_blocks(enum sz_action action, const struct blocks *blocks, int size) {
  for (int rank = 0; has_blocks(blocks) && rank < size; rank++) {
    int64_t bytes = block_bytes(blocks, rank);
    if (bytes)
      sz_note((struct sz_event){.action = (uint16_t)action, .peer = rank, .bytes = bytes});
  }
}

static int64_t mean_block_bytes(const struct blocks *blocks, int size) {
  int64_t total = 0;
  for (int rank = 0; rank < size; rank++)
    total += block_bytes(blocks, rank);
  return (total + size - 1) / size;
}

static void note_collective(struct collective call, struct sz_communicator *communicator,
                            const MPI_Request *request) {
  int size = communicator->size;
  struct sz_event event = {.action = SZ_COLLECTIVE,
                           .peer = call.root,
                           .tag = call.shape,
                           .bytes = has_blocks(&call.out) ? mean_block_bytes(&call.out, size)
                                                          : call.bytes,
                           .communicator = communicator->number};
  sz_note_start(event, request, communicator, false);
  if (sz_recorder.record->trace_state == SZ_TRACE_WHOLE) {
    note_blocks(SZ_BLOCK_OUT, &call.out, size);
    note_blocks(SZ_BLOCK_IN, &call.in, size);
  }
}

/* The description may use `rank`, the caller's in the communicator. Between two groups the
 * arguments mean something else, so such a call is only counted and timed. */
#define WRAPPER(name, parameters, arguments, request, ...)                                         \
  int sz_wrap_##name parameters {                                                                  \
    int result = SZ_REAL(name) arguments;                                                          \
    if (result != MPI_SUCCESS)                                                                     \
      return result;                                                                               \
    sz_lock();                                                                                     \
    struct sz_communicator *communicator = sz_communicator_of(comm);                               \
    if (communicator && !communicator->is_inter) {                                                 \
      __attribute__((unused)) int rank = communicator->rank;                                       \
      note_collective((struct collective){__VA_ARGS__}, communicator, request);                    \
    } else {                                                                                       \
      sz_recorder.record->between_groups++;                                                        \
    }                                                                                              \
    sz_unlock();                                                                                   \
    return result;                                                                                 \
  }

#define COLLECTIVE(name, nonblocking_name, parameters, arguments, ...)                             \
  WRAPPER(name, parameters, arguments, NULL, __VA_ARGS__)                                          \
  WRAPPER(nonblocking_name, (SZ_UNPACK parameters, MPI_Request * request),                         \
          (SZ_UNPACK arguments, request), request, __VA_ARGS__)

#define REDUCTION(name, nonblocking_name, ...)                                                     \
  COLLECTIVE(name, nonblocking_name,                                                               \
             (const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),  \
             (out, in, count, type, op, comm), __VA_ARGS__)

#define OUT const void *out, int out_count, MPI_Datatype out_type
#define IN void *in, int in_count, MPI_Datatype in_type
#define OUT_BLOCKS const void *out, const int *out_counts, const int *out_places
#define IN_BLOCKS void *in, const int *in_counts, const int *in_places
#define OUT_BYTES_OR_IN(in_count)                                                                  \
  (out == MPI_IN_PLACE ? sz_bytes(in_count, in_type) : sz_bytes(out_count, out_type))

// clang-format off
COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), .shape = SZ_BARRIER)

COLLECTIVE(Bcast, Ibcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (data, count, type, root, comm),
           .shape = SZ_BCAST, .root = root, .bytes = sz_bytes(count, type))

COLLECTIVE(Reduce, Ireduce,
           (const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, int root,
            MPI_Comm comm),
           (out, in, count, type, op, root, comm),
           .shape = SZ_REDUCE, .root = root, .bytes = sz_bytes(count, type))

REDUCTION(Allreduce, Iallreduce, .shape = SZ_ALLREDUCE, .bytes = sz_bytes(count, type))
REDUCTION(Scan, Iscan, .shape = SZ_SCAN, .bytes = sz_bytes(count, type))
REDUCTION(Exscan, Iexscan, .shape = SZ_SCAN, .bytes = sz_bytes(count, type))
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block,
          .shape = SZ_REDUCE_SCATTER, .out = {.count = count, .type = type})

COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *out, void *in, const int *counts, MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (out, in, counts, type, op, comm),
           .shape = SZ_REDUCE_SCATTER, .out = {.counts = counts, .type = type})

COLLECTIVE(Gather, Igather, (OUT, IN, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, root, comm),
           .shape = SZ_GATHER, .root = root, .bytes = OUT_BYTES_OR_IN(in_count))

COLLECTIVE(Scatter, Iscatter, (OUT, IN, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, root, comm),
           .shape = SZ_SCATTER, .root = root,
           .bytes = rank == root ? sz_bytes(out_count, out_type) : sz_bytes(in_count, in_type))

COLLECTIVE(Allgather, Iallgather, (OUT, IN, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, comm),
           .shape = SZ_ALLGATHER, .bytes = sz_bytes(in_count, in_type))

COLLECTIVE(Alltoall, Ialltoall, (OUT, IN, MPI_Comm comm),
           (out, out_count, out_type, in, in_count, in_type, comm),
           .shape = SZ_ALLTOALL, .bytes = sz_bytes(in_count, in_type))

COLLECTIVE(Gatherv, Igatherv, (OUT, IN_BLOCKS, MPI_Datatype in_type, int root, MPI_Comm comm),
           (out, out_count, out_type, in, in_counts, in_places, in_type, root, comm),
           .shape = SZ_GATHERV, .root = root, .bytes = OUT_BYTES_OR_IN(in_counts[rank]),
           .in = {.counts = rank == root ? in_counts : NULL, .type = in_type})

COLLECTIVE(Scatterv, Iscatterv, (OUT_BLOCKS, MPI_Datatype out_type, IN, int root, MPI_Comm comm),
           (out, out_counts, out_places, out_type, in, in_count, in_type, root, comm),
           .shape = SZ_SCATTERV, .root = root,
           .bytes = rank == root ? 0 : sz_bytes(in_count, in_type),
           .out = {.counts = rank == root ? out_counts : NULL, .type = out_type})

COLLECTIVE(Allgatherv, Iallgatherv, (OUT, IN_BLOCKS, MPI_Datatype in_type, MPI_Comm comm),
           (out, out_count, out_type, in, in_counts, in_places, in_type, comm),
           .shape = SZ_ALLGATHERV, .bytes = sz_bytes(in_counts[rank], in_type),
           .in = {.counts = in_counts, .type = in_type})

COLLECTIVE(Alltoallv, Ialltoallv,
           (OUT_BLOCKS, MPI_Datatype out_type, IN_BLOCKS, MPI_Datatype in_type, MPI_Comm comm),
           (out, out_counts, out_places, out_type, in, in_counts, in_places, in_type, comm),
           .shape = SZ_ALLTOALLV, .in = {.counts = in_counts, .type = in_type},
           .out = {.counts = out == MPI_IN_PLACE ? in_counts : out_counts,
                   .type = out == MPI_IN_PLACE ? in_type : out_type})

COLLECTIVE(Alltoallw, Ialltoallw,
           (OUT_BLOCKS, const MPI_Datatype *out_types, IN_BLOCKS, const MPI_Datatype *in_types,
            MPI_Comm comm),
           (out, out_counts, out_places, out_types, in, in_counts, in_places, in_types, comm),
           .shape = SZ_ALLTOALLV, .in = {.counts = in_counts, .types = in_types},
           .out = {.counts = out == MPI_IN_PLACE ? in_counts : out_counts,
                   .types = out == MPI_IN_PLACE ? in_types : out_types})
// clang-format on
