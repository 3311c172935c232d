/* MPI's calls that make and free communicators. */
#include "protocols/communicators.h"

#include "core/ranks.h"
#include "kernel/kernel.h"
#include "mpi/calls.h"
#include "protocols/messages.h"

/* It is forgotten last, since the callbacks of its attributes may still use it. */
static int free_communicator(const char *name, int (*simgrids)(MPI_Comm *), MPI_Comm *comm) {
  if (!sz_self() || !comm || *comm == MPI_COMM_NULL || *comm == MPI_COMM_WORLD)
    return simgrids(comm);
  sz_enter(name);
  MPI_Comm freed = *comm;
  sz_communicator_learn(freed);
  int error = simgrids(comm);
  if (error == MPI_SUCCESS)
    sz_communicator_forget(freed);
  sz_leave();
  return error;
}

int PMPI_Comm_free(MPI_Comm *comm) {
  return free_communicator("MPI_Comm_free", SZ_SIMGRID(PMPI_Comm_free), comm);
}

/* SimGrid's binding goes round MPI_Comm_free, and leaves the handle as it was. */
void mpi_comm_free_(MPI_Fint *handle, MPI_Fint *error) {
  MPI_Comm comm = PMPI_Comm_f2c(*handle);
  *error = MPI_Comm_free(&comm);
  *handle = PMPI_Comm_c2f(comm);
}

int PMPI_Comm_disconnect(MPI_Comm *comm) {
  return free_communicator("MPI_Comm_disconnect", SZ_SIMGRID(PMPI_Comm_disconnect), comm);
}

/* Only the order in which they were made tells two of these apart. */
int PMPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *made) {
  sz_enter("MPI_Comm_split_type");
  int error = SZ_SIMGRID(PMPI_Comm_split_type)(comm, type, key, info, made);
  if (sz_self() && error == MPI_SUCCESS && *made != MPI_COMM_NULL)
    sz_communicator_learn(*made);
  sz_leave();
  return error;
}

/* SimGrid would take an intercommunicator for its local group, so asking for it ends the run. */
static void hand_over(MPI_Comm comm) {
  if (!sz_self())
    return;
  if (comm != MPI_COMM_NULL)
    sz_communicator(comm);
  sz_hand_to_simgrid();
}

/* The copy is made at once and without a message. Its request is a barrier's, since the members of
 * a real one must agree on its context. */
int PMPI_Comm_idup(MPI_Comm comm, MPI_Comm *made, MPI_Request *handle) {
  if (!sz_messages_are_ours() || comm == MPI_COMM_NULL || !made)
    return SZ_SIMGRID(PMPI_Comm_idup)(comm, made, handle);
  sz_enter("MPI_Comm_idup");
  sz_kernel_name_next_communicator(sz_communicator_copy_id(comm));
  int error = SZ_SIMGRID(PMPI_Comm_dup)(comm, made);
  if (error == MPI_SUCCESS)
    error = PMPI_Ibarrier(comm, handle);
  sz_leave();
  return error;
}

/* SimGrid exchanges messages in these, and does not say that it has entered a call. */
#define SERVED_BY_SIMGRID(call, parameters, ...)                                                   \
  int P##call parameters {                                                                         \
    sz_enter(#call);                                                                               \
    hand_over(comm);                                                                               \
    int error = SZ_SIMGRID(P##call)(__VA_ARGS__);                                                  \
    sz_leave();                                                                                    \
    return error;                                                                                  \
  }

SERVED_BY_SIMGRID(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm *made), comm, made)
SERVED_BY_SIMGRID(MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made), comm,
                  info, made)
SERVED_BY_SIMGRID(MPI_Comm_split, (MPI_Comm comm, int colour, int key, MPI_Comm *made), comm,
                  colour, key, made)
SERVED_BY_SIMGRID(MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made), comm, group,
                  made)
SERVED_BY_SIMGRID(MPI_Cart_create,
                  (MPI_Comm comm, int count, const int *sides, const int *wraps, int reorders,
                   MPI_Comm *made),
                  comm, count, sides, wraps, reorders, made)
SERVED_BY_SIMGRID(MPI_Cart_sub, (MPI_Comm comm, const int *kept, MPI_Comm *made), comm, kept, made)
