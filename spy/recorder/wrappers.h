/* What the wrappers share: the real calls, and what is known of communicators and requests. */
#ifndef SZ_SPY_WRAPPERS_H
#define SZ_SPY_WRAPPERS_H

#pragma GCC visibility push(default)
#include <mpi.h>
#pragma GCC visibility pop

#include "spy/recorder/recorder.h"
#include "spy/recorder/table.h"

#define SZ_REAL(name) ((__typeof__(&PMPI_##name))sz_recorder.real[SZ_CALL_##name])
#define SZ_KEY(handle) ((uint64_t)(uintptr_t)(handle))
#define SZ_UNPACK(...) __VA_ARGS__

#define SZ_DECLARE_WRAPPER(name, arity, kind) __typeof__(PMPI_##name) sz_wrap_##name;
SZ_WRAPPED_CALLS(SZ_DECLARE_WRAPPER)
#if MPI_VERSION >= 4
SZ_WRAPPED_MPI4_CALLS(SZ_DECLARE_WRAPPER)
#endif

struct sz_communicator {
  struct sz_entry entry;
  uint32_t number;
  int references; /* its handle, and the receives that will need its ranks */
  bool is_inter;
  int rank;
  int size; /* of the remote group, in an intercommunicator */
  int world_ranks[];
};

/* communicators.c. These expect the lock to be held. NULL means no memory. */
struct sz_communicator *sz_communicator_of(MPI_Comm handle);
void sz_communicator_release(struct sz_communicator *communicator);

/* SZ_NO_PEER for MPI_PROC_NULL and for a process of another world. */
static inline int sz_world_rank(const struct sz_communicator *communicator, int rank) {
  if (rank < 0 || rank >= communicator->size)
    return SZ_NO_PEER;
  if (communicator->world_ranks[rank] == SZ_NO_PEER)
    sz_count_unlogged();
  return communicator->world_ranks[rank];
}

/* requests.c. These expect the lock to be held. */
/* Gives the place where the request's event is kept until it ends, or NULL. */
struct sz_event *sz_open_request(MPI_Request handle, struct sz_communicator *communicator,
                                 bool is_persistent);
void sz_note_arrival(enum sz_action action, const MPI_Status *status,
                     const struct sz_communicator *communicator, uint32_t request, uint16_t flags);

/* `request` is NULL in a blocking call. A persistent one is noted at each MPI_Start instead. */
static SZ_INLINE void sz_note_start(struct sz_event event, const MPI_Request *request,
                                    struct sz_communicator *communicator, bool is_persistent) {
  struct sz_event *kept = request ? sz_open_request(*request, communicator, is_persistent) : NULL;
  if (kept) {
    event.request = kept->request;
    *kept = event;
  }
  if (!is_persistent)
    sz_note(event);
}

static inline int64_t sz_bytes(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) /* with no elements, the type may be null */
    PMPI_Type_size_x(type, &size);
  return count * size;
}

#endif
