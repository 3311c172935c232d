/* A log's events as OTF2's records, with the sizes that Score-P would give its collectives. */
#include "spy/otf2/write.h"

#include "common/fail.h"
#include "spy/otf2/write_definitions.h"

#include <stdlib.h>

struct thread {
  OTF2_EvtWriter *writer;
  uint64_t now_ns;
};

struct totals {
  uint64_t sent, received;
};

static OTF2_Archive *archive;
static OTF2_AttributeList *attributes; /* writing a record empties it */

/* Of the rank that is being written: */
static struct sz_trace trace;
static int rank;
static int64_t offset_ns;
static struct thread threads[SZ_MOST_THREADS];
static struct sz_handle_table started_collectives;

static struct thread *thread_numbered(int number) {
  struct thread *thread = &threads[number % SZ_MOST_THREADS];
  if (!thread->writer)
    thread->writer = OTF2_Archive_GetEvtWriter(archive, sz_location_of(rank, number));
  return thread;
}

/* OTF2 lets no thread's time go back. */
static void move_to(struct thread *thread, int64_t time_ns) {
  if (offset_ns + time_ns > (int64_t)thread->now_ns)
    thread->now_ns = (uint64_t)(offset_ns + time_ns);
}

#define WRITE(thread, record, ...)                                                                 \
  OTF2_EvtWriter_##record((thread)->writer, attributes, (thread)->now_ns, ##__VA_ARGS__)

static void add_field(enum sz_field field, int64_t value) {
  if (value)
    OTF2_AttributeList_AddInt64(attributes, field, value);
}

static void add_flags(const struct sz_event *event) {
  add_field(SZ_FLAGS_FIELD, event->flags & ~SZ_FLAG_SAME_CALL);
}

static uint64_t sum_of_blocks(const struct sz_event *collective, enum sz_action side) {
  uint64_t sum = 0;
  for (const struct sz_event *block = collective; (block = sz_next_part(&trace, block, side));)
    sum += (uint64_t)block->bytes;
  return sum;
}

static struct totals totals_of(const struct sz_event *event) {
  const struct sz_written_communicator *communicator = sz_written_communicator(event->communicator);
  uint64_t one = (uint64_t)event->bytes, all = one * communicator->size;
  uint64_t own = sz_place_in(communicator, rank);
  uint64_t out = sum_of_blocks(event, SZ_EVENT_BLOCK_OUT);
  uint64_t in = sum_of_blocks(event, SZ_EVENT_BLOCK_IN);
  bool is_root = event->peer == (event->flags & SZ_FLAG_BETWEEN_GROUPS ? rank : (int)own);
  switch (sz_operation_of(event)) {
  case OTF2_COLLECTIVE_OP_BCAST:
  case OTF2_COLLECTIVE_OP_SCATTER:
    return (struct totals){.sent = is_root ? all : 0, .received = one};
  case OTF2_COLLECTIVE_OP_REDUCE:
  case OTF2_COLLECTIVE_OP_GATHER:
    return (struct totals){.sent = one, .received = is_root ? all : 0};
  case OTF2_COLLECTIVE_OP_SCAN:
    return (struct totals){.sent = all - own * one, .received = (own + 1) * one};
  case OTF2_COLLECTIVE_OP_EXSCAN:
    return (struct totals){.sent = all - (own + 1) * one, .received = own * one};
  case OTF2_COLLECTIVE_OP_GATHERV:
    return (struct totals){.sent = one, .received = in};
  case OTF2_COLLECTIVE_OP_ALLGATHERV:
    return (struct totals){.sent = all, .received = in};
  case OTF2_COLLECTIVE_OP_SCATTERV:
  case OTF2_COLLECTIVE_OP_REDUCE_SCATTER:
    for (const struct sz_event *block = event;
         (block = sz_next_part(&trace, block, SZ_EVENT_BLOCK_OUT));)
      in = block->peer == (int)own ? (uint64_t)block->bytes : in;
    if (event->tag == SZ_TRACED_SCATTERV)
      return (struct totals){.sent = out, .received = is_root ? in : one};
    return (struct totals){.sent = out, .received = in * communicator->size};
  case OTF2_COLLECTIVE_OP_ALLTOALLV:
  case OTF2_COLLECTIVE_OP_ALLTOALLW:
    return (struct totals){.sent = out, .received = in};
  default:
    return (struct totals){.sent = all, .received = all};
  }
}

/* Without a request, or at the request's end. */
static void write_collective(struct thread *thread, const struct sz_event *start) {
  const struct sz_written_communicator *communicator = sz_written_communicator(start->communicator);
  bool is_derivation = start->action == SZ_EVENT_DERIVE;
  OTF2_CollectiveOp operation =
      is_derivation ? OTF2_COLLECTIVE_OP_CREATE_HANDLE : sz_operation_of(start);
  struct totals totals = is_derivation ? (struct totals){0} : totals_of(start);
  uint32_t root = sz_is_rooted(operation) ? (uint32_t)start->peer : OTF2_COLLECTIVE_ROOT_NONE;
  if (start->flags & SZ_FLAG_BETWEEN_GROUPS)
    root = start->peer == rank ? OTF2_COLLECTIVE_ROOT_SELF : sz_place_in(communicator, start->peer);
  add_flags(start);
  if (start->request)
    WRITE(thread, NonBlockingCollectiveComplete, operation, communicator->reference, root,
          totals.sent, totals.received, start->request - 1);
  else
    WRITE(thread, MpiCollectiveEnd, operation, communicator->reference, root, totals.sent,
          totals.received);
}

static void write_message(struct thread *thread, const struct sz_event *event) {
  const struct sz_written_communicator *communicator = sz_written_communicator(event->communicator);
  uint32_t peer = sz_place_in(communicator, event->peer), tag = (uint32_t)event->tag;
  uint64_t bytes = (uint64_t)event->bytes, request = event->request - 1;
  add_flags(event);
  if (event->action == SZ_EVENT_SEND && event->request)
    WRITE(thread, MpiIsend, peer, communicator->reference, tag, bytes, request);
  else if (event->action == SZ_EVENT_SEND)
    WRITE(thread, MpiSend, peer, communicator->reference, tag, bytes);
  else if (event->request)
    WRITE(thread, MpiIrecv, peer, communicator->reference, tag, bytes, request);
  else
    WRITE(thread, MpiRecv, peer, communicator->reference, tag, bytes);
}

static bool is_collective(const struct sz_event *event) {
  return event->action == SZ_EVENT_COLLECTIVE || event->action == SZ_EVENT_DERIVE;
}

static void write_start(struct thread *thread, const struct sz_event *event) {
  if (event->action == SZ_EVENT_CREATE) {
    sz_define_communicator(&trace, event);
  } else if (event->action == SZ_EVENT_SEND) {
    write_message(thread, event);
  } else if (event->action == SZ_EVENT_POST_RECEIVE) {
    WRITE(thread, MpiIrecvRequest, event->request - 1);
  } else if (is_collective(event) && event->request) {
    sz_put_note(&started_collectives, event->request, event);
    WRITE(thread, NonBlockingCollectiveRequest, event->request - 1);
  } else if (is_collective(event)) {
    WRITE(thread, MpiCollectiveBegin);
  }
}

static void write_end(struct thread *thread, const struct sz_event *event) {
  if (is_collective(event)) {
    if (!event->request)
      write_collective(thread, event);
    return;
  }
  const struct sz_event *start = sz_take_note(&started_collectives, event->request);
  if (start)
    write_collective(thread, start);
  else if (event->action == SZ_EVENT_RECEIVE && event->peer != SZ_NO_PEER)
    write_message(thread, event);
  else if (event->action == SZ_EVENT_SEND_DONE || event->action == SZ_EVENT_RELEASED)
    WRITE(thread, MpiIsendComplete, event->request - 1);
  else if (event->action == SZ_EVENT_CANCELLED)
    WRITE(thread, MpiRequestCancelled, event->request - 1);
}

/* Whether OTF2's own records bring the event back. */
static bool is_expressed(const struct sz_event *event) {
  switch (event->action) {
  case SZ_EVENT_SEND:
  case SZ_EVENT_POST_RECEIVE:
  case SZ_EVENT_SEND_DONE:
    return true;
  case SZ_EVENT_RECEIVE:
    return event->peer != SZ_NO_PEER;
  case SZ_EVENT_COLLECTIVE:
    return event->tag < SZ_TRACED_GATHERV && !event->request &&
           sz_written_communicator(event->communicator)->remote_size == 0 &&
           sz_written_communicator(event->communicator)->size > 1;
  default:
    return false;
  }
}

static void write_verbatim(struct thread *thread, const struct sz_event *event, bool is_unknown) {
  add_flags(event);
  add_field(SZ_BYTES_FIELD, event->bytes);
  add_field(SZ_PEER_FIELD, event->peer);
  add_field(SZ_TAG_FIELD, event->tag);
  add_field(SZ_COMMUNICATOR_FIELD, sz_written_communicator(event->communicator)->reference);
  add_field(SZ_REQUEST_FIELD, event->request);
  WRITE(thread, ParameterInt, 0, is_unknown ? SZ_EVENT_UNKNOWN : event->action);
}

static void write_call(const struct sz_event *first) {
  struct thread *thread = thread_numbered(first->thread);
  const struct sz_event *end = first + 1;
  for (; end < trace.end && end->flags & SZ_FLAG_SAME_CALL; end++)
    sz_trace_next(&trace);
  bool is_unknown = sz_trace_is_unknown(&trace, first), is_whole = !is_unknown;
  move_to(thread, first->start_ns);
  WRITE(thread, Enter, sz_written_region(first->call));
  for (const struct sz_event *event = first; event < end; event++) {
    write_start(thread, event);
    is_whole = is_whole && is_expressed(event);
  }
  move_to(thread, first->end_ns);
  for (const struct sz_event *event = first; event < end; event++)
    write_end(thread, event);
  for (const struct sz_event *event = first; !is_whole && event < end; event++)
    write_verbatim(thread, event, is_unknown && event == first);
  WRITE(thread, Leave, sz_written_region(first->call));
}

static void write_instant(enum sz_mpi_call call, int64_t time_ns) {
  struct thread *thread = thread_numbered(0);
  move_to(thread, time_ns);
  WRITE(thread, Enter, sz_written_region(call));
  WRITE(thread, Leave, sz_written_region(call));
}

/* Returns the time of its last record. */
static uint64_t write_rank(const struct sz_log *log) {
  const struct sz_record *record = log->logged[rank].record;
  char *path = sz_trace_path(&log->logged[rank]);
  trace = sz_trace_open(path, log->world_size);
  free(path);
  offset_ns = record->origin_epoch_ns - log->origin_epoch_ns;
  write_instant(SZ_MPI_Init, 0);
  for (const struct sz_event *event; (event = sz_trace_next(&trace));)
    if (SZ_CALLS[event->call].kind != SZ_KIND_LIFE)
      write_call(event);
  write_instant(SZ_MPI_Finalize, record->total.time_ns);
  sz_trace_close(&trace);
  sz_drop_notes(&started_collectives);
  uint64_t last_ns = 0, events = 0;
  for (int number = 0; number < SZ_MOST_THREADS; number++) {
    if (!threads[number].writer)
      continue;
    OTF2_EvtWriter_GetNumberOfEvents(threads[number].writer, &events);
    sz_define_location(rank, number, events);
    OTF2_Archive_CloseEvtWriter(archive, threads[number].writer);
    last_ns = threads[number].now_ns > last_ns ? threads[number].now_ns : last_ns;
    threads[number] = (struct thread){0};
  }
  return last_ns;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool is_final) {
  (void)data, (void)type, (void)location, (void)caller, (void)is_final;
  return OTF2_FLUSH;
}

void sz_write_otf2(const char *records, const char *folder) {
  static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
  struct sz_log log = sz_log_read(records);
  if (log.logged_count == 0 || log.logged_count != log.world_size || log.worlds > 1)
    sz_fail("the log must hold each rank of one world");
  sz_fail_on_errors("the OTF2 library failed");
  uint64_t definitions_bytes = OTF2_CHUNK_SIZE_MIN + 16 * (uint64_t)log.world_size;
  archive = OTF2_Archive_Open(folder, "trace", OTF2_FILEMODE_WRITE, OTF2_CHUNK_SIZE_MIN,
                              definitions_bytes, OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
  attributes = OTF2_AttributeList_New();
  OTF2_Archive_SetFlushCallbacks(archive, &flushing, NULL);
  OTF2_Archive_SetSerialCollectiveCallbacks(archive);
  OTF2_Archive_SetCreator(archive, "smpi-zoo " SZ_VERSION);
  OTF2_Archive_OpenEvtFiles(archive);
  sz_definitions_open(log.world_size);
  uint64_t length_ns = 0;
  for (rank = 0; rank < log.world_size; rank++) {
    uint64_t last_ns = write_rank(&log);
    length_ns = last_ns > length_ns ? last_ns : length_ns;
  }
  OTF2_Archive_CloseEvtFiles(archive);
  sz_definitions_write(archive, &log, length_ns);
  OTF2_Archive_Close(archive);
  sz_log_free(&log);
}
