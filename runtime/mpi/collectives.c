/* MPI's collectives: blocking, non-blocking and persistent. A call with a wrong argument goes to
 * SimGrid, which names the fault, if it has that call. */
#include "collectives/collective.h"
#include "common/parameters.h"
#include "common/schedules/operations.h"
#include "mpi/calls.h"
#include "mpi/collective_calls.h"
#include "mpi/errors.h"
#include "mpi/handles.h"
#include "mpi/smpi-zoo-mpi.h"
#include "protocols/messages.h"

#include <stdint.h>
#include <string.h>

/* Whether the user chose one of SimGrid's algorithms, which serve only blocking calls. The option
 * of a vector form, such as "alltoallv", counts for both forms. */
static bool is_simgrids(const struct sz_call *call) {
  if (call->form != SZ_FORM_BLOCKING || call->among_neighbours)
    return false;
  const struct sz_operations *chosen = &sz_parameters->simgrid.collectives;
  const char *name = sz_operation_name(call->operation);
  for (int i = 0; i < chosen->count; i++) {
    const char *option = chosen->rows[i].operation;
    size_t length = strlen(option);
    length -= option[length - 1] == 'v';
    if (length == strlen(name) && strncmp(option, name, length) == 0)
      return true;
  }
  return false;
}

/* SimGrid's blocking collectives call its non-blocking ones, with this in place of a handle. */
enum { SIMGRID_BLOCKS = -100 };

static int serve(struct sz_call *call, MPI_Request *handle) {
  if (!sz_messages_are_ours() || is_simgrids(call) || (intptr_t)handle == SIMGRID_BLOCKS)
    return MPI_ERR_UNSUPPORTED_OPERATION;
  if (call->form != SZ_FORM_BLOCKING && !handle)
    return MPI_ERR_ARG;
  sz_enter(call->name);
  int error = sz_call_resolve(call);
  if (error == MPI_SUCCESS) {
    struct sz_request *request = sz_collective_new(call);
    if (call->form != SZ_FORM_PERSISTENT)
      sz_request_start(request, false);
    if (handle) {
      *handle = sz_handle_new(request);
    } else {
      sz_request_wait(request);
      sz_request_free(request);
    }
  }
  sz_leave();
  return error;
}

#define ENTRY(function, its_form, fall_back, last_parameters, last_names, handle, FIRST, SECOND,   \
              LAST, ...)                                                                           \
  int P##function(FIRST##_C SECOND##_C LAST##_C MPI_Comm comm last_parameters()) {                 \
    struct sz_call call = {#function, its_form, __VA_ARGS__,                                       \
                           FIRST##_SETS SECOND##_SETS LAST##_SETS.comm = comm};                    \
    int error = serve(&call, handle);                                                              \
    return error                                                                                   \
               ? fall_back(function, FIRST##_NAMES SECOND##_NAMES LAST##_NAMES comm last_names())  \
               : error;                                                                            \
  }

#define TO_SIMGRID(function, ...) SZ_SIMGRID(P##function)(__VA_ARGS__)
#define TO_HANDLER(function, ...) sz_raise(#function, comm, error)

#define NOTHING()
#define HANDLE_C() , MPI_Request *handle
#define HANDLE_NAME() , handle
#define INFO_C() , MPI_Info info __attribute__((unused)), MPI_Request *handle

#define ALL_FORMS(fall_back, Name, name, ...)                                                      \
  ENTRY(MPI_##Name, SZ_FORM_BLOCKING, fall_back, NOTHING, NOTHING, NULL, __VA_ARGS__)              \
  ENTRY(MPI_I##name, SZ_FORM_NONBLOCKING, fall_back, HANDLE_C, HANDLE_NAME, handle, __VA_ARGS__)   \
  ENTRY(MPI_##Name##_init, SZ_FORM_PERSISTENT, TO_HANDLER, INFO_C, NOTHING, handle, __VA_ARGS__)   \
  extern __typeof__(MPI_##Name##_init) MPI_##Name##_init                                           \
      __attribute__((alias("PMPI_" #Name "_init")));

#define AMONG_ALL(...) ALL_FORMS(TO_SIMGRID, __VA_ARGS__)
#define AMONG_NEIGHBOURS(...) ALL_FORMS(TO_HANDLER, __VA_ARGS__)

SZ_COLLECTIVES(AMONG_ALL)
SZ_NEIGHBOURHOOD_COLLECTIVES(AMONG_NEIGHBOURS)
