/* Sends, receives and probes. */
#include "spy/recorder/wrappers.h"

#include <stdlib.h>

/* A message that a matching probe took, until it is received. */
struct matched {
  struct sz_entry entry;
  struct sz_communicator *communicator;
};

static SZ_INLINE struct sz_request *note_send(MPI_Comm handle, MPI_Count count, MPI_Datatype type,
                                              int peer, int tag, uint16_t flags,
                                              const MPI_Request *request) {
  struct sz_communicator *communicator = sz_communicator_of(handle);
  peer = communicator ? sz_world_rank(communicator, peer) : SZ_NO_PEER;
  if (peer == SZ_NO_PEER) {
    if (request)
      sz_open_idle_request(*request);
    return NULL;
  }
  struct sz_request *opened = sz_note_start((struct sz_event){.action = SZ_EVENT_SEND,
                                                              .peer = peer,
                                                              .tag = tag,
                                                              .bytes = sz_bytes(count, type),
                                                              .communicator = communicator->number,
                                                              .flags = flags},
                                            request, communicator);
  sz_note_shape(SZ_EVENT_SHAPE_OUT, count, type);
  return opened;
}

static struct sz_request *note_post(struct sz_communicator *communicator, MPI_Count count,
                                    MPI_Datatype type, int peer, int tag,
                                    const MPI_Request *request) {
  if (!communicator || peer == MPI_PROC_NULL) {
    sz_open_idle_request(*request);
    return NULL;
  }
  struct sz_request *opened =
      sz_note_start((struct sz_event){.action = SZ_EVENT_POST_RECEIVE,
                                      .peer = SZ_NO_PEER,
                                      .communicator = communicator->number,
                                      .flags = peer == MPI_ANY_SOURCE ? SZ_FLAG_ANY_SOURCE : 0},
                    request, communicator);
  if (opened) {
    opened->event.peer = peer < 0 ? SZ_NO_PEER : communicator->world_ranks[peer];
    opened->event.tag = tag == MPI_ANY_TAG ? SZ_ANY_TAG : tag;
    opened->event.bytes = sz_bytes(count, type);
  }
  sz_note_shape(SZ_EVENT_SHAPE_IN, count, type);
  return opened;
}

static SZ_INLINE void note_arrival(enum sz_action action,
                                   const struct sz_communicator *communicator, int peer,
                                   const MPI_Status *status) {
  if (communicator)
    sz_note_arrival(action, status, communicator, 0,
                    peer == MPI_ANY_SOURCE ? SZ_FLAG_ANY_SOURCE : 0);
}

static SZ_INLINE void note_receive(const struct sz_communicator *communicator, MPI_Count count,
                                   MPI_Datatype type, int peer, const MPI_Status *status) {
  note_arrival(SZ_EVENT_RECEIVE, communicator, peer, status);
  if (peer != MPI_PROC_NULL)
    sz_note_shape(SZ_EVENT_SHAPE_IN, count, type);
}

static void note_probe(MPI_Comm handle, int peer, const MPI_Status *status,
                       const MPI_Message *message) {
  struct sz_communicator *communicator = sz_communicator_of(handle);
  note_arrival(SZ_EVENT_PROBE, communicator, peer, status);
  if (!message || *message == MPI_MESSAGE_NO_PROC)
    return;
  struct matched *matched = malloc(sizeof *matched);
  if (matched && communicator &&
      sz_table_insert(&sz_recorder.matched_messages, &matched->entry, SZ_KEY(*message))) {
    matched->communicator = communicator;
    communicator->references++;
  } else {
    free(matched);
    sz_count_unlogged();
  }
}

/* With a status if it has been received, else with a request. */
static void note_matched_receive(MPI_Message message, MPI_Count count, MPI_Datatype type,
                                 const MPI_Status *status, const MPI_Request *request) {
  struct matched *matched = sz_table_remove(&sz_recorder.matched_messages, SZ_KEY(message));
  struct sz_communicator *communicator = matched ? matched->communicator : NULL;
  int peer = matched ? 0 : MPI_PROC_NULL;
  if (request)
    note_post(communicator, count, type, peer, MPI_ANY_TAG, request);
  else
    note_receive(communicator, count, type, peer, status);
  sz_communicator_release(communicator);
  free(matched);
}

#define MESSAGE(count_type) count_type count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define ROOM(count_type) void *room, count_type room_count, MPI_Datatype room_type

#define SENDS(name, nonblocking_name, persistent_name, count_type, flags)                          \
  SZ_WRAPPER(name, (const void *data, MESSAGE(count_type)), (data, count, type, peer, tag, comm),  \
             note_send(comm, count, type, peer, tag, flags, NULL))                                 \
  SZ_WRAPPER(nonblocking_name, (const void *data, MESSAGE(count_type), MPI_Request *request),      \
             (data, count, type, peer, tag, comm, request),                                        \
             note_send(comm, count, type, peer, tag, flags, request))                              \
  SZ_WRAPPER(persistent_name, (const void *data, MESSAGE(count_type), MPI_Request *request),       \
             (data, count, type, peer, tag, comm, request),                                        \
             note_send(comm, count, type, peer, tag, flags, request),                              \
             sz_make_persistent(*request))

#define RECEIVES(name, nonblocking_name, persistent_name, count_type)                              \
  int sz_wrap_##name(void *data, MESSAGE(count_type), MPI_Status *status) {                        \
    SZ_NEED_STATUS;                                                                                \
    SZ_CALL_THEN(name, (data, count, type, peer, tag, comm, status),                               \
                 note_receive(sz_communicator_of(comm), count, type, peer, status));               \
  }                                                                                                \
  SZ_WRAPPER(nonblocking_name, (void *data, MESSAGE(count_type), MPI_Request *request),            \
             (data, count, type, peer, tag, comm, request),                                        \
             note_post(sz_communicator_of(comm), count, type, peer, tag, request))                 \
  SZ_WRAPPER(persistent_name, (void *data, MESSAGE(count_type), MPI_Request *request),             \
             (data, count, type, peer, tag, comm, request),                                        \
             note_post(sz_communicator_of(comm), count, type, peer, tag, request),                 \
             sz_make_persistent(*request))

#define MATCHED_RECEIVES(name, nonblocking_name, count_type)                                       \
  int sz_wrap_##name(void *data, count_type count, MPI_Datatype type, MPI_Message *message,        \
                     MPI_Status *status) {                                                         \
    MPI_Message before = message ? *message : MPI_MESSAGE_NULL;                                    \
    SZ_NEED_STATUS;                                                                                \
    SZ_CALL_THEN(name, (data, count, type, message, status),                                       \
                 note_matched_receive(before, count, type, status, NULL));                         \
  }                                                                                                \
  int sz_wrap_##nonblocking_name(void *data, count_type count, MPI_Datatype type,                  \
                                 MPI_Message *message, MPI_Request *request) {                     \
    MPI_Message before = message ? *message : MPI_MESSAGE_NULL;                                    \
    SZ_CALL_THEN(nonblocking_name, (data, count, type, message, request),                          \
                 note_matched_receive(before, count, type, NULL, request));                        \
  }

/* `ending` is `status` or `request`. `start` comes before the call, and `note` after it. */
#define EXCHANGES(name, replacing_name, count_type, ending_type, ending, start, note)              \
  int sz_wrap_##name(const void *data, count_type count, MPI_Datatype type, int target, int tag,   \
                     ROOM(count_type), int source, int source_tag, MPI_Comm comm,                  \
                     ending_type ending) {                                                         \
    start;                                                                                         \
    SZ_CALL_THEN(name,                                                                             \
                 (data, count, type, target, tag, room, room_count, room_type, source, source_tag, \
                  comm, ending),                                                                   \
                 note(room_count, room_type));                                                     \
  }                                                                                                \
  int sz_wrap_##replacing_name(void *data, count_type count, MPI_Datatype type, int target,        \
                               int tag, int source, int source_tag, MPI_Comm comm,                 \
                               ending_type ending) {                                               \
    start;                                                                                         \
    SZ_CALL_THEN(replacing_name,                                                                   \
                 (data, count, type, target, tag, source, source_tag, comm, ending),               \
                 note(count, type));                                                               \
  }

#define NOTE_EXCHANGE(room_count, room_type)                                                       \
  note_send(comm, count, type, target, tag, 0, NULL);                                              \
  note_receive(sz_communicator_of(comm), room_count, room_type, source, status)

#define WRAPPERS(suffix, count_type)                                                               \
  SENDS(MPI_Send##suffix, MPI_Isend##suffix, MPI_Send_init##suffix, count_type, 0)                 \
  SENDS(MPI_Rsend##suffix, MPI_Irsend##suffix, MPI_Rsend_init##suffix, count_type, 0)              \
  SENDS(MPI_Ssend##suffix, MPI_Issend##suffix, MPI_Ssend_init##suffix, count_type,                 \
        SZ_FLAG_SYNCHRONOUS)                                                                       \
  SENDS(MPI_Bsend##suffix, MPI_Ibsend##suffix, MPI_Bsend_init##suffix, count_type,                 \
        SZ_FLAG_BUFFERED)                                                                          \
  RECEIVES(MPI_Recv##suffix, MPI_Irecv##suffix, MPI_Recv_init##suffix, count_type)                 \
  MATCHED_RECEIVES(MPI_Mrecv##suffix, MPI_Imrecv##suffix, count_type)                              \
  EXCHANGES(MPI_Sendrecv##suffix, MPI_Sendrecv_replace##suffix, count_type, MPI_Status *, status,  \
            SZ_NEED_STATUS, NOTE_EXCHANGE)                                                         \
  SZ_WRAPPER(MPI_Buffer_detach##suffix, (void *address, __typeof__(count_type) *size),             \
             (address, size), sz_note_bare(SZ_EVENT_DETACH))

WRAPPERS(, int)

#if MPI_VERSION >= 4
WRAPPERS(_c, MPI_Count)
#endif

#if MPI_VERSION >= 4 || defined(SMPI_H)
/* The two halves end together. MPICH leaves their status empty. */
static void join_halves(struct sz_request *send, struct sz_request *receive) {
  if (send)
    send->has_twin = receive != NULL;
  if (receive)
    receive->ends_as_posted = true;
}

/* A half with MPI_PROC_NULL is left out, unless both are. */
#define START_EXCHANGE(room_count, room_type)                                                      \
  struct sz_request *send = target == MPI_PROC_NULL && source != MPI_PROC_NULL                     \
                                ? NULL                                                             \
                                : note_send(comm, count, type, target, tag, 0, request);           \
  join_halves(send, source == MPI_PROC_NULL ? NULL                                                 \
                                            : note_post(sz_communicator_of(comm), room_count,      \
                                                        room_type, source, source_tag, request))

EXCHANGES(MPI_Isendrecv, MPI_Isendrecv_replace, int, MPI_Request *, request, , START_EXCHANGE)
#endif

#if MPI_VERSION >= 4
EXCHANGES(MPI_Isendrecv_c, MPI_Isendrecv_replace_c, MPI_Count, MPI_Request *, request, ,
          START_EXCHANGE)

/* A partitioned send and receive are matched once, in the order of their creation. So each pair
 * gets a channel of its own, in the place of its communicator. */
static void note_partitioned(struct sz_request *request, int partitions, bool is_send) {
  if (!request)
    return;
  struct sz_event *event = &request->event;
  int self = sz_recorder.record->usage.process.rank;
  const int parts[] = {is_send ? self : event->peer, is_send ? event->peer : self, event->tag};
  uint32_t key = event->communicator;
  for (int i = 0; i < 3; i++)
    key = sz_hash((uint64_t)key * 1000003 + (uint32_t)parts[i] + 1);
  event->communicator = sz_next_number(key, is_send);
  ((struct sz_event *)sz_caller->events.memory)->communicator = event->communicator;
  request->partitions = is_send ? partitions : 0;
  request->ends_as_posted = true;
}

typedef SZ_MAYBE_CONST(void) partitioned_data;

SZ_WRAPPER(MPI_Psend_init,
           (partitioned_data data, int partitions, MESSAGE(MPI_Count), MPI_Info info,
            MPI_Request *request),
           (data.plain, partitions, count, type, peer, tag, comm, info, request),
           note_partitioned(note_send(comm, partitions *count, type, peer, tag, 0, request),
                            partitions, true),
           sz_make_persistent(*request))
SZ_WRAPPER(MPI_Precv_init,
           (void *data, int partitions, MESSAGE(MPI_Count), MPI_Info info, MPI_Request *request),
           (data, partitions, count, type, peer, tag, comm, info, request),
           note_partitioned(note_post(sz_communicator_of(comm), partitions *count, type, peer, tag,
                                      request),
                            partitions, false),
           sz_make_persistent(*request))
#endif

int sz_wrap_MPI_Probe(int peer, int tag, MPI_Comm comm, MPI_Status *status) {
  SZ_NEED_STATUS;
  SZ_CALL_THEN(MPI_Probe, (peer, tag, comm, status), note_probe(comm, peer, status, NULL));
}

int sz_wrap_MPI_Iprobe(int peer, int tag, MPI_Comm comm, int *flag, MPI_Status *status) {
  SZ_NEED_STATUS;
  SZ_CALL_THEN(MPI_Iprobe, (peer, tag, comm, flag, status),
               if (*flag) note_probe(comm, peer, status, NULL));
}

int sz_wrap_MPI_Mprobe(int peer, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status) {
  SZ_NEED_STATUS;
  SZ_CALL_THEN(MPI_Mprobe, (peer, tag, comm, message, status),
               note_probe(comm, peer, status, message));
}

int sz_wrap_MPI_Improbe(int peer, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                        MPI_Status *status) {
  SZ_NEED_STATUS;
  SZ_CALL_THEN(MPI_Improbe, (peer, tag, comm, flag, message, status),
               if (*flag) note_probe(comm, peer, status, message));
}
