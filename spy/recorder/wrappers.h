/* What the wrappers share: the real calls, and what is known of communicators, requests and
 * datatypes. The functions here expect the lock to be held. */
#ifndef SZ_SPY_WRAPPERS_H
#define SZ_SPY_WRAPPERS_H

#pragma GCC visibility push(default)
#include <mpi.h>
#if defined(OPEN_MPI) && MPI_VERSION < 4
#include <mpi-ext.h>
#endif
#ifdef SMPI_H
#include "runtime/mpi/smpi-zoo-mpi.h"
#endif
#pragma GCC visibility pop

#include "spy/recorder/recorder.h"

#define SZ_NOTHING(...)
#define SZ_UNPACK(...) __VA_ARGS__

/* The calls that this MPI library declares. */
#if MPI_VERSION >= 4
#define SZ_LIBRARY_CALLS(X) SZ_CALLS_BY_ORIGIN(X, X, SZ_NOTHING, SZ_NOTHING)
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define SZ_LIBRARY_CALLS(X) SZ_CALLS_BY_ORIGIN(X, SZ_NOTHING, X, SZ_NOTHING)
#else
#define SZ_LIBRARY_CALLS(X) SZ_CALLS_BY_ORIGIN(X, SZ_NOTHING, SZ_NOTHING, SZ_NOTHING)
#endif

#define SZ_DECLARE_WRAPPER(name, arity, kind) __typeof__(P##name) sz_wrap_##name;
SZ_LIBRARY_CALLS(SZ_DECLARE_WRAPPER)

#define SZ_REAL(name) ((__typeof__(&P##name))sz_recorder.real[SZ_##name])
#define SZ_KEY(handle) ((uint64_t)(uintptr_t)(handle))

/* Makes the real call. If it succeeded, runs the statement that follows, with the lock held. */
#define SZ_CALL_THEN(name, arguments, ...)                                                         \
  int result = SZ_REAL(name)(SZ_UNPACK arguments);                                                 \
  if (result == MPI_SUCCESS) {                                                                     \
    sz_lock();                                                                                     \
    __VA_ARGS__;                                                                                   \
    sz_unlock();                                                                                   \
  }                                                                                                \
  return result

#define SZ_WRAPPER(name, parameters, arguments, ...)                                               \
  int sz_wrap_##name parameters { SZ_CALL_THEN(name, arguments, __VA_ARGS__); }

/* A pointer parameter that some libraries declare with const, and others without. */
#define SZ_MAYBE_CONST(type)                                                                       \
  union __attribute__((transparent_union)) {                                                       \
    __typeof__(type) *plain;                                                                       \
    const __typeof__(type) *constant;                                                              \
  }

#define SZ_NEED_STATUS                                                                             \
  MPI_Status own_status;                                                                           \
  status = status == MPI_STATUS_IGNORE ? &own_status : status

/* communicators.c */

struct sz_communicator {
  struct sz_entry entry;
  uint32_t number;
  int references; /* its handle, and the requests that will need its ranks */
  bool is_inter;
  int rank;
  int own_size;
  int size; /* of the remote group, in an intercommunicator */
  struct sz_neighbours {
    int *sources, *targets; /* may hold MPI_PROC_NULL */
    int source_count, target_count;
  } neighbours;
  int world_ranks[]; /* of those `size` ranks, and then of an intercommunicator's own group */
};

extern MPI_Group sz_world_group;

/* NULL means no memory. */
struct sz_communicator *sz_communicator_of(MPI_Comm handle);
void sz_communicator_release(struct sz_communicator *communicator);
const struct sz_neighbours *sz_neighbours_of(MPI_Comm handle, struct sz_communicator *communicator);

/* The world ranks of a group, until the thread's next call; NULL means no memory. */
const int *sz_members_of(MPI_Group group, int *size);
void sz_note_members(enum sz_action action, const int *world_ranks, int size);

/* Ranks that make things in one order give each the same number, if they have the same `key` for
 * it. Things of different `sides` are counted apart. */
uint32_t sz_next_number(uint32_t key, bool side);

/* SZ_NO_PEER for MPI_PROC_NULL, and for a process of another world. */
static inline int sz_world_rank(const struct sz_communicator *communicator, int rank) {
  if (rank < 0 || rank >= communicator->size)
    return SZ_NO_PEER;
  if (communicator->world_ranks[rank] == SZ_NO_PEER) {
    sz_count_unlogged();
    sz_note_bare(SZ_EVENT_UNKNOWN);
  }
  return communicator->world_ranks[rank];
}

/* requests.c */

struct sz_request {
  struct sz_entry entry;
  struct sz_event event; /* that started it; a receive's has the peer, tag and bytes as posted */
  struct sz_communicator *communicator;
  struct sz_event *script; /* what each start of a persistent request notes */
  size_t script_length;
  int partitions, unready_partitions; /* of a partitioned send */
  bool is_persistent;
  bool is_active;
  bool may_be_cancelled;
  bool has_twin;       /* the next request with this handle ends with it */
  bool ends_as_posted; /* unless its status says more */
};

/* Gives the event a request number. NULL means no memory. */
struct sz_request *sz_open_request(MPI_Request handle, struct sz_communicator *communicator,
                                   struct sz_event *event);

/* For a request that involves no other rank. */
void sz_open_idle_request(MPI_Request handle);

/* What this call has noted will be noted at each start of the request instead. */
void sz_make_persistent(MPI_Request handle);

void sz_note_arrival(enum sz_action action, const MPI_Status *status,
                     const struct sz_communicator *communicator, uint32_t request, uint16_t flags);

/* `handle` is NULL in a blocking call. */
static SZ_INLINE struct sz_request *sz_note_start(struct sz_event event, const MPI_Request *handle,
                                                  struct sz_communicator *communicator) {
  struct sz_event *noted = sz_note(event);
  return noted && handle ? sz_open_request(*handle, communicator, noted) : NULL;
}

/* datatypes.c */

static inline int64_t sz_bytes(MPI_Count count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) /* with no elements, the type may be null */
    PMPI_Type_size_x(type, &size);
  return count * size;
}

void sz_trace_shape(enum sz_action action, MPI_Count count, MPI_Datatype type);

/* Notes nothing of contiguous data. */
static inline void sz_note_shape(enum sz_action action, MPI_Count count, MPI_Datatype type) {
  if (sz_is_tracing() && count > 0)
    sz_trace_shape(action, count, type);
}

void sz_forget_datatypes(void);

#endif
