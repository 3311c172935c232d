/* Requests, from their start to the call that sees them end. Only then are a receive's source and
 * size known. */
#include "spy/recorder/wrappers.h"

#include <stdlib.h>
#include <string.h>

struct request {
  struct sz_entry entry;
  struct sz_event event;
  struct sz_communicator *communicator;
  bool is_persistent;
  bool is_active;
  bool may_be_cancelled;
};

/* The arguments of a wait or test, as they were before MPI changed them. */
struct waiting {
  int count;
  const MPI_Request *now;
  MPI_Request *before; /* NULL if there was no memory */
  MPI_Status *statuses;
};

static struct sz_handle_table requests;
static struct sz_entry *spare;

static void start(struct request *request) {
  static uint32_t last_number;
  last_number = last_number == UINT32_MAX ? 1 : last_number + 1;
  request->event.request = last_number;
  request->is_active = true;
  request->may_be_cancelled = false;
}

struct sz_event *sz_open_request(MPI_Request handle, struct sz_communicator *communicator,
                                 bool is_persistent) {
  struct request *request = spare ? (struct request *)spare : malloc(sizeof *request);
  spare = spare ? spare->next : NULL;
  if (!request || !sz_table_insert(&requests, &request->entry, SZ_KEY(handle))) {
    free(request);
    sz_count_unlogged();
    return NULL;
  }
  request->communicator = communicator;
  request->is_persistent = is_persistent;
  communicator->references++;
  start(request);
  request->is_active = !is_persistent;
  return &request->event;
}

static void forget(MPI_Request handle) {
  struct request *request = sz_table_remove(&requests, SZ_KEY(handle));
  if (!request)
    return;
  if (request->is_active)
    sz_note((struct sz_event){
        .action = SZ_RELEASED, .peer = SZ_NO_PEER, .request = request->event.request});
  sz_communicator_release(request->communicator);
  request->entry.next = spare;
  spare = &request->entry;
}

void sz_note_arrival(enum sz_action action, const MPI_Status *status,
                     const struct sz_communicator *communicator, uint32_t request, uint16_t flags) {
  int peer = sz_world_rank(communicator, status->MPI_SOURCE);
  if (peer == SZ_NO_PEER)
    return;
  int count = 0;
  PMPI_Get_count(status, MPI_BYTE, &count);
  MPI_Count bytes = count;
  if (count == MPI_UNDEFINED)
    PMPI_Get_elements_x(status, MPI_BYTE, &bytes);
  sz_note((struct sz_event){.action = (uint16_t)action,
                            .peer = peer,
                            .tag = status->MPI_TAG,
                            .bytes = bytes,
                            .communicator = communicator->number,
                            .request = request,
                            .flags = flags});
}

static void complete(MPI_Request handle, const MPI_Status *status) {
  struct request *request = sz_table_find(&requests, SZ_KEY(handle));
  if (!request || !request->is_active)
    return;
  struct sz_event event = request->event;
  int is_cancelled = 0;
  if (request->may_be_cancelled)
    PMPI_Test_cancelled(status, &is_cancelled);
  if (is_cancelled) {
    event.peer = event.action == SZ_SEND ? event.peer : SZ_NO_PEER;
    event.action = SZ_CANCELLED;
    sz_note(event);
  } else if (event.action == SZ_POST_RECEIVE) {
    sz_note_arrival(SZ_RECEIVE, status, request->communicator, event.request, event.flags);
  } else {
    event.action = event.action == SZ_SEND ? SZ_SEND_DONE : SZ_COLLECTIVE_DONE;
    sz_note(event);
  }
  request->is_active = false;
  if (!request->is_persistent)
    forget(handle);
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

int sz_wrap_Wait(MPI_Request *handle, MPI_Status *status) {
  struct waiting waiting = prepare(1, handle, 1, status, MPI_STATUS_IGNORE);
  return conclude(&waiting, SZ_REAL(Wait)(handle, waiting.statuses), 1, NULL);
}

int sz_wrap_Test(MPI_Request *handle, int *flag, MPI_Status *status) {
  struct waiting waiting = prepare(1, handle, 1, status, MPI_STATUS_IGNORE);
  int result = SZ_REAL(Test)(handle, flag, waiting.statuses);
  return conclude(&waiting, result, result == MPI_SUCCESS && *flag, NULL);
}

int sz_wrap_Waitall(int count, MPI_Request *handles, MPI_Status *statuses) {
  struct waiting waiting = prepare(count, handles, count, statuses, MPI_STATUSES_IGNORE);
  return conclude(&waiting, SZ_REAL(Waitall)(count, handles, waiting.statuses), count, NULL);
}

int sz_wrap_Testall(int count, MPI_Request *handles, int *flag, MPI_Status *statuses) {
  struct waiting waiting = prepare(count, handles, count, statuses, MPI_STATUSES_IGNORE);
  int result = SZ_REAL(Testall)(count, handles, flag, waiting.statuses);
  return conclude(&waiting, result, result == MPI_SUCCESS && *flag ? count : 0, NULL);
}

int sz_wrap_Waitany(int count, MPI_Request *handles, int *place, MPI_Status *status) {
  struct waiting waiting = prepare(count, handles, 1, status, MPI_STATUS_IGNORE);
  int result = SZ_REAL(Waitany)(count, handles, place, waiting.statuses);
  return conclude(&waiting, result, result == MPI_SUCCESS && *place != MPI_UNDEFINED, place);
}

int sz_wrap_Testany(int count, MPI_Request *handles, int *place, int *flag, MPI_Status *status) {
  struct waiting waiting = prepare(count, handles, 1, status, MPI_STATUS_IGNORE);
  int result = SZ_REAL(Testany)(count, handles, place, flag, waiting.statuses);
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

SOME(Waitsome)
SOME(Testsome)

/* Open MPI may start a persistent request under a new handle. */
static int note_starts(const struct waiting *waiting, int result) {
  sz_lock();
  for (int i = 0; result == MPI_SUCCESS && waiting->before && i < waiting->count; i++) {
    struct request *request = sz_table_remove(&requests, SZ_KEY(waiting->before[i]));
    if (request && sz_table_insert(&requests, &request->entry, SZ_KEY(waiting->now[i]))) {
      start(request);
      sz_note(request->event);
    }
  }
  sz_unlock();
  return result;
}

int sz_wrap_Start(MPI_Request *handle) {
  struct waiting waiting = prepare(1, handle, 1, MPI_STATUS_IGNORE, MPI_STATUS_IGNORE);
  return note_starts(&waiting, SZ_REAL(Start)(handle));
}

int sz_wrap_Startall(int count, MPI_Request *handles) {
  struct waiting waiting = prepare(count, handles, 1, MPI_STATUS_IGNORE, MPI_STATUS_IGNORE);
  return note_starts(&waiting, SZ_REAL(Startall)(count, handles));
}

int sz_wrap_Cancel(MPI_Request *handle) {
  sz_lock();
  struct request *request = handle ? sz_table_find(&requests, SZ_KEY(*handle)) : NULL;
  if (request)
    request->may_be_cancelled = true;
  sz_unlock();
  return SZ_REAL(Cancel)(handle);
}

int sz_wrap_Request_free(MPI_Request *handle) {
  sz_lock();
  if (handle)
    forget(*handle);
  sz_unlock();
  return SZ_REAL(Request_free)(handle);
}
