/* Requests, from their start to the call that sees them end. Only then are a receive's source and
 * size known. */
#include "spy/recorder/wrappers.h"

#include <stdlib.h>
#include <string.h>

/* The arguments of a wait or test, as they were before MPI changed them. */
struct waiting {
  int count;
  const MPI_Request *now;
  MPI_Request *before; /* NULL if there was no memory */
  MPI_Status *statuses;
};

static struct sz_entry *spare;

static uint32_t next_request_number(void) {
  return sz_recorder.last_request = sz_recorder.last_request % UINT32_MAX + 1;
}

struct sz_request *sz_open_request(MPI_Request handle, struct sz_communicator *communicator,
                                   struct sz_event *event) {
  struct sz_request *request = spare ? (struct sz_request *)spare : malloc(sizeof *request);
  spare = spare ? spare->next : NULL;
  if (!request || !sz_table_insert(&sz_recorder.requests, &request->entry, SZ_KEY(handle))) {
    free(request);
    sz_count_unlogged();
    return NULL;
  }
  request->event = *event;
  request->event.request = event->request = next_request_number();
  request->communicator = communicator;
  request->script = NULL;
  request->partitions = request->unready_partitions = 0;
  request->is_active = event->action != SZ_EVENT_LOCAL;
  request->is_persistent = request->may_be_cancelled = request->has_twin = request->ends_as_posted =
      false;
  if (communicator)
    communicator->references++;
  return request;
}

void sz_open_idle_request(MPI_Request handle) {
  sz_open_request(handle, NULL, &(struct sz_event){.action = SZ_EVENT_LOCAL});
}

void sz_make_persistent(MPI_Request handle) {
  struct sz_request *request = sz_table_find(&sz_recorder.requests, SZ_KEY(handle));
  size_t bytes = sz_caller->event_count * sizeof(struct sz_event);
  if (request) {
    request->script = request->is_active ? malloc(bytes) : NULL;
    request->script_length = sz_caller->event_count;
    if (request->script)
      memcpy(request->script, sz_caller->events.memory, bytes);
    else if (request->is_active)
      sz_count_unlogged();
    request->is_persistent = true;
    request->is_active = false;
  }
  sz_caller->event_count = 0;
}

static void restart(struct sz_request *request) {
  if (!request->script)
    return;
  request->script->request = request->event.request = next_request_number();
  request->is_active = true;
  request->may_be_cancelled = false;
  for (size_t i = 0; i < request->script_length; i++)
    sz_note(request->script[i]);
}

/* Returns whether its twin comes next. */
static bool forget(MPI_Request handle) {
  struct sz_request *request = sz_table_remove(&sz_recorder.requests, SZ_KEY(handle));
  if (!request)
    return false;
  if (request->is_active) {
    struct sz_event event = request->event;
    if (event.action != SZ_EVENT_POST_RECEIVE)
      event.action = SZ_EVENT_RELEASED;
    else if (request->may_be_cancelled)
      event.action = SZ_EVENT_CANCELLED, event.peer = SZ_NO_PEER;
    else
      event.action = SZ_EVENT_RECEIVE_RELEASED;
    sz_note(event);
  }
  sz_communicator_release(request->communicator);
  if (request->script)
    free(request->script);
  request->entry.next = spare;
  spare = &request->entry;
  return request->has_twin;
}

static int64_t bytes_in(const MPI_Status *status) {
  int count = 0;
  PMPI_Get_count(status, MPI_BYTE, &count);
  MPI_Count bytes = count;
  if (count == MPI_UNDEFINED)
    PMPI_Get_elements_x((MPI_Status *)status, MPI_BYTE, &bytes);
  return bytes;
}

void sz_note_arrival(enum sz_action action, const MPI_Status *status,
                     const struct sz_communicator *communicator, uint32_t request, uint16_t flags) {
  int peer = sz_world_rank(communicator, status->MPI_SOURCE);
  if (peer == SZ_NO_PEER)
    return;
  sz_note((struct sz_event){.action = (uint16_t)action,
                            .peer = peer,
                            .tag = status->MPI_TAG,
                            .bytes = bytes_in(status),
                            .communicator = communicator->number,
                            .request = request,
                            .flags = flags});
}

static void note_end(struct sz_request *request, const MPI_Status *status) {
  if (!request->is_active)
    return;
  request->is_active = false;
  struct sz_event event = request->event;
  int is_cancelled = 0;
  if (request->may_be_cancelled && status)
    PMPI_Test_cancelled(status, &is_cancelled);
  if (is_cancelled) {
    event.peer = event.action == SZ_EVENT_SEND ? event.peer : SZ_NO_PEER;
    event.action = SZ_EVENT_CANCELLED;
  } else if (event.action == SZ_EVENT_SEND) {
    event.action = SZ_EVENT_SEND_DONE;
  } else if (event.action != SZ_EVENT_POST_RECEIVE) {
    event.action = event.action == SZ_EVENT_COLLECTIVE ? SZ_EVENT_COLLECTIVE_DONE : SZ_EVENT_DONE;
  } else if (!status ||
             (request->ends_as_posted && (request->is_persistent || bytes_in(status) == 0))) {
    event.action = SZ_EVENT_RECEIVE;
  } else {
    sz_note_arrival(SZ_EVENT_RECEIVE, status, request->communicator, event.request, event.flags);
    return;
  }
  sz_note(event);
}

/* A request that the recorder did not see start is a file's, or a generalised one. */
static void complete(MPI_Request handle, const MPI_Status *status) {
  for (bool has_more = handle != MPI_REQUEST_NULL; has_more;) {
    struct sz_request *request = sz_table_find(&sz_recorder.requests, SZ_KEY(handle));
    if (!request) {
      sz_note_bare(SZ_EVENT_UNKNOWN);
      return;
    }
    note_end(request, status);
    has_more = !request->is_persistent && forget(handle);
  }
}

/* For a call that sees a request's end, and leaves the request to a later one. */
static void glimpse(MPI_Request handle, const MPI_Status *status) {
  struct sz_request *request = sz_table_find(&sz_recorder.requests, SZ_KEY(handle));
  if (!request && handle != MPI_REQUEST_NULL)
    sz_note_bare(SZ_EVENT_UNKNOWN);
  for (; request; request = request->has_twin ? sz_table_find_next(&request->entry) : NULL)
    note_end(request, status);
}

/* Lends statuses of our own if the program passed `ignored`. */
static struct waiting prepare(int count, const MPI_Request *handles, int status_count,
                              MPI_Status *statuses, MPI_Status *ignored) {
  struct waiting waiting = {count, handles, NULL, statuses};
  if (count <= 0 || !handles)
    return waiting;
  if (statuses == ignored) {
    waiting.statuses = sz_reserve(&sz_caller->statuses, (size_t)status_count * sizeof *statuses);
    if (!waiting.statuses)
      return (struct waiting){count, handles, NULL, statuses};
  }
  waiting.before = sz_reserve(&sz_caller->handles, (size_t)count * sizeof(MPI_Request));
  for (int i = 0; waiting.before && i < count; i++)
    waiting.before[i] = handles[i];
  return waiting;
}

/* `done` requests ended: those at `places`, or else the first ones. */
static int conclude(const struct waiting *waiting, int result, int done, const int *places) {
  if (!waiting->before || (result == MPI_SUCCESS && done <= 0))
    return result;
  sz_lock();
  for (int i = 0; result == MPI_SUCCESS && i < done; i++)
    complete(waiting->before[places ? places[i] : i], &waiting->statuses[i]);
  for (int i = 0; result != MPI_SUCCESS && i < waiting->count; i++)
    if (waiting->now[i] != waiting->before[i]) {
      forget(waiting->before[i]);
      sz_count_unlogged();
    }
  sz_unlock();
  return result;
}

int sz_wrap_MPI_Wait(MPI_Request *handle, MPI_Status *status) {
  struct waiting waiting = prepare(1, handle, 1, status, MPI_STATUS_IGNORE);
  return conclude(&waiting, SZ_REAL(MPI_Wait)(handle, waiting.statuses), 1, NULL);
}

int sz_wrap_MPI_Test(MPI_Request *handle, int *flag, MPI_Status *status) {
  struct waiting waiting = prepare(1, handle, 1, status, MPI_STATUS_IGNORE);
  int result = SZ_REAL(MPI_Test)(handle, flag, waiting.statuses);
  return conclude(&waiting, result, result == MPI_SUCCESS && *flag, NULL);
}

int sz_wrap_MPI_Waitall(int count, MPI_Request *handles, MPI_Status *statuses) {
  struct waiting waiting = prepare(count, handles, count, statuses, MPI_STATUSES_IGNORE);
  return conclude(&waiting, SZ_REAL(MPI_Waitall)(count, handles, waiting.statuses), count, NULL);
}

int sz_wrap_MPI_Testall(int count, MPI_Request *handles, int *flag, MPI_Status *statuses) {
  struct waiting waiting = prepare(count, handles, count, statuses, MPI_STATUSES_IGNORE);
  int result = SZ_REAL(MPI_Testall)(count, handles, flag, waiting.statuses);
  return conclude(&waiting, result, result == MPI_SUCCESS && *flag ? count : 0, NULL);
}

int sz_wrap_MPI_Waitany(int count, MPI_Request *handles, int *place, MPI_Status *status) {
  struct waiting waiting = prepare(count, handles, 1, status, MPI_STATUS_IGNORE);
  int result = SZ_REAL(MPI_Waitany)(count, handles, place, waiting.statuses);
  return conclude(&waiting, result, result == MPI_SUCCESS && *place != MPI_UNDEFINED, place);
}

int sz_wrap_MPI_Testany(int count, MPI_Request *handles, int *place, int *flag,
                        MPI_Status *status) {
  struct waiting waiting = prepare(count, handles, 1, status, MPI_STATUS_IGNORE);
  int result = SZ_REAL(MPI_Testany)(count, handles, place, flag, waiting.statuses);
  bool has_ended = result == MPI_SUCCESS && *flag && *place != MPI_UNDEFINED;
  return conclude(&waiting, result, has_ended, place);
}

#define SOME(name)                                                                                 \
  int sz_wrap_##name(int count, MPI_Request *handles, int *done, int *places,                      \
                     MPI_Status *statuses) {                                                       \
    struct waiting waiting = prepare(count, handles, count, statuses, MPI_STATUSES_IGNORE);        \
    int result = SZ_REAL(name)(count, handles, done, places, waiting.statuses);                    \
    bool has_ended = result == MPI_SUCCESS && *done != MPI_UNDEFINED;                              \
    return conclude(&waiting, result, has_ended ? *done : 0, places);                              \
  }

SOME(MPI_Waitsome)
SOME(MPI_Testsome)

/* Open MPI may start a persistent request under a new handle. */
static int note_starts(const struct waiting *waiting, int result) {
  sz_lock();
  for (int i = 0; result == MPI_SUCCESS && waiting->before && i < waiting->count; i++) {
    struct sz_request *request = sz_table_find(&sz_recorder.requests, SZ_KEY(waiting->before[i]));
    if (request &&
        (waiting->now[i] == waiting->before[i] ||
         sz_table_insert(&sz_recorder.requests,
                         sz_table_remove(&sz_recorder.requests, SZ_KEY(waiting->before[i])),
                         SZ_KEY(waiting->now[i])))) {
      request->unready_partitions = request->partitions;
      if (request->partitions == 0)
        restart(request);
    }
  }
  sz_unlock();
  return result;
}

int sz_wrap_MPI_Start(MPI_Request *handle) {
  struct waiting waiting = prepare(1, handle, 1, MPI_STATUS_IGNORE, MPI_STATUS_IGNORE);
  return note_starts(&waiting, SZ_REAL(MPI_Start)(handle));
}

int sz_wrap_MPI_Startall(int count, MPI_Request *handles) {
  struct waiting waiting = prepare(count, handles, 1, MPI_STATUS_IGNORE, MPI_STATUS_IGNORE);
  return note_starts(&waiting, SZ_REAL(MPI_Startall)(count, handles));
}

int sz_wrap_MPI_Cancel(MPI_Request *handle) {
  sz_lock();
  struct sz_request *request =
      handle ? sz_table_find(&sz_recorder.requests, SZ_KEY(*handle)) : NULL;
  if (request)
    request->may_be_cancelled = true;
  sz_unlock();
  return SZ_REAL(MPI_Cancel)(handle);
}

int sz_wrap_MPI_Request_free(MPI_Request *handle) {
  sz_lock();
  if (handle && forget(*handle))
    forget(*handle);
  sz_unlock();
  return SZ_REAL(MPI_Request_free)(handle);
}

int sz_wrap_MPI_Request_get_status(MPI_Request handle, int *flag, MPI_Status *status) {
  SZ_NEED_STATUS;
  SZ_CALL_THEN(MPI_Request_get_status, (handle, flag, status), if (*flag) glimpse(handle, status));
}

#if MPI_VERSION >= 4
/* A partitioned message leaves as one, with its last partition: MPI allows that, and MPICH does it.
 */
static void note_ready(MPI_Request handle, int partitions) {
  struct sz_request *request = sz_table_find(&sz_recorder.requests, SZ_KEY(handle));
  if (request && partitions > 0 && (request->unready_partitions -= partitions) == 0)
    restart(request);
}

typedef SZ_MAYBE_CONST(int) partition_list;

SZ_WRAPPER(MPI_Pready, (int partition, MPI_Request handle), (partition, handle),
           note_ready(handle, 1))
SZ_WRAPPER(MPI_Pready_range, (int low, int high, MPI_Request handle), (low, high, handle),
           note_ready(handle, high - low + 1))
SZ_WRAPPER(MPI_Pready_list, (int count, partition_list list, MPI_Request handle),
           (count, list.plain, handle), note_ready(handle, count))
SZ_WRAPPER(MPI_Parrived, (MPI_Request handle, int partition, int *flag), (handle, partition, flag),
           if (*flag) glimpse(handle, NULL))
#endif
