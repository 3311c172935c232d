/* The start and the end of the simulation, and of each rank. */
#include "accounting/account.h"
#include "accounting/watchdog.h"
#include "common/fail.h"
#include "kernel/kernel.h"
#include "memory/contention.h"
#include "memory/places.h"
#include "mpi/calls.h"
#include "mpi/chrono.h"
#include "mpi/handles.h"
#include "mpi/recording.h"
#include "network/node_types.h"
#include "node/computing.h"
#include "node/threads.h"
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
  sz_threads_relink();
  sz_recording_load();
}

static void open_runtime(void) {
  const char *path = getenv("SMPI_ZOO_PARAMETERS");
  if (!sz_parameters->is_given)
    sz_parameters_read(path ? path : "");
  sz_ranks_open();
  sz_calls_open();
  sz_account_open();
  sz_computing_open();
  sz_places_open();
  sz_contention_open();
  sz_communicators_open();
  sz_processor_open();
  sz_requests_open();
  sz_handles_open();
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
  sz_recording_start(sz_self());
  sz_calls_start();
  return MPI_SUCCESS;
}

int PMPI_Finalize(void) {
  struct sz_rank *rank = sz_self();
  if (!rank)
    return SZ_SIMGRID(PMPI_Finalize)();
  sz_enter("MPI_Finalize");
  sz_recording_stop(rank);
  sz_watchdog_retire(rank);
  sz_handles_release(rank);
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
