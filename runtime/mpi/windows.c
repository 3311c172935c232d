/* MPI's calls that make, free and describe a window. The handle is a window of SimGrid's on
 * MPI_COMM_SELF, which keeps the name, the hints, the attributes and the error handler. */
#include "mpi/windows.h"

#include "mpi/calls.h"
#include "protocols/messages.h"
#include "windows/epochs.h"

static int key = MPI_KEYVAL_INVALID;

struct sz_window *sz_window(MPI_Win handle) {
  struct sz_window *window = NULL;
  if (handle != MPI_WIN_NULL && key != MPI_KEYVAL_INVALID)
    SZ_SIMGRID(PMPI_Win_get_attr)(handle, key, &window, &(int){0});
  return window;
}

static bool is_ours(MPI_Comm comm) { return sz_messages_are_ours() && comm != MPI_COMM_NULL; }

static int make(const char *call, struct sz_window_shape shape, MPI_Info info, MPI_Comm comm,
                void *base, MPI_Win *handle) {
  if (shape.bytes < 0)
    return MPI_ERR_SIZE;
  if (shape.unit <= 0)
    return MPI_ERR_DISP;
  if (!handle || (shape.flavor == MPI_WIN_FLAVOR_CREATE && shape.bytes > 0 && !shape.base))
    return MPI_ERR_ARG;
  sz_enter(call);
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, MPI_WIN_NULL_DELETE_FN, &key, NULL);
  struct sz_window *window = sz_window_open(call, comm, shape);
  SZ_SIMGRID(PMPI_Win_create)(NULL, 0, 1, info, MPI_COMM_SELF, handle);
  PMPI_Win_set_attr(*handle, key, window);
  if (base)
    *(void **)base = window->base;
  sz_leave();
  return MPI_SUCCESS;
}

int PMPI_Win_create(void *base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm,
                    MPI_Win *handle) {
  if (!is_ours(comm))
    return SZ_SIMGRID(PMPI_Win_create)(base, bytes, unit, info, comm, handle);
  struct sz_window_shape shape = {MPI_WIN_FLAVOR_CREATE, base, bytes, unit};
  return make("MPI_Win_create", shape, info, comm, NULL, handle);
}

#define ALLOCATE(call, flavor)                                                                     \
  int P##call(MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void *base,                  \
              MPI_Win *handle) {                                                                   \
    if (!is_ours(comm))                                                                            \
      return SZ_SIMGRID(P##call)(bytes, unit, info, comm, base, handle);                           \
    return make(#call, (struct sz_window_shape){flavor, NULL, bytes, unit}, info, comm, base,      \
                handle);                                                                           \
  }

ALLOCATE(MPI_Win_allocate, MPI_WIN_FLAVOR_ALLOCATE)
ALLOCATE(MPI_Win_allocate_shared, MPI_WIN_FLAVOR_SHARED)

int PMPI_Win_create_dynamic(MPI_Info info, MPI_Comm comm, MPI_Win *handle) {
  if (!is_ours(comm))
    return SZ_SIMGRID(PMPI_Win_create_dynamic)(info, comm, handle);
  struct sz_window_shape shape = {MPI_WIN_FLAVOR_DYNAMIC, MPI_BOTTOM, 0, 1};
  return make("MPI_Win_create_dynamic", shape, info, comm, NULL, handle);
}

int PMPI_Win_free(MPI_Win *handle) {
  struct sz_window *window = handle ? sz_window(*handle) : NULL;
  if (!window)
    return SZ_SIMGRID(PMPI_Win_free)(handle);
  if (window->locks > 0 || window->is_started || window->is_posted)
    return MPI_ERR_RMA_SYNC;
  sz_enter("MPI_Win_free");
  sz_flush(window, SZ_ALL_TARGETS, false);
  int error = SZ_SIMGRID(PMPI_Win_free)(handle);
  sz_window_close(window);
  sz_leave();
  return error;
}

int PMPI_Win_attach(MPI_Win handle, void *base, MPI_Aint bytes) {
  struct sz_window *window = sz_window(handle);
  if (!window)
    return SZ_SIMGRID(PMPI_Win_attach)(handle, base, bytes);
  if (window->flavor != MPI_WIN_FLAVOR_DYNAMIC)
    return MPI_ERR_RMA_FLAVOR;
  if (bytes < 0)
    return MPI_ERR_SIZE;
  sz_window_attach(window, base, bytes);
  return MPI_SUCCESS;
}

int PMPI_Win_detach(MPI_Win handle, const void *base) {
  struct sz_window *window = sz_window(handle);
  if (!window)
    return SZ_SIMGRID(PMPI_Win_detach)(handle, base);
  return sz_window_detach(window, base) ? MPI_SUCCESS : MPI_ERR_RMA_ATTACH;
}

int PMPI_Win_shared_query(MPI_Win handle, int member, MPI_Aint *bytes, int *unit, void *base) {
  const struct sz_window *window = sz_window(handle);
  if (!window)
    return SZ_SIMGRID(PMPI_Win_shared_query)(handle, member, bytes, unit, base);
  if (window->flavor != MPI_WIN_FLAVOR_SHARED)
    return MPI_ERR_RMA_FLAVOR;
  if (member == MPI_PROC_NULL)
    for (member = 0; member < window->cohort->size - 1 && !sz_window_at(window, member)->bytes;)
      member++;
  if (member < 0 || member >= window->cohort->size)
    return MPI_ERR_RANK;
  const struct sz_window *other = sz_window_at(window, member);
  *bytes = other->bytes;
  *unit = other->unit;
  *(void **)base = other->base;
  return MPI_SUCCESS;
}

int PMPI_Win_get_group(MPI_Win handle, MPI_Group *group) {
  const struct sz_window *window = sz_window(handle);
  if (!window)
    return SZ_SIMGRID(PMPI_Win_get_group)(handle, group);
  return PMPI_Group_union(window->group, MPI_GROUP_EMPTY, group);
}

int PMPI_Win_get_attr(MPI_Win handle, int wanted, void *value, int *is_found) {
  struct sz_window *window = sz_window(handle);
  if (!window || wanted > MPI_WIN_BASE || wanted < MPI_WIN_MODEL)
    return SZ_SIMGRID(PMPI_Win_get_attr)(handle, wanted, value, is_found);
  void *const values[] = {[-MPI_WIN_BASE] = window->base,
                          [-MPI_WIN_SIZE] = &window->bytes,
                          [-MPI_WIN_DISP_UNIT] = &window->unit,
                          [-MPI_WIN_CREATE_FLAVOR] = &window->flavor,
                          [-MPI_WIN_MODEL] = &window->model};
  *(void **)value = values[-wanted];
  *is_found = 1;
  return MPI_SUCCESS;
}
