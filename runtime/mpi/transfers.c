/* MPI's calls that start a send or a receive. One with a wrong argument goes to SimGrid, which
 * names the fault. */
#include "mpi/calls.h"
#include "mpi/errors.h"
#include "mpi/handles.h"
#include "protocols/messages.h"

#include <simgrid/version.h>

static bool is_ours(const struct sz_transfer *transfer) {
  return sz_messages_are_ours() && sz_transfer_is_sound(transfer);
}

static struct sz_request *started(const struct sz_transfer *transfer, bool is_blocking) {
  struct sz_request *request = sz_request_new(transfer);
  sz_request_start(request, is_blocking);
  return request;
}

static int see_through(struct sz_request *request, MPI_Status *status) {
  sz_request_wait(request);
  int error = sz_request_conclude(request, status);
  sz_request_free(request);
  return error;
}

enum manner { AT_ONCE, IMMEDIATE, PERSISTENT };

/* Returns SZ_NOT_OURS for a call that SimGrid must serve. */
enum { SZ_NOT_OURS = -1 };

static int serve(const char *name, struct sz_transfer transfer, enum manner manner,
                 MPI_Request *handle, MPI_Status *status) {
  if (!sz_messages_are_ours())
    return SZ_NOT_OURS;
  sz_enter(name);
  int error = MPI_SUCCESS;
  if (!is_ours(&transfer) || (manner != AT_ONCE && !handle)) {
    error = SZ_NOT_OURS;
  } else if (manner == AT_ONCE) {
    error = see_through(started(&transfer, true), status);
  } else if (manner == IMMEDIATE) {
    *handle = sz_handle_new(started(&transfer, false));
  } else {
    struct sz_request *request = sz_request_new(&transfer);
    request->is_persistent = true;
    *handle = sz_handle_new(request);
  }
  sz_leave();
  return error;
}

#define TRANSFER(kind) ((struct sz_transfer){kind, data, count, type, peer, tag, comm, false})

#define BLOCKING_SEND(call, kind)                                                                  \
  int P##call(const void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm) {  \
    int error = serve(#call, TRANSFER(kind), AT_ONCE, NULL, MPI_STATUS_IGNORE);                    \
    return error != SZ_NOT_OURS ? error : SZ_SIMGRID(P##call)(data, count, type, peer, tag, comm); \
  }

#define WITH_REQUEST(call, buffer, kind, manner)                                                   \
  int P##call(buffer data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,         \
              MPI_Request *handle) {                                                               \
    int error = serve(#call, TRANSFER(kind), manner, handle, MPI_STATUS_IGNORE);                   \
    return error != SZ_NOT_OURS ? error                                                            \
                                : SZ_SIMGRID(P##call)(data, count, type, peer, tag, comm, handle); \
  }

BLOCKING_SEND(MPI_Send, SZ_SEND)
BLOCKING_SEND(MPI_Rsend, SZ_SEND)
BLOCKING_SEND(MPI_Ssend, SZ_SYNCHRONOUS_SEND)
BLOCKING_SEND(MPI_Bsend, SZ_BUFFERED_SEND)
WITH_REQUEST(MPI_Isend, const void *, SZ_SEND, IMMEDIATE)
WITH_REQUEST(MPI_Irsend, const void *, SZ_SEND, IMMEDIATE)
WITH_REQUEST(MPI_Issend, const void *, SZ_SYNCHRONOUS_SEND, IMMEDIATE)
WITH_REQUEST(MPI_Ibsend, const void *, SZ_BUFFERED_SEND, IMMEDIATE)
WITH_REQUEST(MPI_Irecv, void *, SZ_RECEIVE, IMMEDIATE)
WITH_REQUEST(MPI_Send_init, const void *, SZ_SEND, PERSISTENT)
WITH_REQUEST(MPI_Rsend_init, const void *, SZ_SEND, PERSISTENT)
WITH_REQUEST(MPI_Ssend_init, const void *, SZ_SYNCHRONOUS_SEND, PERSISTENT)
WITH_REQUEST(MPI_Bsend_init, const void *, SZ_BUFFERED_SEND, PERSISTENT)
WITH_REQUEST(MPI_Recv_init, void *, SZ_RECEIVE, PERSISTENT)

int PMPI_Recv(void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,
              MPI_Status *status) {
  int error = serve("MPI_Recv", TRANSFER(SZ_RECEIVE), AT_ONCE, NULL, status);
  return error != SZ_NOT_OURS ? error
                              : SZ_SIMGRID(PMPI_Recv)(data, count, type, peer, tag, comm, status);
}

/* A send takes its copy of the data as it starts, so the two may use one buffer. */
static int swap(const char *name, struct sz_transfer out, struct sz_transfer in, MPI_Status *status,
                MPI_Request *handle) {
  if (!sz_messages_are_ours())
    return SZ_NOT_OURS;
  sz_enter(name);
  int error = SZ_NOT_OURS;
  if (is_ours(&out) && is_ours(&in)) {
    struct sz_request *receive = started(&in, false);
    struct sz_request *send = started(&out, false);
    if (handle) {
      sz_request_couple(receive, send);
      *handle = sz_handle_new(receive);
      error = MPI_SUCCESS;
    } else {
      see_through(send, MPI_STATUS_IGNORE);
      error = see_through(receive, status);
    }
  }
  sz_leave();
  return error;
}

/* An older SimGrid lacks the immediate swaps. */
#define HAND_OVER(call, ...)                                                                       \
  (SZ_SIMGRID(P##call) ? SZ_SIMGRID(P##call)(__VA_ARGS__) : sz_raise(#call, comm, MPI_ERR_ARG))

#define SENDRECV(call, last_parameter, last, status, handle)                                       \
  int P##call(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,          \
              void *data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm,          \
              last_parameter last) {                                                               \
    struct sz_transfer send = {SZ_SEND, out, out_count, out_type, to, out_tag, comm, false};       \
    int error = swap(#call, send, TRANSFER(SZ_RECEIVE), status, handle);                           \
    return error != SZ_NOT_OURS ? error                                                            \
                                : HAND_OVER(call, out, out_count, out_type, to, out_tag, data,     \
                                            count, type, peer, tag, comm, last);                   \
  }

#define SENDRECV_REPLACE(call, last_parameter, last, status, handle)                               \
  int P##call(void *data, int count, MPI_Datatype type, int to, int out_tag, int peer, int tag,    \
              MPI_Comm comm, last_parameter last) {                                                \
    struct sz_transfer send = {SZ_SEND, data, count, type, to, out_tag, comm, false};              \
    int error = swap(#call, send, TRANSFER(SZ_RECEIVE), status, handle);                           \
    return error != SZ_NOT_OURS                                                                    \
               ? error                                                                             \
               : HAND_OVER(call, data, count, type, to, out_tag, peer, tag, comm, last);           \
  }

SENDRECV(MPI_Sendrecv, MPI_Status *, status, status, NULL)
SENDRECV_REPLACE(MPI_Sendrecv_replace, MPI_Status *, status, status, NULL)
SENDRECV(MPI_Isendrecv, MPI_Request *, handle, MPI_STATUS_IGNORE, handle)
SENDRECV_REPLACE(MPI_Isendrecv_replace, MPI_Request *, handle, MPI_STATUS_IGNORE, handle)
#if SIMGRID_VERSION < 33500
__typeof__(PMPI_Isendrecv) MPI_Isendrecv __attribute__((alias("PMPI_Isendrecv")));
__typeof__(PMPI_Isendrecv_replace) MPI_Isendrecv_replace
    __attribute__((alias("PMPI_Isendrecv_replace")));
#endif

/* MPI_MESSAGE_NO_PROC is MPI_MESSAGE_NULL in SimGrid. */
static int receive_probed(const char *name, void *data, int count, MPI_Datatype type,
                          MPI_Message *message, MPI_Request *handle, MPI_Status *status) {
  struct sz_message *probed = *message;
  int peer = probed ? probed->from->number : MPI_PROC_NULL, tag = MPI_ANY_TAG;
  MPI_Comm comm = MPI_COMM_WORLD;
  if (!is_ours(&TRANSFER(SZ_RECEIVE)))
    return sz_raise(name, comm, MPI_ERR_ARG);
  sz_enter(name);
  struct sz_request *request = sz_request_new(&TRANSFER(SZ_RECEIVE));
  request->probed = probed;
  *message = MPI_MESSAGE_NULL;
  sz_request_start(request, !handle);
  int error = handle ? MPI_SUCCESS : see_through(request, status);
  if (handle)
    *handle = sz_handle_new(request);
  sz_leave();
  return sz_raise(name, comm, error);
}

int PMPI_Mrecv(void *data, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status) {
  return receive_probed("MPI_Mrecv", data, count, type, message, NULL, status);
}

int PMPI_Imrecv(void *data, int count, MPI_Datatype type, MPI_Message *message,
                MPI_Request *handle) {
  return receive_probed("MPI_Imrecv", data, count, type, message, handle, MPI_STATUS_IGNORE);
}

int PMPI_Buffer_detach(void *buffer, int *size) {
  if (sz_messages_are_ours()) {
    sz_enter("MPI_Buffer_detach");
    sz_requests_wait_buffered();
    sz_leave();
  }
  return SZ_SIMGRID(PMPI_Buffer_detach)(buffer, size);
}

int PMPI_Start(MPI_Request *handle) {
  struct sz_request *request = handle ? sz_handle_request(*handle) : NULL;
  if (!request)
    return SZ_SIMGRID(PMPI_Start)(handle);
  if (!request->is_persistent || request->is_active)
    return MPI_ERR_REQUEST;
  sz_enter("MPI_Start");
  sz_request_start(request, false);
  sz_leave();
  return MPI_SUCCESS;
}

int PMPI_Startall(int count, MPI_Request *handles) {
  if (!sz_messages_are_ours() || !handles)
    return SZ_SIMGRID(PMPI_Startall)(count, handles);
  sz_enter("MPI_Startall");
  int error = MPI_SUCCESS;
  for (int i = 0; i < count && error == MPI_SUCCESS; i++)
    error = PMPI_Start(&handles[i]);
  sz_leave();
  return error;
}
