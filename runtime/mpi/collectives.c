/* MPI's blocking collectives. A call with a wrong argument goes to SimGrid, which names the fault.
 */
#include "collectives/choice.h"
#include "collectives/data.h"
#include "common/parameters.h"
#include "mpi/calls.h"
#include "protocols/messages.h"

#include <stdlib.h>
#include <string.h>

struct call {
  struct sz_meeting *meeting;
  struct sz_share *share;
  struct sz_team team;
  bool is_root;
};

/* The option of a vector form, such as "alltoallv", counts for both forms. */
static bool is_simgrids(enum sz_operation operation) {
  const struct sz_operations *chosen = &sz_parameters->simgrid.collectives;
  const char *name = sz_operation_name(operation);
  for (int i = 0; i < chosen->count; i++) {
    const char *option = chosen->rows[i].operation;
    size_t length = strlen(option);
    length -= option[length - 1] == 'v';
    if (length == strlen(name) && strncmp(option, name, length) == 0)
      return true;
  }
  return false;
}

/* False also if the user chose one of SimGrid's algorithms. */
static bool is_ours(enum sz_operation operation, int root, MPI_Comm comm) {
  return sz_messages_are_ours() && !is_simgrids(operation) && comm != MPI_COMM_NULL && root >= 0 &&
         root < sz_communicator(comm)->size;
}

static bool is_sound(const void *base, int count, MPI_Datatype type) {
  return base == MPI_IN_PLACE || count == 0 || (count > 0 && type != MPI_DATATYPE_NULL);
}

static struct call begin(const char *name, enum sz_operation operation, int root, MPI_Comm comm) {
  sz_enter(name);
  struct sz_meeting *meeting = sz_meeting_join(name, operation, root, comm);
  int rank = sz_rank_in(comm);
  return (struct call){meeting,
                       &meeting->shares[rank],
                       {.comm = comm, .size = meeting->size, .me = rank, .root = root},
                       rank == root};
}

static void run(struct call *call, double bytes) {
  struct sz_meeting *meeting = call->meeting;
  if (bytes == 0 && !call->team.sizes && meeting->operation != SZ_BARRIER)
    return;
  if (!meeting->method.algorithm)
    meeting->method = sz_choose(meeting->operation, bytes, meeting->size, meeting->nodes->count);
  if (!meeting->method.algorithm)
    sz_meeting_fail("the table of %s names an unknown algorithm", meeting->name);
  call->team.bytes = bytes;
  sz_operation_run(meeting->operation, meeting->method, call->team, meeting->nodes);
}

static int end(struct call *call) {
  sz_meeting_leave(call->meeting, call->team.comm);
  sz_leave();
  return MPI_SUCCESS;
}

/* Returns the mean. Blocks of one size need no list. */
static double list_sizes(struct call *call, const struct sz_buffer *buffer, double *sizes) {
  if (!buffer->counts || !sizes)
    return sz_buffer_bytes(buffer, 0);
  double total = 0;
  for (int rank = 0; rank < call->team.size; rank++)
    total += sizes[rank] = sz_buffer_bytes(buffer, rank);
  call->team.sizes = sizes;
  return total / call->team.size;
}

static void take_from_all(struct call *call, int index, const struct sz_buffer *buffer) {
  if (sz_buffer_is_real(buffer))
    for (int rank = 0; rank < call->team.size; rank++)
      sz_take_block(call->meeting, rank, index, buffer, rank);
}

static int gather(struct call call, struct sz_buffer out, struct sz_buffer in) {
  if (out.base == MPI_IN_PLACE)
    out = sz_buffer_block(&in, call.team.me);
  sz_give_blocks(call.share, &out, 1);
  bool receives = call.is_root || call.meeting->operation == SZ_ALLGATHER;
  double bytes = call.meeting->sizes[call.team.me] = sz_buffer_bytes(&out, 0);
  run(&call, receives ? list_sizes(&call, &in, call.meeting->sizes) : bytes);
  if (receives)
    take_from_all(&call, 0, &in);
  return end(&call);
}

static int scatter(struct call call, struct sz_buffer out, struct sz_buffer in) {
  if (call.is_root)
    sz_give_blocks(call.share, &out, call.team.size);
  run(&call, call.is_root ? list_sizes(&call, &out, call.meeting->sizes) : sz_buffer_bytes(&in, 0));
  if (in.base != MPI_IN_PLACE && sz_buffer_is_real(&in))
    sz_take_block(call.meeting, call.team.root, call.team.me, &in, 0);
  return end(&call);
}

/* Only the root knows all the sizes. The others learn them as the algorithm goes. */
static struct call uneven(struct call call) {
  call.team.sizes = call.meeting->sizes;
  return call;
}

static bool has_empty_block(const struct sz_team *team) {
  for (int rank = 0; team->sizes && rank < team->size; rank++)
    if (rank != team->me && team->sizes[rank] == 0)
      return true;
  return false;
}

static int alltoall(struct call call, struct sz_buffer out, struct sz_buffer in) {
  if (out.base == MPI_IN_PLACE)
    out = in;
  size_t size = (size_t)call.team.size;
  double *sizes = in.counts ? sz_meeting_allocate(2 * size, sizeof *sizes) : NULL;
  if (sizes) {
    list_sizes(&call, &in, sizes + size);
    call.team.received = sizes + size;
  }
  double bytes = list_sizes(&call, &out, sizes);
  /* An exchange with a few partners is not the plain form: libraries send those blocks directly. */
  if (!call.meeting->method.algorithm && has_empty_block(&call.team))
    call.meeting->method = sz_method_named(SZ_ALLTOALL, "batches");
  sz_give_blocks(call.share, &out, call.team.size);
  run(&call, bytes);
  take_from_all(&call, call.team.me, &in);
  free(sizes);
  return end(&call);
}

/* This rank gets the reduction up to rank `last`, if that is somebody. */
static int reduce(struct call call, const void *out, struct sz_buffer in, MPI_Op op, int last) {
  struct sz_buffer vector = {out == MPI_IN_PLACE ? in.base : out, in.count, .type = in.type};
  sz_give_vector(call.share, &vector);
  run(&call, sz_buffer_bytes(&vector, 0));
  if (last != SZ_NOBODY && sz_buffer_bytes(&vector, 0) > 0)
    sz_take_reduction(call.meeting, last, &vector, op, 0, &in);
  return end(&call);
}

static int reduce_scatter(struct call call, const void *out, struct sz_buffer in, MPI_Op op) {
  struct sz_buffer vector = {out == MPI_IN_PLACE ? in.base : out, .type = in.type};
  int first = 0;
  for (int rank = 0; rank < call.team.size; rank++) {
    first = rank == call.team.me ? vector.count : first;
    vector.count += in.counts ? in.counts[rank] : in.count;
  }
  sz_give_vector(call.share, &vector);
  run(&call, list_sizes(&call, &in, call.meeting->sizes));
  in.count = in.counts ? in.counts[call.team.me] : in.count;
  sz_take_reduction(call.meeting, call.team.size - 1, &vector, op, first, &in);
  return end(&call);
}

static struct sz_buffer even(const void *base, int count, MPI_Datatype type) {
  return (struct sz_buffer){.base = base, .count = count, .type = type};
}

static struct sz_buffer listed(const void *base, const int *counts, const int *displacements,
                               MPI_Datatype type) {
  return (struct sz_buffer){
      .base = base, .type = type, .counts = counts, .displacements = displacements};
}

int PMPI_Barrier(MPI_Comm comm) {
  if (!is_ours(SZ_BARRIER, 0, comm))
    return SZ_SIMGRID(PMPI_Barrier)(comm);
  struct call call = begin("MPI_Barrier", SZ_BARRIER, 0, comm);
  run(&call, 0);
  return end(&call);
}

int PMPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  if (!is_ours(SZ_BCAST, root, comm) || !is_sound(data, count, type))
    return SZ_SIMGRID(PMPI_Bcast)(data, count, type, root, comm);
  struct call call = begin("MPI_Bcast", SZ_BCAST, root, comm);
  struct sz_buffer buffer = even(data, count, type);
  if (call.is_root)
    sz_give_blocks(call.share, &buffer, 1);
  run(&call, sz_buffer_bytes(&buffer, 0));
  if (!call.is_root && sz_buffer_is_real(&buffer))
    sz_take_block(call.meeting, root, 0, &buffer, 0);
  return end(&call);
}

int PMPI_Gather(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm) {
  if (!is_ours(SZ_GATHER, root, comm) || !is_sound(out, out_count, out_type))
    return SZ_SIMGRID(PMPI_Gather)(out, out_count, out_type, in, in_count, in_type, root, comm);
  return gather(begin("MPI_Gather", SZ_GATHER, root, comm), even(out, out_count, out_type),
                even(in, in_count, in_type));
}

int PMPI_Gatherv(const void *out, int count, MPI_Datatype out_type, void *in, const int *counts,
                 const int *places, MPI_Datatype in_type, int root, MPI_Comm comm) {
  if (!is_ours(SZ_GATHER, root, comm) || !is_sound(out, count, out_type))
    return SZ_SIMGRID(PMPI_Gatherv)(out, count, out_type, in, counts, places, in_type, root, comm);
  return gather(uneven(begin("MPI_Gatherv", SZ_GATHER, root, comm)), even(out, count, out_type),
                listed(in, counts, places, in_type));
}

int PMPI_Allgather(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                   MPI_Datatype in_type, MPI_Comm comm) {
  if (!is_ours(SZ_ALLGATHER, 0, comm) || !is_sound(out, out_count, out_type) ||
      !is_sound(in, in_count, in_type))
    return SZ_SIMGRID(PMPI_Allgather)(out, out_count, out_type, in, in_count, in_type, comm);
  return gather(begin("MPI_Allgather", SZ_ALLGATHER, 0, comm), even(out, out_count, out_type),
                even(in, in_count, in_type));
}

int PMPI_Allgatherv(const void *out, int count, MPI_Datatype out_type, void *in, const int *counts,
                    const int *places, MPI_Datatype in_type, MPI_Comm comm) {
  if (!is_ours(SZ_ALLGATHER, 0, comm) || !is_sound(out, count, out_type) || !counts || !places)
    return SZ_SIMGRID(PMPI_Allgatherv)(out, count, out_type, in, counts, places, in_type, comm);
  return gather(begin("MPI_Allgatherv", SZ_ALLGATHER, 0, comm), even(out, count, out_type),
                listed(in, counts, places, in_type));
}

int PMPI_Scatter(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                 MPI_Datatype in_type, int root, MPI_Comm comm) {
  if (!is_ours(SZ_SCATTER, root, comm) || !is_sound(in, in_count, in_type))
    return SZ_SIMGRID(PMPI_Scatter)(out, out_count, out_type, in, in_count, in_type, root, comm);
  return scatter(begin("MPI_Scatter", SZ_SCATTER, root, comm), even(out, out_count, out_type),
                 even(in, in_count, in_type));
}

int PMPI_Scatterv(const void *out, const int *counts, const int *places, MPI_Datatype out_type,
                  void *in, int count, MPI_Datatype in_type, int root, MPI_Comm comm) {
  if (!is_ours(SZ_SCATTER, root, comm) || !is_sound(in, count, in_type))
    return SZ_SIMGRID(PMPI_Scatterv)(out, counts, places, out_type, in, count, in_type, root, comm);
  return scatter(uneven(begin("MPI_Scatterv", SZ_SCATTER, root, comm)),
                 listed(out, counts, places, out_type), even(in, count, in_type));
}

int PMPI_Alltoall(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                  MPI_Datatype in_type, MPI_Comm comm) {
  if (!is_ours(SZ_ALLTOALL, 0, comm) || !is_sound(out, out_count, out_type) ||
      !is_sound(in, in_count, in_type))
    return SZ_SIMGRID(PMPI_Alltoall)(out, out_count, out_type, in, in_count, in_type, comm);
  return alltoall(begin("MPI_Alltoall", SZ_ALLTOALL, 0, comm), even(out, out_count, out_type),
                  even(in, in_count, in_type));
}

int PMPI_Alltoallv(const void *out, const int *out_counts, const int *out_places,
                   MPI_Datatype out_type, void *in, const int *in_counts, const int *in_places,
                   MPI_Datatype in_type, MPI_Comm comm) {
  if (!is_ours(SZ_ALLTOALL, 0, comm) || !in_counts || (out != MPI_IN_PLACE && !out_counts))
    return SZ_SIMGRID(PMPI_Alltoallv)(out, out_counts, out_places, out_type, in, in_counts,
                                      in_places, in_type, comm);
  return alltoall(begin("MPI_Alltoallv", SZ_ALLTOALL, 0, comm),
                  listed(out, out_counts, out_places, out_type),
                  listed(in, in_counts, in_places, in_type));
}

int PMPI_Alltoallw(const void *out, const int *out_counts, const int *out_places,
                   const MPI_Datatype *out_types, void *in, const int *in_counts,
                   const int *in_places, const MPI_Datatype *in_types, MPI_Comm comm) {
  if (!is_ours(SZ_ALLTOALL, 0, comm) || !in_counts || (out != MPI_IN_PLACE && !out_counts))
    return SZ_SIMGRID(PMPI_Alltoallw)(out, out_counts, out_places, out_types, in, in_counts,
                                      in_places, in_types, comm);
  return alltoall(begin("MPI_Alltoallw", SZ_ALLTOALL, 0, comm),
                  (struct sz_buffer){out, 0, MPI_BYTE, out_counts, out_places, out_types},
                  (struct sz_buffer){in, 0, MPI_BYTE, in_counts, in_places, in_types});
}

static bool can_reduce(int count, MPI_Datatype type, MPI_Op op) {
  return is_sound(NULL, count, type) && op != MPI_OP_NULL;
}

int PMPI_Reduce(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, int root,
                MPI_Comm comm) {
  if (!is_ours(SZ_REDUCE, root, comm) || !can_reduce(count, type, op))
    return SZ_SIMGRID(PMPI_Reduce)(out, in, count, type, op, root, comm);
  struct call call = begin("MPI_Reduce", SZ_REDUCE, root, comm);
  return reduce(call, out, even(in, count, type), op,
                call.is_root ? call.team.size - 1 : SZ_NOBODY);
}

int PMPI_Allreduce(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm) {
  if (!is_ours(SZ_ALLREDUCE, 0, comm) || !can_reduce(count, type, op))
    return SZ_SIMGRID(PMPI_Allreduce)(out, in, count, type, op, comm);
  struct call call = begin("MPI_Allreduce", SZ_ALLREDUCE, 0, comm);
  return reduce(call, out, even(in, count, type), op, call.team.size - 1);
}

int PMPI_Scan(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  if (!is_ours(SZ_SCAN, 0, comm) || !can_reduce(count, type, op))
    return SZ_SIMGRID(PMPI_Scan)(out, in, count, type, op, comm);
  struct call call = begin("MPI_Scan", SZ_SCAN, 0, comm);
  return reduce(call, out, even(in, count, type), op, call.team.me);
}

int PMPI_Exscan(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  if (!is_ours(SZ_SCAN, 0, comm) || !can_reduce(count, type, op))
    return SZ_SIMGRID(PMPI_Exscan)(out, in, count, type, op, comm);
  struct call call = begin("MPI_Exscan", SZ_SCAN, 0, comm);
  return reduce(call, out, even(in, count, type), op, call.is_root ? SZ_NOBODY : call.team.me - 1);
}

int PMPI_Reduce_scatter(const void *out, void *in, const int *counts, MPI_Datatype type, MPI_Op op,
                        MPI_Comm comm) {
  if (!is_ours(SZ_REDUCE_SCATTER, 0, comm) || !counts || !can_reduce(1, type, op))
    return SZ_SIMGRID(PMPI_Reduce_scatter)(out, in, counts, type, op, comm);
  return reduce_scatter(begin("MPI_Reduce_scatter", SZ_REDUCE_SCATTER, 0, comm), out,
                        listed(in, counts, NULL, type), op);
}

int PMPI_Reduce_scatter_block(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op,
                              MPI_Comm comm) {
  if (!is_ours(SZ_REDUCE_SCATTER, 0, comm) || !can_reduce(count, type, op))
    return SZ_SIMGRID(PMPI_Reduce_scatter_block)(out, in, count, type, op, comm);
  return reduce_scatter(begin("MPI_Reduce_scatter_block", SZ_REDUCE_SCATTER, 0, comm), out,
                        even(in, count, type), op);
}
