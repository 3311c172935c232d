/* Windows: their accesses and their synchronisations. */
#include "spy/recorder/wrappers.h"

#include <stdlib.h>

struct window {
  struct sz_entry entry;
  int32_t number;
  uint32_t communicator;
};

static struct sz_event window_event(enum sz_action action, MPI_Win handle, int peer, int flags) {
  const struct window *window = sz_table_find(&sz_recorder.windows, SZ_KEY(handle));
  if (!window)
    return (struct sz_event){.action = SZ_EVENT_UNKNOWN, .peer = SZ_NO_PEER};
  return (struct sz_event){.action = (uint16_t)action,
                           .peer = peer,
                           .tag = window->number,
                           .communicator = window->communicator,
                           .flags = (uint16_t)flags};
}

static void note_window(MPI_Win handle, MPI_Comm comm, int flags) {
  const struct sz_communicator *communicator = sz_communicator_of(comm);
  struct window *window = malloc(sizeof *window);
  if (communicator && window &&
      sz_table_insert(&sz_recorder.windows, &window->entry, SZ_KEY(handle))) {
    window->number = sz_recorder.last_window = sz_recorder.last_window % INT32_MAX + 1;
    window->communicator = communicator->number;
  } else {
    free(window);
    sz_count_unlogged();
  }
  sz_note(window_event(SZ_EVENT_WIN_CREATE, handle, SZ_NO_PEER, flags));
}

#define WINDOW(name, flags, parameters, arguments)                                                 \
  SZ_WRAPPER(name, (SZ_UNPACK parameters, MPI_Win * made), (SZ_UNPACK arguments, made),            \
             note_window(*made, comm, flags))

#define WINDOWS(suffix, unit_type)                                                                 \
  WINDOW(MPI_Win_create##suffix, 0,                                                                \
         (void *base, MPI_Aint size, unit_type unit, MPI_Info info, MPI_Comm comm),                \
         (base, size, unit, info, comm))                                                           \
  WINDOW(MPI_Win_allocate##suffix, 0,                                                              \
         (MPI_Aint size, unit_type unit, MPI_Info info, MPI_Comm comm, void *base),                \
         (size, unit, info, comm, base))                                                           \
  WINDOW(MPI_Win_allocate_shared##suffix, SZ_FLAG_SHARED_MEMORY,                                   \
         (MPI_Aint size, unit_type unit, MPI_Info info, MPI_Comm comm, void *base),                \
         (size, unit, info, comm, base))

WINDOWS(, int)
WINDOW(MPI_Win_create_dynamic, 0, (MPI_Info info, MPI_Comm comm), (info, comm))

/* Before the real call, after which another thread may be given the same handle. */
int sz_wrap_MPI_Win_free(MPI_Win *handle) {
  sz_lock();
  if (handle) {
    sz_note(window_event(SZ_EVENT_WIN_FREE, *handle, SZ_NO_PEER, 0));
    free(sz_table_remove(&sz_recorder.windows, SZ_KEY(*handle)));
  }
  sz_unlock();
  return SZ_REAL(MPI_Win_free)(handle);
}

struct data {
  MPI_Count count;
  MPI_Datatype type;
};

static void note_access(enum sz_action action, MPI_Win window, int peer, struct data origin,
                        struct data target, bool only_reads, const MPI_Request *request) {
  if (peer == MPI_PROC_NULL) {
    if (request)
      sz_open_idle_request(*request);
    return;
  }
  struct sz_event event = window_event(action, window, peer, only_reads ? SZ_FLAG_NO_OP : 0);
  event.bytes = sz_bytes(target.count, target.type);
  sz_note_start(event, request, NULL);
  sz_note_shape(SZ_EVENT_SHAPE_OUT, origin.count, origin.type);
  sz_note_shape(SZ_EVENT_SHAPE_IN, target.count, target.type);
}

#define ACCESS(name, request_name, action, only_reads, parameters, arguments)                      \
  SZ_WRAPPER(name, (SZ_UNPACK parameters, MPI_Win window), (SZ_UNPACK arguments, window),          \
             note_access(action, window, peer, (struct data){count, type},                         \
                         (struct data){far_count, far_type}, only_reads, NULL))                    \
  SZ_WRAPPER(request_name, (SZ_UNPACK parameters, MPI_Win window, MPI_Request * request),          \
             (SZ_UNPACK arguments, window, request),                                               \
             note_access(action, window, peer, (struct data){count, type},                         \
                         (struct data){far_count, far_type}, only_reads, request))

#define ENDS(count_type)                                                                           \
  count_type count, MPI_Datatype type, int peer, MPI_Aint place, count_type far_count,             \
      MPI_Datatype far_type
#define END_ARGUMENTS count, type, peer, place, far_count, far_type

#define ACCESSES(suffix, count_type)                                                               \
  ACCESS(MPI_Put##suffix, MPI_Rput##suffix, SZ_EVENT_PUT, false,                                   \
         (const void *data, ENDS(count_type)), (data, END_ARGUMENTS))                              \
  ACCESS(MPI_Get##suffix, MPI_Rget##suffix, SZ_EVENT_GET, false, (void *data, ENDS(count_type)),   \
         (data, END_ARGUMENTS))                                                                    \
  ACCESS(MPI_Accumulate##suffix, MPI_Raccumulate##suffix, SZ_EVENT_ACCUMULATE, false,              \
         (const void *data, ENDS(count_type), MPI_Op op), (data, END_ARGUMENTS, op))               \
  ACCESS(MPI_Get_accumulate##suffix, MPI_Rget_accumulate##suffix, SZ_EVENT_GET_ACCUMULATE,         \
         op == MPI_NO_OP,                                                                          \
         (const void *out, count_type out_count, MPI_Datatype out_type, void *data,                \
          ENDS(count_type), MPI_Op op),                                                            \
         (out, out_count, out_type, data, END_ARGUMENTS, op))

ACCESSES(, int)
#if MPI_VERSION >= 4
WINDOWS(_c, MPI_Aint)
ACCESSES(_c, MPI_Count)
#endif

typedef SZ_MAYBE_CONST(void) expected_value;

#define ONE ((struct data){1, type})

static int assertion_flags(int mode) {
  return (mode & MPI_MODE_NOCHECK ? SZ_FLAG_NO_CHECK : 0) |
         (mode & MPI_MODE_NOPRECEDE ? SZ_FLAG_NO_PRECEDE : 0) |
         (mode & MPI_MODE_NOSUCCEED ? SZ_FLAG_NO_SUCCEED : 0);
}

static void note_epoch(enum sz_action action, MPI_Win window, MPI_Group group, int mode) {
  if (!sz_is_tracing())
    return;
  int size = 0;
  const int *members = sz_members_of(group, &size);
  sz_note(window_event(action, window, SZ_NO_PEER, assertion_flags(mode)));
  sz_note_members(SZ_EVENT_MEMBER, members, size);
}

#define WITH_ONE(name, action, flags, parameters, arguments)                                       \
  SZ_WRAPPER(name, parameters, arguments,                                                          \
             if (peer != MPI_PROC_NULL) sz_note(window_event(action, window, peer, flags)))
#define WITH_ALL(name, action, flags, parameters, arguments)                                       \
  SZ_WRAPPER(name, parameters, arguments, sz_note(window_event(action, window, SZ_NO_PEER, flags)))

// clang-format off
SZ_WRAPPER(MPI_Fetch_and_op,
           (const void *out, void *in, MPI_Datatype type, int peer, MPI_Aint place, MPI_Op op,
            MPI_Win window),
           (out, in, type, peer, place, op, window),
           note_access(SZ_EVENT_FETCH_AND_OP, window, peer, ONE, ONE, op == MPI_NO_OP, NULL))
SZ_WRAPPER(MPI_Compare_and_swap,
           (const void *out, expected_value expected, void *in, MPI_Datatype type, int peer,
            MPI_Aint place, MPI_Win window),
           (out, expected.plain, in, type, peer, place, window),
           note_access(SZ_EVENT_COMPARE_AND_SWAP, window, peer, ONE, ONE, false, NULL))

WITH_ALL(MPI_Win_fence, SZ_EVENT_WIN_FENCE, assertion_flags(mode), (int mode, MPI_Win window),
         (mode, window))

SZ_WRAPPER(MPI_Win_post, (MPI_Group group, int mode, MPI_Win window), (group, mode, window),
           note_epoch(SZ_EVENT_WIN_POST, window, group, mode))
SZ_WRAPPER(MPI_Win_start, (MPI_Group group, int mode, MPI_Win window), (group, mode, window),
           note_epoch(SZ_EVENT_WIN_START, window, group, mode))
WITH_ALL(MPI_Win_complete, SZ_EVENT_WIN_COMPLETE, 0, (MPI_Win window), (window))
WITH_ALL(MPI_Win_wait, SZ_EVENT_WIN_WAIT, 0, (MPI_Win window), (window))
SZ_WRAPPER(MPI_Win_test, (MPI_Win window, int *flag), (window, flag),
           if (*flag) sz_note(window_event(SZ_EVENT_WIN_WAIT, window, SZ_NO_PEER, 0)))

WITH_ONE(MPI_Win_lock, SZ_EVENT_WIN_LOCK,
         assertion_flags(mode) | (kind == MPI_LOCK_EXCLUSIVE ? SZ_FLAG_EXCLUSIVE : 0),
         (int kind, int peer, int mode, MPI_Win window), (kind, peer, mode, window))
WITH_ALL(MPI_Win_lock_all, SZ_EVENT_WIN_LOCK, assertion_flags(mode), (int mode, MPI_Win window),
         (mode, window))
WITH_ONE(MPI_Win_unlock, SZ_EVENT_WIN_UNLOCK, 0, (int peer, MPI_Win window), (peer, window))
WITH_ALL(MPI_Win_unlock_all, SZ_EVENT_WIN_UNLOCK, 0, (MPI_Win window), (window))
WITH_ONE(MPI_Win_flush, SZ_EVENT_WIN_FLUSH, 0, (int peer, MPI_Win window), (peer, window))
WITH_ALL(MPI_Win_flush_all, SZ_EVENT_WIN_FLUSH, 0, (MPI_Win window), (window))
WITH_ONE(MPI_Win_flush_local, SZ_EVENT_WIN_FLUSH_LOCAL, 0, (int peer, MPI_Win window),
         (peer, window))
WITH_ALL(MPI_Win_flush_local_all, SZ_EVENT_WIN_FLUSH_LOCAL, 0, (MPI_Win window), (window))
// clang-format on

/* It moves nothing, and counts as a poll: programs call it while they watch a window's memory. */
int sz_wrap_MPI_Win_sync(MPI_Win window) { return SZ_REAL(MPI_Win_sync)(window); }
