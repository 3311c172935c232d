/* MPI's puts, gets and accumulates. */
#include "mpi/calls.h"
#include "mpi/handles.h"
#include "mpi/windows.h"
#include "windows/accesses.h"

static int start(const char *call, MPI_Win win, struct sz_access access, MPI_Request *handle) {
  struct sz_window *window = sz_window(win);
  sz_enter(call);
  int error = sz_access_check(window, &access);
  struct sz_request *request = handle && !error ? sz_request_pending() : NULL;
  if (request)
    *handle = sz_handle_new(request);
  if (!error && access.target != MPI_PROC_NULL)
    sz_access_start(window, &access, request ? &request->end : NULL);
  else if (request)
    sz_end_finish(&request->end);
  sz_leave();
  return error;
}

#define BARE(...) __VA_ARGS__

/* A call and its request-based form. */
#define ACCESS(call, with_request, parameters, arguments, ...)                                     \
  int P##call(BARE parameters, MPI_Win win) {                                                      \
    return sz_window(win) ? start(#call, win, (struct sz_access){__VA_ARGS__}, NULL)               \
                          : SZ_SIMGRID(P##call)(BARE arguments, win);                              \
  }                                                                                                \
  int P##with_request(BARE parameters, MPI_Win win, MPI_Request *handle) {                         \
    return sz_window(win) && handle                                                                \
               ? start(#with_request, win, (struct sz_access){__VA_ARGS__}, handle)                \
               : SZ_SIMGRID(P##with_request)(BARE arguments, win, handle);                         \
  }

#define ITEMS(name) void *(name), int name##_count, MPI_Datatype name##_type
#define ITEMS_OF(name) name, name##_count, name##_type
#define TARGET int peer, MPI_Aint displacement, int count, MPI_Datatype type
#define TARGET_OF peer, displacement, count, type

ACCESS(MPI_Put, MPI_Rput, (const ITEMS(out), TARGET), (ITEMS_OF(out), TARGET_OF), SZ_PUT,
       {ITEMS_OF(out)}, .target = TARGET_OF, MPI_REPLACE)
ACCESS(MPI_Get, MPI_Rget, (ITEMS(in), TARGET), (ITEMS_OF(in), TARGET_OF), SZ_GET,
       .result = {ITEMS_OF(in)}, .target = TARGET_OF, MPI_NO_OP)
ACCESS(MPI_Accumulate, MPI_Raccumulate, (const ITEMS(out), TARGET, MPI_Op op),
       (ITEMS_OF(out), TARGET_OF, op), SZ_ACCUMULATE, {ITEMS_OF(out)}, .target = TARGET_OF, op)
ACCESS(MPI_Get_accumulate, MPI_Rget_accumulate, (const ITEMS(out), ITEMS(in), TARGET, MPI_Op op),
       (ITEMS_OF(out), ITEMS_OF(in), TARGET_OF, op), SZ_GET_ACCUMULATE, {ITEMS_OF(out)},
       {ITEMS_OF(in)}, .target = TARGET_OF, op)

int PMPI_Fetch_and_op(const void *out, void *in, MPI_Datatype type, int peer, MPI_Aint displacement,
                      MPI_Op op, MPI_Win win) {
  if (!sz_window(win))
    return SZ_SIMGRID(PMPI_Fetch_and_op)(out, in, type, peer, displacement, op, win);
  struct sz_access access = {
      SZ_ATOMIC, {out, 1, type}, {in, 1, type}, NULL, peer, displacement, 1, type, op};
  return start("MPI_Fetch_and_op", win, access, NULL);
}

int PMPI_Compare_and_swap(const void *out, void *compared, void *in, MPI_Datatype type, int peer,
                          MPI_Aint displacement, MPI_Win win) {
  if (!sz_window(win) || !compared)
    return SZ_SIMGRID(PMPI_Compare_and_swap)(out, compared, in, type, peer, displacement, win);
  struct sz_access access = {SZ_ATOMIC, {out, 1, type}, {in, 1, type}, compared, peer, displacement,
                             1,         type,           MPI_REPLACE};
  return start("MPI_Compare_and_swap", win, access, NULL);
}
