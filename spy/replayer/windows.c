#include "spy/replayer/windows.h"

#include "common/fail.h"
#include "spy/replayer/communicators.h"
#include "spy/replayer/data.h"
#include "spy/replayer/requests.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

struct window {
  struct sz_entry entry;
  MPI_Win handle;
};

static struct sz_handle_table windows;

static int64_t hash_of_host(void) {
  char name[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  uint32_t hash = 0;
  MPI_Get_processor_name(name, &length);
  for (int i = 0; i < length; i++)
    hash = sz_hash((uint64_t)hash << 8 | (unsigned char)name[i]);
  return hash;
}

/* The ranks agree on a size that holds every access, and learn whether they share a host. */
static void create(const struct sz_trace *trace, const struct sz_event *event, MPI_Comm comm) {
  int64_t host = hash_of_host();
  int64_t largest[3] = {trace->window_bytes, host, -host};
  MPI_Allreduce(MPI_IN_PLACE, largest, 3, MPI_INT64_T, MPI_MAX, comm);
  sz_translated(SZ_SHARED_WINDOW_SPLIT,
                event->flags & SZ_FLAG_SHARED_MEMORY && largest[1] != -largest[2], 0);
  struct window *made = sz_allocate(1, sizeof *made);
  MPI_Win_create(sz_buffer(SZ_EVENT_SHAPE_IN, largest[0]), largest[0], 1, MPI_INFO_NULL, comm,
                 &made->handle);
  sz_keep(&windows, &made->entry, (uint32_t)event->tag);
}

#define REPLAY(name, request_name, ...)                                                            \
  (request ? MPI_##request_name(__VA_ARGS__, window, request) : MPI_##name(__VA_ARGS__, window))

static int replay_access(const struct sz_trace *trace, const struct sz_event *event,
                         MPI_Win window) {
  struct sz_data own = sz_data_of(trace, event, SZ_EVENT_SHAPE_OUT, event->bytes, 2);
  struct sz_data far = sz_data_of(trace, event, SZ_EVENT_SHAPE_IN, event->bytes, 1);
  MPI_Request *request = sz_new_request(event);
  MPI_Op op = event->flags & SZ_FLAG_NO_OP ? MPI_NO_OP : MPI_BOR;
  MPI_Datatype word = event->bytes >= 8   ? MPI_INT64_T
                      : event->bytes >= 4 ? MPI_INT32_T
                                          : MPI_INT8_T;
  char *result = own.buffer + event->bytes;
  int peer = event->peer;
  switch (event->action) {
  case SZ_EVENT_PUT:
    return REPLAY(Put, Rput, SZ_DATA(own), peer, 0, far.count, far.type);
  case SZ_EVENT_GET:
    return REPLAY(Get, Rget, SZ_DATA(own), peer, 0, far.count, far.type);
  case SZ_EVENT_ACCUMULATE:
    return REPLAY(Accumulate, Raccumulate, SZ_DATA(own), peer, 0, far.count, far.type, op);
  case SZ_EVENT_GET_ACCUMULATE:
    return REPLAY(Get_accumulate, Rget_accumulate, SZ_DATA(own), result, own.count, own.type, peer,
                  0, far.count, far.type, op);
  case SZ_EVENT_FETCH_AND_OP:
    return MPI_Fetch_and_op(own.buffer, result, word, peer, 0, op, window);
  default:
    return MPI_Compare_and_swap(own.buffer, own.buffer, result, word, peer, 0, window);
  }
}

static int open_epoch(const struct sz_trace *trace, const struct sz_event *event, int mode,
                      MPI_Win window) {
  MPI_Group group = sz_group_at(trace, event);
  (event->action == SZ_EVENT_WIN_POST ? MPI_Win_post : MPI_Win_start)(group, mode, window);
  return group == MPI_GROUP_EMPTY ? MPI_SUCCESS : MPI_Group_free(&group);
}

static int synchronise(const struct sz_trace *trace, const struct sz_event *event, MPI_Win window) {
  int mode = (event->flags & SZ_FLAG_NO_CHECK ? MPI_MODE_NOCHECK : 0) |
             (event->flags & SZ_FLAG_NO_PRECEDE ? MPI_MODE_NOPRECEDE : 0) |
             (event->flags & SZ_FLAG_NO_SUCCEED ? MPI_MODE_NOSUCCEED : 0);
  int lock = event->flags & SZ_FLAG_EXCLUSIVE ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED;
  int peer = event->peer;
  bool is_for_all = peer == SZ_NO_PEER;
  switch (event->action) {
  case SZ_EVENT_WIN_FENCE:
    return MPI_Win_fence(mode, window);
  case SZ_EVENT_WIN_COMPLETE:
    return MPI_Win_complete(window);
  case SZ_EVENT_WIN_WAIT:
    return MPI_Win_wait(window);
  case SZ_EVENT_WIN_LOCK:
    return is_for_all ? MPI_Win_lock_all(mode, window) : MPI_Win_lock(lock, peer, mode, window);
  case SZ_EVENT_WIN_UNLOCK:
    return is_for_all ? MPI_Win_unlock_all(window) : MPI_Win_unlock(peer, window);
  case SZ_EVENT_WIN_FLUSH:
    return is_for_all ? MPI_Win_flush_all(window) : MPI_Win_flush(peer, window);
  case SZ_EVENT_WIN_FLUSH_LOCAL:
    return is_for_all ? MPI_Win_flush_local_all(window) : MPI_Win_flush_local(peer, window);
  default:
    return open_epoch(trace, event, mode, window);
  }
}

void sz_replay_one_sided(const struct sz_trace *trace, const struct sz_event *event) {
  struct window *window = sz_table_find(&windows, (uint32_t)event->tag);
  MPI_Comm comm =
      event->action == SZ_EVENT_WIN_CREATE ? sz_communicator_at(event).handle : MPI_COMM_NULL;
  sz_do_work();
  if (comm != MPI_COMM_NULL) {
    create(trace, event, comm);
  } else if (!window) {
    sz_keep_unreplayed(event);
  } else if (event->action < SZ_EVENT_WIN_CREATE) {
    replay_access(trace, event, window->handle);
  } else if (event->action == SZ_EVENT_WIN_FREE) {
    MPI_Win_free(&window->handle);
    free(sz_table_remove(&windows, (uint32_t)event->tag));
  } else {
    synchronise(trace, event, window->handle);
  }
}
