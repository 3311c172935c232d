/* MPI's calls that wait for requests, test them, or probe for messages. A list may also hold
 * requests that SimGrid serves itself. */
#include "mpi/completions.h"

#include "accounting/strands.h"
#include "accounting/watchdog.h"
#include "common/fail.h"
#include "mpi/calls.h"
#include "mpi/handles.h"
#include "protocols/messages.h"

#include <math.h>
#include <xbt/config.h>

/* A loop of polls that took no time would never end. */
static const double SHORTEST_POLL_S = 1e-8;

static void spend_poll(double poll_s) {
  sz_spend(poll_s);
  sz_strand_poll(sz_self());
  sz_watchdog_poll(poll_s);
}

void sz_spend_test(void) {
  static double test_s;
  if (test_s == 0)
    test_s = fmax(sg_cfg_get_double("smpi/test"), SHORTEST_POLL_S);
  spend_poll(test_s);
}

static void spend_probe(void) {
  static double probe_s;
  if (probe_s == 0)
    probe_s = fmax(sg_cfg_get_double("smpi/iprobe"), SHORTEST_POLL_S);
  spend_poll(probe_s);
}

static MPI_Status *status_at(MPI_Status *statuses, int index) {
  return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[index];
}

static void set_error(MPI_Status *status, int error) {
  if (status != MPI_STATUS_IGNORE)
    status->MPI_ERROR = error;
}

static void empty_status(MPI_Status *status) {
  sz_message_status(NULL, status);
  set_error(status, MPI_SUCCESS);
}

static bool is_idle(MPI_Request handle) {
  const struct sz_request *request = sz_handle_request(handle);
  return handle == MPI_REQUEST_NULL || (request && !request->is_active);
}

static int conclude(MPI_Request *handle, MPI_Status *status) {
  struct sz_request *request = sz_handle_request(*handle);
  int error = sz_request_conclude(request, status);
  if (!request->is_persistent)
    sz_handle_free(handle);
  return error;
}

static int wait_for(MPI_Request *handle, MPI_Status *status) {
  struct sz_request *request = sz_handle_request(*handle);
  if (is_idle(*handle)) {
    empty_status(status);
    return MPI_SUCCESS;
  }
  if (request) {
    sz_request_wait(request);
    return conclude(handle, status);
  }
  sz_hand_to_simgrid();
  int error = SZ_SIMGRID(PMPI_Wait)(handle, status);
  sz_take_from_simgrid();
  return error;
}

/* Concludes an active request if it is done. */
static bool try_for(MPI_Request *handle, MPI_Status *status, int *error) {
  const struct sz_request *request = sz_handle_request(*handle);
  int is_done = request && request->end.is_done;
  int outcome = MPI_SUCCESS;
  if (is_done) {
    outcome = conclude(handle, status);
  } else if (!request) {
    sz_hand_to_simgrid();
    outcome = SZ_SIMGRID(PMPI_Test)(handle, &is_done, status);
    sz_take_from_simgrid();
  }
  if (outcome != MPI_SUCCESS)
    *error = outcome;
  return is_done;
}

/* The requests of one call, and where its answers go. */
struct list {
  int count;
  MPI_Request *handles;
  int most; /* to conclude */
  int *indices;
  MPI_Status *statuses;
  int error;
  bool sets_errors;
};

/* Returns how many it concluded, or MPI_UNDEFINED if none is active. */
static int try_some(struct list *list) {
  int done = MPI_UNDEFINED;
  for (int i = 0; i < list->count && done < list->most; i++) {
    if (is_idle(list->handles[i]))
      continue;
    done = done == MPI_UNDEFINED ? 0 : done;
    int error = MPI_SUCCESS;
    bool is_done = try_for(&list->handles[i], status_at(list->statuses, done), &error);
    if (error != MPI_SUCCESS)
      list->error = error;
    if (is_done && list->sets_errors)
      set_error(status_at(list->statuses, done), error);
    if (is_done)
      list->indices[done++] = i;
  }
  return done;
}

/* SimGrid's requests wake nobody, so a list with one of them is polled. */
static void await_some(const struct list *list) {
  const struct sz_request *awaited = NULL;
  for (int i = 0; i < list->count; i++) {
    if (is_idle(list->handles[i]))
      continue;
    awaited = sz_handle_request(list->handles[i]);
    if (!awaited || awaited->end.is_done) {
      sz_spend_test();
      sz_requests_progress();
      return;
    }
  }
  sz_requests_step(awaited);
}

static int collect(const char *name, struct list *list, bool waits) {
  sz_enter(name);
  if (!waits)
    sz_requests_progress();
  int done = try_some(list);
  for (; waits && done == 0; done = try_some(list))
    await_some(list);
  if (done == 0)
    sz_spend_test();
  sz_leave();
  return done;
}

static int collect_one(const char *name, int count, MPI_Request *handles, bool waits, int *index,
                       int *flag, MPI_Status *status) {
  struct list list = {count, handles, 1, index, status, MPI_SUCCESS, false};
  *index = MPI_UNDEFINED;
  int done = collect(name, &list, waits);
  *flag = done != 0;
  if (done == MPI_UNDEFINED)
    empty_status(status);
  return list.error;
}

static int collect_some(const char *name, struct list list, bool waits, int *done) {
  *done = collect(name, &list, waits);
  return list.error == MPI_SUCCESS ? MPI_SUCCESS : MPI_ERR_IN_STATUS;
}

int PMPI_Wait(MPI_Request *handle, MPI_Status *status) {
  if (!sz_messages_are_ours() || !handle)
    return SZ_SIMGRID(PMPI_Wait)(handle, status);
  sz_enter("MPI_Wait");
  int error = wait_for(handle, status);
  sz_leave();
  return error;
}

static int wait_for_all(int count, MPI_Request *handles, MPI_Status *statuses) {
  int error = MPI_SUCCESS;
  for (int i = 0; i < count; i++) {
    int own = wait_for(&handles[i], status_at(statuses, i));
    set_error(status_at(statuses, i), own);
    if (own != MPI_SUCCESS)
      error = MPI_ERR_IN_STATUS;
  }
  return error;
}

int PMPI_Waitall(int count, MPI_Request handles[], MPI_Status statuses[]) {
  if (!sz_messages_are_ours())
    return SZ_SIMGRID(PMPI_Waitall)(count, handles, statuses);
  sz_enter("MPI_Waitall");
  int error = wait_for_all(count, handles, statuses);
  sz_leave();
  return error;
}

int PMPI_Waitany(int count, MPI_Request handles[], int *index, MPI_Status *status) {
  if (!sz_messages_are_ours() || !index)
    return SZ_SIMGRID(PMPI_Waitany)(count, handles, index, status);
  return collect_one("MPI_Waitany", count, handles, true, index, &(int){0}, status);
}

int PMPI_Waitsome(int count, MPI_Request handles[], int *done, int *indices,
                  MPI_Status statuses[]) {
  if (!sz_messages_are_ours() || !done)
    return SZ_SIMGRID(PMPI_Waitsome)(count, handles, done, indices, statuses);
  struct list list = {count, handles, count, indices, statuses, MPI_SUCCESS, true};
  return collect_some("MPI_Waitsome", list, true, done);
}

int PMPI_Test(MPI_Request *handle, int *flag, MPI_Status *status) {
  if (!sz_messages_are_ours() || !handle || !flag)
    return SZ_SIMGRID(PMPI_Test)(handle, flag, status);
  return collect_one("MPI_Test", 1, handle, false, &(int){0}, flag, status);
}

int PMPI_Testany(int count, MPI_Request handles[], int *index, int *flag, MPI_Status *status) {
  if (!sz_messages_are_ours() || !index || !flag)
    return SZ_SIMGRID(PMPI_Testany)(count, handles, index, flag, status);
  return collect_one("MPI_Testany", count, handles, false, index, flag, status);
}

int PMPI_Testsome(int count, MPI_Request handles[], int *done, int *indices,
                  MPI_Status statuses[]) {
  if (!sz_messages_are_ours() || !done)
    return SZ_SIMGRID(PMPI_Testsome)(count, handles, done, indices, statuses);
  struct list list = {count, handles, count, indices, statuses, MPI_SUCCESS, true};
  return collect_some("MPI_Testsome", list, false, done);
}

/* SimGrid cannot say whether a request of its own is done without concluding it. */
static bool are_all_done(int count, MPI_Request *handles, MPI_Status *statuses, int *error) {
  for (int i = 0; i < count; i++) {
    const struct sz_request *request = sz_handle_request(handles[i]);
    if (request && request->is_active && !request->end.is_done)
      return false;
  }
  for (int i = 0; i < count; i++)
    if (!is_idle(handles[i]) && !sz_handle_request(handles[i]) &&
        !try_for(&handles[i], status_at(statuses, i), error))
      return false;
  return true;
}

int PMPI_Testall(int count, MPI_Request *handles, int *flag, MPI_Status *statuses) {
  if (!sz_messages_are_ours() || !flag)
    return SZ_SIMGRID(PMPI_Testall)(count, handles, flag, statuses);
  sz_enter("MPI_Testall");
  sz_requests_progress();
  int error = MPI_SUCCESS;
  *flag = are_all_done(count, handles, statuses, &error);
  if (!*flag)
    sz_spend_test();
  else if (error == MPI_SUCCESS)
    error = wait_for_all(count, handles, statuses);
  sz_leave();
  return error;
}

int PMPI_Request_get_status(MPI_Request handle, int *flag, MPI_Status *status) {
  const struct sz_request *request = sz_handle_request(handle);
  if (!request || !flag)
    return SZ_SIMGRID(PMPI_Request_get_status)(handle, flag, status);
  sz_enter("MPI_Request_get_status");
  sz_requests_progress();
  *flag = !request->is_active || request->end.is_done;
  if (*flag)
    sz_request_deliver(request, status);
  else
    sz_spend_test();
  sz_leave();
  return MPI_SUCCESS;
}

int PMPI_Request_free(MPI_Request *handle) {
  if (!handle || !sz_handle_request(*handle))
    return SZ_SIMGRID(PMPI_Request_free)(handle);
  sz_enter("MPI_Request_free");
  sz_handle_free(handle);
  sz_leave();
  return MPI_SUCCESS;
}

int PMPI_Cancel(MPI_Request *handle) {
  struct sz_request *request = handle ? sz_handle_request(*handle) : NULL;
  if (!request)
    return SZ_SIMGRID(PMPI_Cancel)(handle);
  if (request->is_active && !request->partner &&
      (sz_matching_withdraw(&request->end) || sz_matching_recall(&request->end)))
    request->is_cancelled = request->end.is_done = true;
  return MPI_SUCCESS;
}

/* With `taken`, no other receive gets the message. */
static bool probe(const char *name, const struct sz_transfer *wanted, bool waits,
                  MPI_Message *taken, MPI_Status *status) {
  sz_enter(name);
  struct sz_request *request = sz_request_new(wanted);
  sz_requests_progress();
  const struct sz_message *message = sz_matching_peek(&request->end);
  for (; waits && !message; message = sz_matching_peek(&request->end))
    sz_requests_step(request);
  if (message) {
    sz_strand_await(request->end.rank, &message->moment);
    sz_message_status(message, status);
  }
  if (taken)
    *taken = sz_matching_take(&request->end);
  spend_probe();
  sz_request_free(request);
  sz_leave();
  return message != NULL;
}

static bool is_our_probe(const struct sz_transfer *wanted) {
  return sz_messages_are_ours() && wanted->peer != MPI_PROC_NULL && sz_transfer_is_sound(wanted);
}

int PMPI_Probe(int source, int tag, MPI_Comm comm, MPI_Status *status) {
  struct sz_transfer wanted = {SZ_RECEIVE, NULL, 0, MPI_BYTE, source, tag, comm, false};
  if (!is_our_probe(&wanted))
    return SZ_SIMGRID(PMPI_Probe)(source, tag, comm, status);
  probe("MPI_Probe", &wanted, true, NULL, status);
  return MPI_SUCCESS;
}

int PMPI_Iprobe(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
  struct sz_transfer wanted = {SZ_RECEIVE, NULL, 0, MPI_BYTE, source, tag, comm, false};
  if (!is_our_probe(&wanted) || !flag)
    return SZ_SIMGRID(PMPI_Iprobe)(source, tag, comm, flag, status);
  *flag = probe("MPI_Iprobe", &wanted, false, NULL, status);
  return MPI_SUCCESS;
}

static int probe_matched(const char *name, struct sz_transfer wanted, bool waits, int *flag,
                         MPI_Message *message, MPI_Status *status) {
  if (!sz_messages_are_ours())
    sz_fail("SimGrid lacks %s, so it needs the runtime's messages", name);
  *message = MPI_MESSAGE_NO_PROC;
  if (!is_our_probe(&wanted)) /* SimGrid answers for MPI_PROC_NULL, and names a fault */
    return MPI_Iprobe(wanted.peer, wanted.tag, wanted.comm, flag, status);
  *flag = probe(name, &wanted, waits, message, status);
  return MPI_SUCCESS;
}

int PMPI_Mprobe(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
  struct sz_transfer wanted = {SZ_RECEIVE, NULL, 0, MPI_BYTE, source, tag, comm, false};
  return probe_matched("MPI_Mprobe", wanted, true, &(int){0}, message, status);
}

int PMPI_Improbe(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                 MPI_Status *status) {
  struct sz_transfer wanted = {SZ_RECEIVE, NULL, 0, MPI_BYTE, source, tag, comm, false};
  return probe_matched("MPI_Improbe", wanted, false, flag, message, status);
}
