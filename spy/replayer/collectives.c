#include "spy/replayer/collectives.h"

#include "common/fail.h"
#include "spy/replayer/communicators.h"
#include "spy/replayer/data.h"
#include "spy/replayer/requests.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

struct call {
  const struct sz_trace *trace;
  const struct sz_event *event;
  MPI_Comm comm;
  int size, root, first_partner;
  MPI_Op op;
  MPI_Request *request; /* NULL in a blocking call */
};

#define EACH_BLOCK(block, call, action)                                                            \
  for (const struct sz_event *(block) = (call)->event;                                             \
       ((block) = sz_next_part((call)->trace, block, action));)

#define REPLAY(name, nonblocking_name, ...)                                                        \
  (call->request ? MPI_##nonblocking_name(__VA_ARGS__, call->comm, call->request)                  \
                 : MPI_##name(__VA_ARGS__, call->comm))

/* The data mean nothing, so reducing them would only cost real time. */
static void reduce_nothing(void *in, void *out, int *count, MPI_Datatype *type) {
  (void)in, (void)out, (void)count, (void)type;
}

static struct sz_data even_side(const struct call *call, enum sz_action side, int copies) {
  return sz_data_of(call->trace, call->event, side, call->event->bytes, copies);
}

static int replay_even(const struct call *call) {
  int pattern = call->event->tag;
  struct sz_data out =
      even_side(call, SZ_EVENT_SHAPE_OUT,
                pattern == SZ_TRACED_SCATTER || pattern == SZ_TRACED_ALLTOALL ? call->size : 1);
  struct sz_data in =
      even_side(call, SZ_EVENT_SHAPE_IN, pattern >= SZ_TRACED_GATHER ? call->size : 1);
  int bytes = sz_count_of(call->event->bytes);
  switch (pattern) {
  case SZ_TRACED_BCAST:
    return REPLAY(Bcast, Ibcast, SZ_DATA(in), call->root);
  case SZ_TRACED_REDUCE:
    return REPLAY(Reduce, Ireduce, out.buffer, in.buffer, bytes, MPI_BYTE, call->op, call->root);
  case SZ_TRACED_ALLREDUCE:
    return REPLAY(Allreduce, Iallreduce, out.buffer, in.buffer, bytes, MPI_BYTE, call->op);
  case SZ_TRACED_SCAN:
    return REPLAY(Scan, Iscan, out.buffer, in.buffer, bytes, MPI_BYTE, call->op);
  case SZ_TRACED_GATHER:
    return REPLAY(Gather, Igather, SZ_DATA(out), SZ_DATA(in), call->root);
  case SZ_TRACED_SCATTER:
    return REPLAY(Scatter, Iscatter, SZ_DATA(out), SZ_DATA(in), call->root);
  case SZ_TRACED_ALLGATHER:
    return REPLAY(Allgather, Iallgather, SZ_DATA(out), SZ_DATA(in));
  case SZ_TRACED_ALLTOALL:
    return REPLAY(Alltoall, Ialltoall, SZ_DATA(out), SZ_DATA(in));
  default:
    return call->request ? MPI_Ibarrier(call->comm, call->request) : MPI_Barrier(call->comm);
  }
}

struct blocks {
  char *buffer;
  int *counts, *places;
  MPI_Datatype type;
  int64_t span_bytes;
};

#define BLOCKS(blocks) (blocks).buffer, (blocks).counts, (blocks).places, (blocks).type

static int64_t common_divisor(int64_t a, int64_t b) { return b ? common_divisor(b, a % b) : a; }

/* One type serves all blocks, with the spacing of the largest. `memory` holds two ints a rank. */
static struct blocks uneven_side(const struct call *call, enum sz_action action,
                                 enum sz_action side, int *memory) {
  struct blocks blocks = {.counts = memory, .places = memory + call->size};
  const struct sz_event *largest = NULL;
  int64_t divisor = 0;
  EACH_BLOCK(block, call, action) {
    if (block->peer < 0 || call->first_partner + block->peer >= call->size)
      sz_fail("a trace is garbled");
    largest = largest && largest->bytes >= block->bytes ? largest : block;
    divisor = common_divisor(block->bytes, divisor);
  }
  bool is_reduced = call->event->tag == SZ_TRACED_REDUCE_SCATTER;
  struct sz_element element =
      sz_element_of(divisor, largest && !is_reduced ? sz_spacing_of(call->trace, largest, side)
                                                    : (struct sz_spacing){0});
  EACH_BLOCK(block, call, action) {
    blocks.counts[call->first_partner + block->peer] = sz_count_of(block->bytes / element.bytes);
    blocks.span_bytes += block->bytes / element.bytes * element.extent_bytes;
  }
  for (int i = 1; i < call->size; i++)
    blocks.places[i] = sz_count_of((int64_t)blocks.places[i - 1] + blocks.counts[i - 1]);
  blocks.buffer = sz_buffer(side, blocks.span_bytes);
  blocks.type = element.type;
  return blocks;
}

static int replay_uneven(const struct call *call, int *memory) {
  struct blocks to = uneven_side(call, SZ_EVENT_BLOCK_OUT, SZ_EVENT_SHAPE_OUT, memory);
  struct blocks from =
      uneven_side(call, SZ_EVENT_BLOCK_IN, SZ_EVENT_SHAPE_IN, memory + 2 * (size_t)call->size);
  struct sz_data out = even_side(call, SZ_EVENT_SHAPE_OUT, 1);
  struct sz_data in = even_side(call, SZ_EVENT_SHAPE_IN, 1);
  int rank = 0;
  MPI_Comm_rank(call->comm, &rank);
  switch (call->event->tag) {
  case SZ_TRACED_GATHERV:
    return REPLAY(Gatherv, Igatherv, SZ_DATA(out), BLOCKS(from), call->root);
  case SZ_TRACED_SCATTERV:
    if (rank == call->root)
      in = (struct sz_data){sz_buffer(SZ_EVENT_SHAPE_IN, to.span_bytes), to.counts[rank], to.type};
    return REPLAY(Scatterv, Iscatterv, BLOCKS(to), SZ_DATA(in), call->root);
  case SZ_TRACED_ALLGATHERV:
    return REPLAY(Allgatherv, Iallgatherv, SZ_DATA(out), BLOCKS(from));
  case SZ_TRACED_ALLTOALLV:
    return REPLAY(Alltoallv, Ialltoallv, BLOCKS(to), BLOCKS(from));
  default:
    return REPLAY(Reduce_scatter, Ireduce_scatter, to.buffer,
                  sz_buffer(SZ_EVENT_SHAPE_IN, to.span_bytes), to.counts, MPI_BYTE, call->op);
  }
}

struct edges {
  int *counts;
  MPI_Datatype *types;
};

/* Libraries differ in how they pair the blocks of two ranks that are neighbours twice, so both
 * ranks take those in the order of their sizes. */
static void list_edges(const struct call *call, enum sz_action action, enum sz_action side,
                       struct edges edges) {
  const struct sz_event **blocks = sz_allocate(
      (size_t)sz_count_parts(call->trace, call->event, action) + 1, sizeof(struct sz_event *));
  int count = 0;
  EACH_BLOCK(block, call, action) {
    blocks[count] = block;
    for (int i = 0; i < count; i++)
      if (blocks[i]->peer == block->peer && blocks[i]->bytes > blocks[count]->bytes) {
        const struct sz_event *larger = blocks[i];
        blocks[i] = blocks[count];
        blocks[count] = larger;
      }
    count++;
  }
  for (int i = 0; i < count; i++) {
    struct sz_data data = sz_data_of(call->trace, blocks[i], side, blocks[i]->bytes, 1);
    edges.counts[i] = data.count;
    edges.types[i] = data.type;
  }
  free(blocks);
}

/* All blocks lie at the start of their buffer. */
static int replay_neighbourhood(const struct call *call, void **memory) {
  size_t outs = (size_t)sz_count_parts(call->trace, call->event, SZ_EVENT_BLOCK_OUT);
  size_t all = outs + (size_t)sz_count_parts(call->trace, call->event, SZ_EVENT_BLOCK_IN);
  MPI_Aint *places = *memory =
      sz_allocate(all + 1, sizeof(MPI_Aint) + sizeof(MPI_Datatype) + sizeof(int));
  struct edges out = {.types = (MPI_Datatype *)(places + all)};
  out.counts = (int *)(out.types + all);
  struct edges in = {out.counts + outs, out.types + outs};
  list_edges(call, SZ_EVENT_BLOCK_OUT, SZ_EVENT_SHAPE_OUT, out);
  list_edges(call, SZ_EVENT_BLOCK_IN, SZ_EVENT_SHAPE_IN, in);
  return REPLAY(Neighbor_alltoallw, Ineighbor_alltoallw, sz_buffer(SZ_EVENT_SHAPE_OUT, 0),
                out.counts, places, out.types, sz_buffer(SZ_EVENT_SHAPE_IN, 0), in.counts, places,
                in.types);
}

void sz_replay_collective(const struct sz_trace *trace, const struct sz_event *event) {
  static MPI_Op op = MPI_OP_NULL;
  if (op == MPI_OP_NULL)
    MPI_Op_create(reduce_nothing, 1, &op);
  struct sz_replayed_communicator communicator = sz_communicator_at(event);
  if (communicator.handle == MPI_COMM_NULL) {
    sz_keep_unreplayed(event);
    return;
  }
  struct call call = {trace, event, communicator.handle,
                      .first_partner = communicator.first_partner, .op = op};
  MPI_Comm_size(call.comm, &call.size);
  call.root = event->flags & SZ_FLAG_BETWEEN_GROUPS ? call.size - 1 : event->peer;
  sz_translated(SZ_TWO_GROUPS_AS_ONE, communicator.is_inter, 0);
  sz_do_work();
  bool is_even = event->tag < SZ_TRACED_GATHERV;
  /* Real libraries return at once; SimGrid's copies of Open MPI's algorithms divide by zero. */
  bool is_empty = is_even && event->bytes == 0 && event->tag != SZ_TRACED_BARRIER;
  struct sz_pending *pending = sz_new_pending(event);
  call.request = event->request ? &pending->request : NULL;
  if (event->tag == SZ_TRACED_NEIGHBOURS)
    replay_neighbourhood(&call, &pending->memory);
  else if (!is_even)
    replay_uneven(&call, pending->memory = sz_allocate(4 * (size_t)call.size, sizeof(int)));
  else if (!is_empty)
    replay_even(&call);
  if (!event->request)
    sz_free_pending(pending);
}
