#include "mpi/handles.h"

#include "mpi/calls.h"

#include <search.h>
#include <stdint.h>

static void *requests;

static int by_handle(const void *one, const void *other) {
  uintptr_t first = (uintptr_t)((const struct sz_request *)one)->handle;
  uintptr_t second = (uintptr_t)((const struct sz_request *)other)->handle;
  return (first > second) - (first < second);
}

MPI_Request sz_handle_new(struct sz_request *request) {
  SZ_SIMGRID(PMPI_Send_init)(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request->handle);
  tsearch(request, &requests, by_handle);
  return request->handle;
}

struct sz_request *sz_handle_request(MPI_Request handle) {
  struct sz_request key;
  key.handle = handle;
  struct sz_request **found = tfind(&key, &requests, by_handle);
  return found ? *found : NULL;
}

void sz_handle_free(MPI_Request *handle) {
  struct sz_request *request = sz_handle_request(*handle);
  tdelete(request, &requests, by_handle);
  sz_request_free(request);
  SZ_SIMGRID(PMPI_Request_free)(handle);
}
