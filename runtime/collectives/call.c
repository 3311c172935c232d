#include "collectives/call.h"

#include "protocols/communicators.h"

static void count_blocks(struct sz_call *call) {
  int as_root = call->rank == call->root;
  int all = call->size;
  const int blocks[SZ_OPERATION_COUNT][2] = {
      [SZ_BCAST] = {as_root, !as_root},
      [SZ_GATHER] = {1, as_root * all},
      [SZ_SCATTER] = {as_root * all, !as_root || call->in.base != MPI_IN_PLACE},
      [SZ_ALLGATHER] = {1, all},
      [SZ_ALLTOALL] = {all, all},
      [SZ_REDUCE] = {1, as_root},
      [SZ_ALLREDUCE] = {1, 1},
      [SZ_REDUCE_SCATTER] = {1, 1},
      [SZ_SCAN] = {1, !call->is_exclusive || call->rank > 0}};
  call->out_blocks = blocks[call->operation][0];
  call->in_blocks = blocks[call->operation][1];
  if (call->among_neighbours) {
    call->in_blocks = call->neighbours.source_count;
    call->out_blocks = call->neighbours.destination_count;
    if (call->operation == SZ_ALLGATHER && call->out_blocks > 0)
      call->out_blocks = 1;
  }
}

/* SimGrid says whether the operator suits the type. */
static int resolve_reduction(struct sz_call *call) {
  int parts = call->operation == SZ_REDUCE_SCATTER ? call->size : 1;
  call->out = (struct sz_buffer){call->out.base == MPI_IN_PLACE ? call->in.base : call->out.base,
                                 .type = call->in.type};
  if (call->in_blocks == 0)
    call->in.base = NULL;
  if (!sz_buffer_is_sound(&call->in, parts))
    return MPI_ERR_ARG;
  for (int part = 0; part < parts; part++)
    call->out.count += sz_buffer_count(&call->in, part);
  if (call->op == MPI_OP_NULL)
    return MPI_ERR_OP;
  char nothing[2];
  return call->out.count > 0 && call->rank == 0
             ? PMPI_Reduce_local(&nothing[0], &nothing[1], 0, call->in.type, call->op)
             : MPI_SUCCESS;
}

int sz_call_resolve(struct sz_call *call) {
  if (call->comm == MPI_COMM_NULL)
    return MPI_ERR_COMM;
  call->rank = sz_rank_in(call->comm);
  call->size = sz_communicator(call->comm)->size;
  if (call->root < 0 || call->root >= call->size)
    return MPI_ERR_ROOT;
  if (call->among_neighbours && !sz_neighbours_of(call->comm, &call->neighbours))
    return MPI_ERR_TOPOLOGY;
  count_blocks(call);
  if (sz_call_reduces(call))
    return resolve_reduction(call);
  if (!sz_buffer_is_sound(&call->in, call->in_blocks))
    return MPI_ERR_ARG;
  if (call->out.base == MPI_IN_PLACE && call->in_blocks == call->size && !call->among_neighbours) {
    struct sz_block own = sz_buffer_block(&call->in, call->rank);
    bool is_real = sz_buffer_is_real(&call->in);
    call->out = call->operation == SZ_ALLTOALL
                    ? call->in
                    : (struct sz_buffer){is_real ? own.data : NULL, own.count, .type = own.type};
  }
  return sz_buffer_is_sound(&call->out, call->out_blocks) ? MPI_SUCCESS : MPI_ERR_ARG;
}
