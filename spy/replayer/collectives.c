#include "spy/replayer/collectives.h"

#include "common/fail.h"
#include "spy/replayer/communicators.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

struct blocks {
  int *counts;
  int *places;
};

static struct blocks read_blocks(const struct sz_trace *trace, const struct sz_event *event,
                                 enum sz_action action, int *memory, int size) {
  struct blocks blocks = {memory, memory + size};
  while (sz_is_block(trace, ++event))
    if (event->action == action && event->peer >= 0 && event->peer < size)
      blocks.counts[event->peer] = sz_count_of(event->bytes);
  for (int i = 1; i < size; i++)
    blocks.places[i] = sz_count_of((int64_t)blocks.places[i - 1] + blocks.counts[i - 1]);
  return blocks;
}

/* The data mean nothing, so reducing them would only cost real time. */
static void reduce_nothing(void *in, void *out, int *count, MPI_Datatype *type) {
  (void)in, (void)out, (void)count, (void)type;
}

#define PLAY(name, nonblocking_name, ...)                                                          \
  (request ? MPI_##nonblocking_name(__VA_ARGS__, request) : MPI_##name(__VA_ARGS__))

static int play_even(const struct sz_event *event, MPI_Comm comm, char *out, char *in, MPI_Op op,
                     MPI_Request *request) {
  int count = sz_count_of(event->bytes);
  int root = event->peer;
  switch (event->tag) {
  case SZ_BCAST:
    return PLAY(Bcast, Ibcast, in, count, MPI_BYTE, root, comm);
  case SZ_REDUCE:
    return PLAY(Reduce, Ireduce, out, in, count, MPI_BYTE, op, root, comm);
  case SZ_ALLREDUCE:
    return PLAY(Allreduce, Iallreduce, out, in, count, MPI_BYTE, op, comm);
  case SZ_SCAN:
    return PLAY(Scan, Iscan, out, in, count, MPI_BYTE, op, comm);
  case SZ_GATHER:
    return PLAY(Gather, Igather, out, count, MPI_BYTE, in, count, MPI_BYTE, root, comm);
  case SZ_SCATTER:
    return PLAY(Scatter, Iscatter, out, count, MPI_BYTE, in, count, MPI_BYTE, root, comm);
  case SZ_ALLGATHER:
    return PLAY(Allgather, Iallgather, out, count, MPI_BYTE, in, count, MPI_BYTE, comm);
  case SZ_ALLTOALL:
    return PLAY(Alltoall, Ialltoall, out, count, MPI_BYTE, in, count, MPI_BYTE, comm);
  default:
    return PLAY(Barrier, Ibarrier, comm);
  }
}

static int play_uneven(const struct sz_event *event, MPI_Comm comm, char *out, char *in, MPI_Op op,
                       struct blocks to, struct blocks from, MPI_Request *request) {
  int count = sz_count_of(event->bytes);
  int root = event->peer;
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  switch (event->tag) {
  case SZ_GATHERV:
    return PLAY(Gatherv, Igatherv, out, count, MPI_BYTE, in, from.counts, from.places, MPI_BYTE,
                root, comm);
  case SZ_SCATTERV:
    count = rank == root ? to.counts[rank] : count;
    return PLAY(Scatterv, Iscatterv, out, to.counts, to.places, MPI_BYTE, in, count, MPI_BYTE, root,
                comm);
  case SZ_ALLGATHERV:
    return PLAY(Allgatherv, Iallgatherv, out, count, MPI_BYTE, in, from.counts, from.places,
                MPI_BYTE, comm);
  case SZ_ALLTOALLV:
    return PLAY(Alltoallv, Ialltoallv, out, to.counts, to.places, MPI_BYTE, in, from.counts,
                from.places, MPI_BYTE, comm);
  default:
    return PLAY(Reduce_scatter, Ireduce_scatter, out, in, to.counts, MPI_BYTE, op, comm);
  }
}

void sz_play_collective(const struct sz_trace *trace, const struct sz_event *event,
                        struct sz_buffers buffers) {
  static MPI_Op op = MPI_OP_NULL;
  if (op == MPI_OP_NULL)
    MPI_Op_create(reduce_nothing, 1, &op);
  MPI_Comm comm = sz_played_communicator(event);
  bool is_even = event->tag < SZ_GATHERV;
  if (comm == MPI_COMM_NULL) {
    sz_keep_duration(event);
    return;
  }
  /* Real libraries return at once; SimGrid's copies of Open MPI's algorithms divide by zero. */
  if (is_even && event->bytes == 0 && event->tag != SZ_BARRIER)
    return;
  struct sz_pending *pending = event->request ? sz_new_pending(event) : NULL;
  MPI_Request *request = pending ? &pending->request : NULL;
  sz_do_work();
  if (is_even) {
    play_even(event, comm, buffers.out, buffers.in, op, request);
    return;
  }
  int size = 0;
  MPI_Comm_size(comm, &size);
  int *memory = sz_allocate(4 * (size_t)size, sizeof *memory);
  play_uneven(event, comm, buffers.out, buffers.in, op,
              read_blocks(trace, event, SZ_BLOCK_OUT, memory, size),
              read_blocks(trace, event, SZ_BLOCK_IN, memory + 2 * (size_t)size, size), request);
  if (pending)
    pending->memory = memory;
  else
    free(memory);
}
