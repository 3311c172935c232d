/* The start and the end of a rank, and of its communicators. */
#include "accounting/account.h"
#include "accounting/watchdog.h"
#include "common/fail.h"
#include "kernel/kernel.h"
#include "mpi/calls.h"
#include "mpi/chrono.h"
#include "network/node_types.h"
#include "node/computing.h"
#include "protocols/communicators.h"
#include "protocols/requests.h"

#include <simgrid/actor.h>
#include <simgrid/engine.h>
#include <stdio.h>
#include <stdlib.h>

static double factor_at(const struct sz_factors *factors, double bytes) {
  return factors->rows[SZ_ROW_AT(factors, above_bytes, bytes - 0.5)].value;
}

static double bandwidth_factor(double bytes, const_sg_host_t from, const_sg_host_t to) {
  const struct sz_rank *sender = sz_rank_on(from), *receiver = sz_rank_on(to);
  if (sender && receiver)
    sz_wire_load(sender, receiver, bytes);
  return factor_at(&sz_parameters->simgrid.bandwidth_factors, bytes);
}

static double latency_factor(double bytes) {
  return factor_at(&sz_parameters->simgrid.latency_factors, bytes);
}

/* Fortran's STOP calls the C library's exit, which would end all ranks with the first. SimGrid
 * binds the program to that function itself, so only a handler can take it back. */
static void end_rank_alone(int status, void *unused) {
  (void)unused;
  if (status == 0 && !sz_account_is_closed() && sz_self())
    sg_actor_exit();
}

/* SimGrid's handlers of an exit would take it for the end of one rank. */
static _Noreturn void end_simulation(void) {
  fflush(NULL);
  _Exit(1);
}

__attribute__((constructor)) static void load(void) {
  sz_failure = (struct sz_failure){"smpi-zoo runtime: ERROR", end_simulation};
  unsetenv("LD_PRELOAD"); /* or a command that the simulation starts would load the runtime too */
  sz_relink(simgrid_get_clock);
  sz_chrono_relink();
}

static void open_runtime(void) {
  const char *path = getenv("SMPI_ZOO_PARAMETERS");
  if (!sz_parameters->is_given)
    sz_parameters_read(path ? path : "");
  sz_ranks_open();
  sz_calls_open();
  sz_account_open();
  sz_computing_open();
  sz_communicators_open();
  sz_processor_open();
  sz_requests_open();
  sz_watchdog_open();
  if (sz_paths_are_on())
    sz_kernel_set_factors(bandwidth_factor, latency_factor);
}

int PMPI_Init(int *argc, char ***argv) {
  int error = SZ_SIMGRID(PMPI_Init)(argc, argv);
  if (error != MPI_SUCCESS)
    return error;
  if (!sz_ranks)
    open_runtime();
  sz_rank_open(sz_self());
  sz_account_init(sz_self());
  sz_calls_start();
  return MPI_SUCCESS;
}

int PMPI_Finalize(void) {
  struct sz_rank *rank = sz_self();
  if (!rank)
    return SZ_SIMGRID(PMPI_Finalize)();
  sz_enter("MPI_Finalize");
  sz_watchdog_retire(rank);
  sz_processor_delegate(rank, true); /* abandoned requests go on */
  sz_rank_settle(rank);
  int error = SZ_SIMGRID(PMPI_Finalize)();
  sz_account_finalize(rank);
  sz_calls_stop();
  on_exit(end_rank_alone, NULL); /* an exit uses up one handler, and the newest comes first */
  return error;
}

int PMPI_Abort(MPI_Comm comm, int code) {
  (void)comm;
  if (sz_self())
    sz_account_abort(sz_self(), code);
  end_simulation();
}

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

/* SimGrid exchanges messages in these, and does not say that it has entered a call. */
#define SERVED_BY_SIMGRID(call, parameters, ...)                                                   \
  int P##call parameters {                                                                         \
    sz_enter(#call);                                                                               \
    if (sz_self())                                                                                 \
      sz_hand_to_simgrid();                                                                        \
    int error = SZ_SIMGRID(P##call)(__VA_ARGS__);                                                  \
    sz_leave();                                                                                    \
    return error;                                                                                  \
  }

SERVED_BY_SIMGRID(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm *made), comm, made)
SERVED_BY_SIMGRID(MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made), comm,
                  info, made)
SERVED_BY_SIMGRID(MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made), comm, group,
                  made)
SERVED_BY_SIMGRID(MPI_Cart_create,
                  (MPI_Comm comm, int count, const int *sides, const int *wraps, int reorders,
                   MPI_Comm *made),
                  comm, count, sides, wraps, reorders, made)
SERVED_BY_SIMGRID(MPI_Cart_sub, (MPI_Comm comm, const int *kept, MPI_Comm *made), comm, kept, made)
