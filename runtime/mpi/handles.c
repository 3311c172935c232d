#include "mpi/handles.h"

#include "common/fail.h"
#include "common/handle_table.h"
#include "kernel/kernel.h"
#include "mpi/calls.h"

#include <stdlib.h>

/* SimGrid is slow to make a request, so each rank uses its own again. */
struct slot {
  struct sz_entry entry;
  MPI_Request handle;
  struct sz_request *request; /* NULL while it is spare */
  struct slot *next_spare;
};

static struct sz_handle_table slots;
static struct slot **spare;

void sz_handles_open(void) { spare = sz_allocate((size_t)sz_rank_count, sizeof(struct slot *)); }

static struct slot *new_slot(void) {
  struct slot *slot = sz_allocate(1, sizeof *slot);
  SZ_SIMGRID(PMPI_Send_init)(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &slot->handle);
  if (!sz_table_insert(&slots, &slot->entry, (uintptr_t)slot->handle))
    sz_fail("out of memory");
  return slot;
}

MPI_Request sz_handle_new(struct sz_request *request) {
  struct slot **first = &spare[sz_self()->number];
  struct slot *slot = *first ? *first : new_slot();
  *first = slot->next_spare;
  sz_kernel_number_for_fortran(slot->handle);
  slot->request = request;
  return slot->handle;
}

struct sz_request *sz_handle_request(MPI_Request handle) {
  const struct slot *slot = sz_table_find(&slots, (uintptr_t)handle);
  return slot ? slot->request : NULL;
}

void sz_handle_free(MPI_Request *handle) {
  struct slot *slot = sz_table_find(&slots, (uintptr_t)*handle);
  struct slot **first = &spare[sz_self()->number];
  sz_request_free(slot->request);
  slot->request = NULL;
  slot->next_spare = *first;
  *first = slot;
  *handle = MPI_REQUEST_NULL;
}

void sz_handles_release(const struct sz_rank *rank) {
  for (struct slot *slot; (slot = spare[rank->number]); free(slot)) {
    spare[rank->number] = slot->next_spare;
    sz_table_remove(&slots, slot->entry.key);
    SZ_SIMGRID(PMPI_Request_free)(&slot->handle);
  }
}
