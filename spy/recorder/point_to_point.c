#include "spy/recorder/wrappers.h"

#include <stdlib.h>

/* A message that a matching probe took, until it is received. */
struct matched {
  struct sz_entry entry;
  struct sz_communicator *communicator;
};

static struct sz_handle_table matched_messages;

static struct sz_event post_event(const struct sz_communicator *communicator, int peer) {
  return (struct sz_event){.action = SZ_POST_RECEIVE,
                           .peer = SZ_NO_PEER,
                           .communicator = communicator->number,
                           .flags = peer == MPI_ANY_SOURCE ? SZ_ANY_SOURCE : 0};
}

static SZ_INLINE void note_send(MPI_Comm handle, int64_t bytes, int peer, int tag, uint16_t flags,
                                const MPI_Request *request, bool is_persistent) {
  sz_lock();
  struct sz_communicator *communicator = sz_communicator_of(handle);
  peer = communicator ? sz_world_rank(communicator, peer) : SZ_NO_PEER;
  if (peer != SZ_NO_PEER)
    sz_note_start((struct sz_event){.action = SZ_SEND,
                                    .peer = peer,
                                    .tag = tag,
                                    .bytes = bytes,
                                    .communicator = communicator->number,
                                    .flags = flags},
                  request, communicator, is_persistent);
  sz_unlock();
}

static void note_post(MPI_Comm handle, int peer, MPI_Request request, bool is_persistent) {
  sz_lock();
  struct sz_communicator *communicator = sz_communicator_of(handle);
  if (communicator && peer != MPI_PROC_NULL)
    sz_note_start(post_event(communicator, peer), &request, communicator, is_persistent);
  sz_unlock();
}

static SZ_INLINE void note_arrival(enum sz_action action, MPI_Comm handle, int peer,
                                   const MPI_Status *status) {
  sz_lock();
  const struct sz_communicator *communicator = sz_communicator_of(handle);
  if (communicator)
    sz_note_arrival(action, status, communicator, 0, peer == MPI_ANY_SOURCE ? SZ_ANY_SOURCE : 0);
  sz_unlock();
}

static void note_exchange(MPI_Comm handle, int64_t bytes, int target, int tag, int source,
                          const MPI_Status *status) {
  note_send(handle, bytes, target, tag, 0, NULL, false);
  note_arrival(SZ_RECEIVE, handle, source, status);
}

static void note_match(MPI_Comm handle, MPI_Message message) {
  if (message == MPI_MESSAGE_NO_PROC)
    return;
  sz_lock();
  struct matched *matched = malloc(sizeof *matched);
  struct sz_communicator *communicator = sz_communicator_of(handle);
  if (matched && communicator &&
      sz_table_insert(&matched_messages, &matched->entry, SZ_KEY(message))) {
    matched->communicator = communicator;
    communicator->references++;
  } else {
    free(matched);
    sz_count_unlogged();
  }
  sz_unlock();
}

/* With a status if it has been received, else with a request. */
static void note_matched_receive(MPI_Message message, const MPI_Status *status,
                                 const MPI_Request *request) {
  sz_lock();
  struct matched *matched = sz_table_remove(&matched_messages, SZ_KEY(message));
  if (matched) {
    if (request)
      sz_note_start(post_event(matched->communicator, 0), request, matched->communicator, false);
    else
      sz_note_arrival(SZ_RECEIVE, status, matched->communicator, 0, 0);
    sz_communicator_release(matched->communicator);
  }
  free(matched);
  sz_unlock();
}

/* The wrapper's body: makes the real call and, if it succeeded, the note. */
#define CALL_THEN(name, arguments, note)                                                           \
  int result = SZ_REAL(name)(SZ_UNPACK arguments);                                                 \
  if (result == MPI_SUCCESS)                                                                       \
    (note);                                                                                        \
  return result

#define NEED_STATUS                                                                                \
  MPI_Status own_status;                                                                           \
  status = status == MPI_STATUS_IGNORE ? &own_status : status

#define SEND(name, count_type, flags)                                                              \
  int sz_wrap_##name(const void *data, count_type count, MPI_Datatype type, int peer, int tag,     \
                     MPI_Comm comm) {                                                              \
    CALL_THEN(name, (data, count, type, peer, tag, comm),                                          \
              note_send(comm, sz_bytes(count, type), peer, tag, flags, NULL, false));              \
  }

#define SEND_REQUEST(name, count_type, flags, is_persistent)                                       \
  int sz_wrap_##name(const void *data, count_type count, MPI_Datatype type, int peer, int tag,     \
                     MPI_Comm comm, MPI_Request *request) {                                        \
    CALL_THEN(name, (data, count, type, peer, tag, comm, request),                                 \
              note_send(comm, sz_bytes(count, type), peer, tag, flags, request, is_persistent));   \
  }

#define RECEIVE(name, count_type)                                                                  \
  int sz_wrap_##name(void *data, count_type count, MPI_Datatype type, int peer, int tag,           \
                     MPI_Comm comm, MPI_Status *status) {                                          \
    NEED_STATUS;                                                                                   \
    CALL_THEN(name, (data, count, type, peer, tag, comm, status),                                  \
              note_arrival(SZ_RECEIVE, comm, peer, status));                                       \
  }

#define RECEIVE_REQUEST(name, count_type, is_persistent)                                           \
  int sz_wrap_##name(void *data, count_type count, MPI_Datatype type, int peer, int tag,           \
                     MPI_Comm comm, MPI_Request *request) {                                        \
    CALL_THEN(name, (data, count, type, peer, tag, comm, request),                                 \
              note_post(comm, peer, *request, is_persistent));                                     \
  }

#define MATCHED_RECEIVES(name, nonblocking_name, count_type)                                       \
  int sz_wrap_##name(void *data, count_type count, MPI_Datatype type, MPI_Message *message,        \
                     MPI_Status *status) {                                                         \
    MPI_Message before = message ? *message : MPI_MESSAGE_NULL;                                    \
    NEED_STATUS;                                                                                   \
    CALL_THEN(name, (data, count, type, message, status),                                          \
              note_matched_receive(before, status, NULL));                                         \
  }                                                                                                \
  int sz_wrap_##nonblocking_name(void *data, count_type count, MPI_Datatype type,                  \
                                 MPI_Message *message, MPI_Request *request) {                     \
    MPI_Message before = message ? *message : MPI_MESSAGE_NULL;                                    \
    CALL_THEN(nonblocking_name, (data, count, type, message, request),                             \
              note_matched_receive(before, NULL, request));                                        \
  }

#define EXCHANGES(name, replacing_name, count_type)                                                \
  int sz_wrap_##name(const void *data, count_type count, MPI_Datatype type, int target, int tag,   \
                     void *room, count_type room_count, MPI_Datatype room_type, int source,        \
                     int source_tag, MPI_Comm comm, MPI_Status *status) {                          \
    NEED_STATUS;                                                                                   \
    CALL_THEN(name,                                                                                \
              (data, count, type, target, tag, room, room_count, room_type, source, source_tag,    \
               comm, status),                                                                      \
              note_exchange(comm, sz_bytes(count, type), target, tag, source, status));            \
  }                                                                                                \
  int sz_wrap_##replacing_name(void *data, count_type count, MPI_Datatype type, int target,        \
                               int tag, int source, int source_tag, MPI_Comm comm,                 \
                               MPI_Status *status) {                                               \
    NEED_STATUS;                                                                                   \
    CALL_THEN(replacing_name, (data, count, type, target, tag, source, source_tag, comm, status),  \
              note_exchange(comm, sz_bytes(count, type), target, tag, source, status));            \
  }

#define WRAPPERS(suffix, count_type)                                                               \
  SEND(Send##suffix, count_type, 0)                                                                \
  SEND(Ssend##suffix, count_type, SZ_SYNCHRONOUS)                                                  \
  SEND(Bsend##suffix, count_type, SZ_BUFFERED)                                                     \
  SEND(Rsend##suffix, count_type, 0)                                                               \
  SEND_REQUEST(Isend##suffix, count_type, 0, false)                                                \
  SEND_REQUEST(Issend##suffix, count_type, SZ_SYNCHRONOUS, false)                                  \
  SEND_REQUEST(Ibsend##suffix, count_type, SZ_BUFFERED, false)                                     \
  SEND_REQUEST(Irsend##suffix, count_type, 0, false)                                               \
  SEND_REQUEST(Send_init##suffix, count_type, 0, true)                                             \
  SEND_REQUEST(Ssend_init##suffix, count_type, SZ_SYNCHRONOUS, true)                               \
  SEND_REQUEST(Bsend_init##suffix, count_type, SZ_BUFFERED, true)                                  \
  SEND_REQUEST(Rsend_init##suffix, count_type, 0, true)                                            \
  RECEIVE(Recv##suffix, count_type)                                                                \
  RECEIVE_REQUEST(Irecv##suffix, count_type, false)                                                \
  RECEIVE_REQUEST(Recv_init##suffix, count_type, true)                                             \
  MATCHED_RECEIVES(Mrecv##suffix, Imrecv##suffix, count_type)                                      \
  EXCHANGES(Sendrecv##suffix, Sendrecv_replace##suffix, count_type)

WRAPPERS(, int)
#if MPI_VERSION >= 4
WRAPPERS(_c, MPI_Count)
#endif

int sz_wrap_Probe(int peer, int tag, MPI_Comm comm, MPI_Status *status) {
  NEED_STATUS;
  CALL_THEN(Probe, (peer, tag, comm, status), note_arrival(SZ_PROBE, comm, peer, status));
}

int sz_wrap_Iprobe(int peer, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
  NEED_STATUS;
  int result = SZ_REAL(Iprobe)(peer, tag, comm, flag, status);
  if (result == MPI_SUCCESS && *flag)
    note_arrival(SZ_PROBE, comm, peer, status);
  return result;
}

int sz_wrap_Mprobe(int peer, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
  NEED_STATUS;
  int result = SZ_REAL(Mprobe)(peer, tag, comm, message, status);
  if (result == MPI_SUCCESS) {
    note_arrival(SZ_PROBE, comm, peer, status);
    note_match(comm, *message);
  }
  return result;
}

int sz_wrap_Improbe(int peer, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                    MPI_Status *status) {
  NEED_STATUS;
  int result = SZ_REAL(Improbe)(peer, tag, comm, flag, message, status);
  if (result == MPI_SUCCESS && *flag) {
    note_arrival(SZ_PROBE, comm, peer, status);
    note_match(comm, *message);
  }
  return result;
}
