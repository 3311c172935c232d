/* SimGrid has no intercommunicators. Ours is its communicator of the local group, whose messages
 * the runtime sends to the remote one. */
#include "common/fail.h"
#include "mpi/calls.h"
#include "mpi/errors.h"
#include "protocols/messages.h"
#include "protocols/requests.h"

static bool is_inter(MPI_Comm comm) {
  return sz_messages_are_ours() && comm != MPI_COMM_NULL && sz_is_intercommunicator(comm);
}

static MPI_Group group_of(const int *world_ranks, int size) {
  MPI_Group world = MPI_GROUP_NULL, group = MPI_GROUP_NULL;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_incl(world, size, world_ranks, &group);
  PMPI_Group_free(&world);
  return group;
}

struct leaders {
  MPI_Comm local, bridge;
  int own, remote, tag;
};

/* The leaders swap what their groups know, and each tells its own. */
static int swap(struct leaders leaders, const void *out, int out_count, void *in, int count,
                MPI_Datatype type) {
  int error = MPI_SUCCESS;
  if (sz_rank_in(leaders.local) == leaders.own)
    error = PMPI_Sendrecv(out, out_count, type, leaders.remote, leaders.tag, in, count, type,
                          leaders.remote, leaders.tag, leaders.bridge, MPI_STATUS_IGNORE);
  return error ? error : PMPI_Bcast(in, count, type, leaders.own, leaders.local);
}

static int connect_groups(struct leaders leaders, MPI_Comm *made) {
  MPI_Group group = MPI_GROUP_NULL;
  PMPI_Comm_group(leaders.local, &group);
  int error = PMPI_Comm_create(leaders.local, group, made);
  PMPI_Group_free(&group);
  if (error)
    return error;
  const struct sz_communicator *local = sz_communicator(*made);
  long own[2] = {local->size, local->context}, remote[2];
  error = swap(leaders, own, 2, remote, 2, MPI_LONG);
  if (error)
    return error;
  int *world_ranks = sz_allocate((size_t)remote[0], sizeof *world_ranks);
  sz_communicator_connect(*made, (int)remote[0], world_ranks, remote[1]);
  return swap(leaders, local->world_ranks, local->size, world_ranks, (int)remote[0], MPI_INT);
}

int PMPI_Intercomm_create(MPI_Comm local, int leader, MPI_Comm bridge, int remote_leader, int tag,
                          MPI_Comm *made) {
  if (!sz_messages_are_ours())
    return SZ_SIMGRID(PMPI_Intercomm_create)(local, leader, bridge, remote_leader, tag, made);
  sz_enter("MPI_Intercomm_create");
  int error = connect_groups((struct leaders){local, bridge, leader, remote_leader, tag}, made);
  sz_leave();
  return sz_raise("MPI_Intercomm_create", local, error);
}

static void pass_flag(enum sz_kind kind, int *flag, int peer, MPI_Comm comm) {
  struct sz_transfer transfer = {kind, flag, 1, MPI_INT, peer, 0, comm, true};
  struct sz_request *request = sz_request_new(&transfer);
  sz_request_start(request, true);
  if (kind == SZ_RECEIVE)
    sz_request_wait(request);
  sz_request_free(request);
}

int PMPI_Intercomm_merge(MPI_Comm comm, int high, MPI_Comm *made) {
  if (!is_inter(comm))
    return sz_raise("MPI_Intercomm_merge", comm, MPI_ERR_COMM);
  sz_enter("MPI_Intercomm_merge");
  const struct sz_communicator *remote = sz_peers(comm);
  int remote_high = 0;
  for (int peer = 0; peer < remote->size && sz_rank_in(comm) == 0; peer++)
    pass_flag(SZ_SEND, &high, peer, comm);
  pass_flag(SZ_RECEIVE, &remote_high, 0, comm);
  MPI_Group groups[2] = {MPI_GROUP_NULL, group_of(remote->world_ranks, remote->size)}, both;
  PMPI_Comm_group(comm, &groups[0]);
  bool is_last =
      !high == !remote_high ? sz_local_group(comm)->world_ranks[0] > remote->world_ranks[0] : high;
  PMPI_Group_union(groups[is_last], groups[!is_last], &both);
  int error = PMPI_Comm_create(MPI_COMM_WORLD, both, made);
  PMPI_Group_free(&both);
  PMPI_Group_free(&groups[0]);
  PMPI_Group_free(&groups[1]);
  sz_leave();
  return error;
}

int PMPI_Comm_test_inter(MPI_Comm comm, int *flag) {
  if (!flag || !is_inter(comm))
    return SZ_SIMGRID(PMPI_Comm_test_inter)(comm, flag);
  *flag = 1;
  return MPI_SUCCESS;
}

int PMPI_Comm_remote_size(MPI_Comm comm, int *size) {
  if (!is_inter(comm))
    return sz_raise("MPI_Comm_remote_size", comm, MPI_ERR_COMM);
  *size = sz_peers(comm)->size;
  return MPI_SUCCESS;
}

int PMPI_Comm_remote_group(MPI_Comm comm, MPI_Group *group) {
  if (!is_inter(comm))
    return sz_raise("MPI_Comm_remote_group", comm, MPI_ERR_COMM);
  *group = group_of(sz_peers(comm)->world_ranks, sz_peers(comm)->size);
  return MPI_SUCCESS;
}
