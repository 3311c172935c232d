#include "fullnode/actions.h"

#include <string.h>

/* Small messages need a long stream, so that the first one's latency weighs little. */
enum { MOST_STEPS = 64, FEWEST_STEPS = 2, STREAM_BYTES = 1 << 18, RING_STEPS = 20 };

static int steps_up_to(int most, int bytes) {
  int steps = STREAM_BYTES / (bytes > 0 ? bytes : 1);
  return steps < FEWEST_STEPS ? FEWEST_STEPS : steps > most ? most : steps;
}

int sz_action_steps(const struct sz_action *action, int bytes) {
  if (action->kind == SZ_RING)
    return steps_up_to(RING_STEPS, bytes);
  return action->kind == SZ_PAIRS ? steps_up_to(MOST_STEPS, bytes) : 1;
}

double sz_action_bytes(const struct sz_action *action, const struct sz_layout *layout, int bytes) {
  if (action->kind == SZ_BLOCKS)
    return (double)bytes * layout->size;
  return (double)bytes * (action->kind == SZ_PAIRS ? sz_action_steps(action, bytes) : 1);
}

static int doubles(int bytes) { return bytes / (int)sizeof(double); }

static void ring(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  int next = (layout->me + 1) % layout->size;
  int previous = (layout->me + layout->size - 1) % layout->size;
  for (int step = 0; step < steps_up_to(RING_STEPS, bytes); step++)
    MPI_Sendrecv(buffers.outgoing, bytes, MPI_BYTE, next, 0, buffers.incoming, bytes, MPI_BYTE,
                 previous, 0, layout->comm, MPI_STATUS_IGNORE);
}

/* Each rank of the first node streams to its partner on the second. */
static void pairs(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Request requests[MOST_STEPS];
  MPI_Status statuses[MOST_STEPS];
  int steps = steps_up_to(MOST_STEPS, bytes);
  int partner = (layout->me + layout->ranks_per_node) % layout->size;
  for (int step = 0; step < steps; step++)
    if (layout->me < partner)
      MPI_Isend(buffers.outgoing, bytes, MPI_BYTE, partner, 0, layout->comm, &requests[step]);
    else
      MPI_Irecv(buffers.incoming + (size_t)step * (size_t)bytes, bytes, MPI_BYTE, partner, 0,
                layout->comm, &requests[step]);
  MPI_Waitall(steps, requests, statuses);
}

static void copy(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  (void)layout;
  memcpy(buffers.incoming, buffers.outgoing, (size_t)bytes);
}

static void sum(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  (void)layout;
  MPI_Reduce_local(buffers.outgoing, buffers.incoming, doubles(bytes), MPI_DOUBLE, MPI_SUM);
}

static void barrier(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  (void)buffers, (void)bytes;
  MPI_Barrier(layout->comm);
}

static void bcast(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Bcast(layout->me == 0 ? buffers.outgoing : buffers.incoming, bytes, MPI_BYTE, 0,
            layout->comm);
}

static void reduce(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Reduce(buffers.outgoing, buffers.incoming, doubles(bytes), MPI_DOUBLE, MPI_SUM, 0,
             layout->comm);
}

static void allreduce(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Allreduce(buffers.outgoing, buffers.incoming, doubles(bytes), MPI_DOUBLE, MPI_SUM,
                layout->comm);
}

static void gather(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Gather(buffers.outgoing, bytes, MPI_BYTE, buffers.incoming, bytes, MPI_BYTE, 0, layout->comm);
}

static void scatter(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Scatter(buffers.outgoing, bytes, MPI_BYTE, buffers.incoming, bytes, MPI_BYTE, 0,
              layout->comm);
}

static void allgather(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Allgather(buffers.outgoing, bytes, MPI_BYTE, buffers.incoming, bytes, MPI_BYTE, layout->comm);
}

static void alltoall(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Alltoall(buffers.outgoing, bytes, MPI_BYTE, buffers.incoming, bytes, MPI_BYTE, layout->comm);
}

static void reduce_scatter(const struct sz_layout *layout, struct sz_buffers buffers, int bytes) {
  MPI_Reduce_scatter_block(buffers.outgoing, buffers.incoming, doubles(bytes), MPI_DOUBLE, MPI_SUM,
                           layout->comm);
}

const struct sz_action SZ_ACTIONS[SZ_ACTION_COUNT] = {
    {"ring", SZ_RING, ring},
    {"pairs", SZ_PAIRS, pairs},
    {"copy", SZ_LOCAL, copy},
    {"sum", SZ_LOCAL, sum},
    {"barrier", SZ_NO_DATA, barrier},
    {"bcast", SZ_VECTOR, bcast},
    {"reduce", SZ_VECTOR, reduce},
    {"allreduce", SZ_VECTOR, allreduce},
    {"gather", SZ_BLOCKS, gather},
    {"scatter", SZ_BLOCKS, scatter},
    {"allgather", SZ_BLOCKS, allgather},
    {"alltoall", SZ_BLOCKS, alltoall},
    {"reduce_scatter", SZ_BLOCKS, reduce_scatter},
};
