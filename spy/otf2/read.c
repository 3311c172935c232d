/* An archive's records as a log's events, one rank at a time. */
#include "spy/otf2/read.h"

#include "common/fail.h"
#include "spy/otf2/read_collectives.h"
#include "spy/recorder/transcript.h"
#include "spy/replayer/trace.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The library may read a file that is cut for ever. */
enum { MOST_LOCAL_DEFINITIONS = 1 << 24 };

/* The call that a thread is in. */
struct call {
  int depth;
  enum sz_mpi_call name;
  OTF2_TimeStamp entered;
  bool is_verbatim;
  struct sz_communicator_definition *created;
  struct sz_event *events;
  size_t count, room;
};

struct request {
  struct sz_entry entry;
  struct sz_event start;
  size_t listed;
};

static bool is_listing;
static const char *records;
static OTF2_TimeStamp earliest = UINT64_MAX;

/* The rank that is being read. Its run lasts from `origin` to `end`. */
static struct reading {
  int number;
  OTF2_TimeStamp origin, end, off_since, untraced;
  bool has_origin, has_called, has_ended, has_probed;
  uint64_t estimated;
  struct sz_handle_table requests;
} rank;
static struct call calls[SZ_MOST_THREADS], *call;

static int64_t to_ns(OTF2_TimeStamp time, OTF2_TimeStamp since) {
  return time > since ? llround((double)(time - since) * sz_archive.ns_per_tick) : 0;
}

static void come_to(OTF2_LocationRef location, OTF2_TimeStamp time) {
  call = &calls[sz_location(location)->thread % SZ_MOST_THREADS];
  if (!rank.has_origin)
    rank.origin = time;
  rank.has_origin = true;
  if (!rank.has_ended && !rank.off_since)
    rank.end = time;
}

static void note(struct sz_event event) {
  if (call->depth == 0)
    sz_fail("it has a message or a collective outside the MPI calls that smpi-zoo knows");
  if (call->count == call->room &&
      !(call->events = realloc(call->events, (call->room += call->room + 1) * sizeof event)))
    sz_fail("out of memory");
  call->events[call->count++] = event;
}

static void note_bare(enum sz_action action) {
  note((struct sz_event){.action = (uint16_t)action, .peer = SZ_NO_PEER});
}

static int64_t field(const OTF2_AttributeList *attributes, enum sz_field name) {
  int64_t value = 0;
  if (sz_archive.is_ours && OTF2_AttributeList_TestAttributeByID(attributes, name))
    OTF2_AttributeList_GetInt64(attributes, name, &value);
  return value;
}

static uint32_t request_number(uint64_t identifier) {
  return (uint32_t)(identifier % UINT32_MAX) + 1;
}

static struct request *open_request(struct sz_event start) {
  struct request *request = sz_allocate(1, sizeof *request);
  request->start = start;
  free(sz_table_remove(&rank.requests, start.request));
  sz_keep(&rank.requests, &request->entry, start.request);
  return request;
}

/* Its `start` has no request number if it started while the tracing was off. */
static struct request close_request(uint64_t identifier) {
  struct request *open = sz_table_remove(&rank.requests, request_number(identifier));
  struct request request = open ? *open : (struct request){0};
  free(open);
  return request;
}

static void note_creation(struct sz_communicator_definition *communicator) {
  const struct sz_group *group = communicator->groups[0];
  if (communicator->is_created || communicator->groups[1])
    return;
  communicator->is_created = true;
  note((struct sz_event){
      .action = SZ_EVENT_CREATE, .peer = SZ_NO_PEER, .communicator = communicator->number});
  for (uint32_t i = 0; i < group->size; i++)
    note((struct sz_event){.action = SZ_EVENT_MEMBER, .peer = group->members[i]});
}

/* Older archives do not say where a communicator was created, so that happens at its first use.
 * Returns the action that will end a request. */
static enum sz_action note_collective(uint32_t request) {
  const struct sz_listed_collective *collective = sz_take_collective();
  if (!collective->has_ended)
    return note_bare(SZ_EVENT_UNKNOWN), SZ_EVENT_UNKNOWN;
  struct sz_communicator_definition *communicator =
      sz_communicator_seen_by(rank.number, collective->communicator);
  if (communicator->groups[1] || sz_size_of(communicator) == 0 ||
      strstr(SZ_CALLS[call->name].name, "eighbor"))
    return note_bare(SZ_EVENT_UNKNOWN), SZ_EVENT_UNKNOWN;
  if (sz_pattern_of(collective->operation) >= 0) {
    note_creation(communicator);
    bool is_estimated = sz_translate_collective(collective, communicator, request, note);
    rank.estimated += is_estimated && !sz_archive.is_ours;
    return SZ_EVENT_COLLECTIVE_DONE;
  }
  if (collective->operation != OTF2_COLLECTIVE_OP_CREATE_HANDLE ||
      call->name == SZ_MPI_Comm_create_group)
    return SZ_EVENT_LOCAL;
  note_creation(communicator);
  note((struct sz_event){.action = SZ_EVENT_DERIVE,
                         .peer = SZ_NO_PEER,
                         .communicator = communicator->number,
                         .request = request});
  return SZ_EVENT_DONE;
}

/* Whether the call involves other ranks in ways that the archive does not tell. */
static bool is_opaque(enum sz_mpi_call name) {
  enum sz_call_kind kind = SZ_CALLS[name].kind;
  return (kind == SZ_KIND_COLLECTIVE && !strstr(SZ_CALLS[name].name, "_init")) ||
         (kind == SZ_KIND_COMMUNICATOR && name != SZ_MPI_Comm_free) || kind == SZ_KIND_ONE_SIDED;
}

/* Other tools do not say what a probe found. The receive that follows does its waiting. */
static void book_call(int64_t start_ns, int64_t end_ns) {
  bool is_blind_probe = call->count == 0 && sz_is_probe(call->name);
  struct sz_event polls = {.start_ns = start_ns, .end_ns = end_ns, .call = (uint16_t)call->name};
  bool receives = call->count > 0 && (call->events->action == SZ_EVENT_RECEIVE ||
                                      call->events->action == SZ_EVENT_POST_RECEIVE);
  if (rank.has_probed && receives && sz_caller->polls)
    sz_book_polls(sz_caller, true);
  rank.has_probed = is_blind_probe;
  sz_caller->number = (uint16_t)(call - calls);
  if (is_blind_probe && SZ_CALLS[call->name].kind == SZ_KIND_WAIT) {
    polls.tag = 1;
    polls.bytes = end_ns - start_ns;
    sz_transcript_add_polls(&polls);
    sz_book_polls(sz_caller, true);
  } else if (call->count > 0 && call->events->action == SZ_EVENT_POLLS) {
    polls.tag = call->events->tag;
    polls.bytes = call->events->bytes;
    sz_transcript_add_polls(&polls);
  } else {
    sz_transcript_begin_call(start_ns);
    for (size_t i = 0; i < call->count; i++)
      sz_note(call->events[i]);
    sz_transcript_end_call(call->name, end_ns);
  }
}

static void open_transcript(void) {
  if (!sz_recorder_in_turn)
    sz_transcript_open(records, rank.number, sz_archive.ranks, sz_host_of(rank.number),
                       to_ns(rank.origin, earliest));
}

#pragma GCC diagnostic ignored "-Wunused-parameter" /* the library chooses them */
// NOLINTBEGIN(misc-unused-parameters)

#define ON(kind, ...)                                                                              \
  static OTF2_CallbackCode on_##kind(OTF2_LocationRef location, OTF2_TimeStamp time, void *data,   \
                                     OTF2_AttributeList *attributes, __VA_ARGS__)
#define MESSAGE uint32_t peer, OTF2_CommRef communicator, uint32_t tag, uint64_t bytes
#define COLLECTIVE                                                                                 \
  OTF2_CollectiveOp operation, OTF2_CommRef communicator, uint32_t root, uint64_t sent,            \
      uint64_t received

ON(Enter, OTF2_RegionRef region) {
  come_to(location, time);
  enum sz_mpi_call name = sz_call_of(region);
  rank.has_ended |= name == SZ_MPI_Finalize;
  if (name != SZ_CALL_COUNT && call->depth++ == 0)
    *call = (struct call){1, name, time, .events = call->events, .room = call->room};
  return OTF2_CALLBACK_SUCCESS;
}

ON(Leave, OTF2_RegionRef region) {
  come_to(location, time);
  if (sz_call_of(region) == SZ_CALL_COUNT || call->depth == 0)
    return OTF2_CALLBACK_SUCCESS;
  if (call->depth == 1 && SZ_CALLS[call->name].kind == SZ_KIND_LIFE) {
    rank.origin = rank.has_called || rank.has_ended ? rank.origin : time;
  } else if (call->depth == 1 && !rank.has_ended) {
    if (call->created && !call->is_verbatim)
      note_creation(call->created);
    if (call->count == 0 && is_opaque(call->name))
      note_bare(SZ_EVENT_UNKNOWN);
    rank.has_called = true;
    open_transcript();
    book_call(to_ns(call->entered, rank.origin), to_ns(time, rank.origin));
  }
  call->depth--;
  return OTF2_CALLBACK_SUCCESS;
}

/* The run is the part that was traced, with the gaps between its calls. */
ON(MeasurementOnOff, OTF2_MeasurementMode mode) {
  come_to(location, time);
  if (mode == OTF2_MEASUREMENT_ON && !rank.has_called)
    rank.origin = time;
  else if (mode == OTF2_MEASUREMENT_ON && rank.off_since && !rank.has_ended)
    rank.untraced += time - rank.off_since;
  rank.off_since = mode == OTF2_MEASUREMENT_OFF ? time : 0;
  return OTF2_CALLBACK_SUCCESS;
}

ON(BufferFlush, OTF2_TimeStamp stop) {
  rank.untraced += rank.has_called && !rank.has_ended && stop > time ? stop - time : 0;
  return OTF2_CALLBACK_SUCCESS;
}

static struct sz_event note_message(enum sz_action action, const OTF2_AttributeList *attributes,
                                    uint32_t request, MESSAGE) {
  const struct sz_communicator_definition *known =
      sz_communicator_seen_by(rank.number, communicator);
  struct sz_event event = {.action = (uint16_t)action,
                           .peer = sz_world_rank_of(known, peer),
                           .tag = (int32_t)(tag & INT32_MAX),
                           .bytes = (int64_t)(bytes & INT64_MAX),
                           .communicator = known->number,
                           .request = request,
                           .flags = (uint16_t)field(attributes, SZ_FLAGS_FIELD)};
  const char *name = SZ_CALLS[call->name].name;
  if (action == SZ_EVENT_SEND && strcasestr(name, "ssend"))
    event.flags |= SZ_FLAG_SYNCHRONOUS;
  if (action == SZ_EVENT_SEND && strcasestr(name, "bsend"))
    event.flags |= SZ_FLAG_BUFFERED;
  note(event);
  return event;
}

ON(MpiSend, MESSAGE) {
  come_to(location, time);
  note_message(SZ_EVENT_SEND, attributes, 0, peer, communicator, tag, bytes);
  return OTF2_CALLBACK_SUCCESS;
}

ON(MpiIsend, MESSAGE, uint64_t request) {
  come_to(location, time);
  open_request(note_message(SZ_EVENT_SEND, attributes, request_number(request), peer, communicator,
                            tag, bytes));
  return OTF2_CALLBACK_SUCCESS;
}

ON(MpiRecv, MESSAGE) {
  come_to(location, time);
  note_message(SZ_EVENT_RECEIVE, attributes, 0, peer, communicator, tag, bytes);
  return OTF2_CALLBACK_SUCCESS;
}

ON(MpiIrecvRequest, uint64_t request) {
  come_to(location, time);
  struct sz_event event = {
      .action = SZ_EVENT_POST_RECEIVE, .peer = SZ_NO_PEER, .request = request_number(request)};
  note(open_request(event)->start);
  return OTF2_CALLBACK_SUCCESS;
}

ON(MpiIrecv, MESSAGE, uint64_t request) {
  come_to(location, time);
  note_message(SZ_EVENT_RECEIVE, attributes, close_request(request).start.request, peer,
               communicator, tag, bytes);
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode note_end(struct sz_event start, enum sz_action action) {
  start.action = (uint16_t)action;
  if (start.request)
    note(start);
  return OTF2_CALLBACK_SUCCESS;
}

ON(MpiIsendComplete, uint64_t request) {
  come_to(location, time);
  return note_end(close_request(request).start,
                  call->name == SZ_MPI_Request_free ? SZ_EVENT_RELEASED : SZ_EVENT_SEND_DONE);
}

ON(MpiRequestCancelled, uint64_t request) {
  come_to(location, time);
  return note_end(close_request(request).start, SZ_EVENT_CANCELLED);
}

static OTF2_CallbackCode list(size_t place, COLLECTIVE) {
  *sz_listed_collective(place) =
      (struct sz_listed_collective){true, operation, communicator, root, sent, received, NULL};
  return OTF2_CALLBACK_SUCCESS;
}

ON(MpiCollectiveEnd, COLLECTIVE) {
  if (is_listing)
    return list(sz_list_collective(), operation, communicator, root, sent, received);
  come_to(location, time);
  size_t first = call->count;
  note_collective(0);
  if (first < call->count)
    call->events[first].flags |= (uint16_t)field(attributes, SZ_FLAGS_FIELD);
  return OTF2_CALLBACK_SUCCESS;
}

/* The request holds the event that will end it. */
ON(NonBlockingCollectiveRequest, uint64_t request) {
  struct sz_event end = {.peer = SZ_NO_PEER, .request = request_number(request)};
  if (is_listing) {
    open_request(end)->listed = sz_list_collective();
    return OTF2_CALLBACK_SUCCESS;
  }
  come_to(location, time);
  end.action = (uint16_t)note_collective(end.request);
  for (size_t i = 0; i < call->count; i++)
    if (call->events[i].request == end.request) {
      end.tag = call->events[i].tag;
      end.bytes = call->events[i].bytes;
      end.communicator = call->events[i].communicator;
    }
  open_request(end);
  return OTF2_CALLBACK_SUCCESS;
}

ON(NonBlockingCollectiveComplete, COLLECTIVE, uint64_t request) {
  struct request open = close_request(request);
  if (is_listing && open.start.request)
    return list(open.listed, operation, communicator, root, sent, received);
  come_to(location, time);
  return note_end(open.start, open.start.action);
}

ON(CommCreate, OTF2_CommRef communicator) {
  come_to(location, time);
  if (call->depth > 0 && SZ_CALLS[call->name].kind == SZ_KIND_COMMUNICATOR &&
      !strstr(SZ_CALLS[call->name].name, "idup"))
    call->created = sz_communicator_seen_by(rank.number, communicator);
  return OTF2_CALLBACK_SUCCESS;
}

/* Our own events take the place of what the call's other records said. */
ON(ParameterInt, OTF2_ParameterRef parameter, int64_t action) {
  if (!sz_archive.is_ours)
    return OTF2_CALLBACK_SUCCESS;
  come_to(location, time);
  struct sz_communicator_definition *communicator =
      sz_communicator_seen_by(rank.number, (OTF2_CommRef)field(attributes, SZ_COMMUNICATOR_FIELD));
  int64_t peer = field(attributes, SZ_PEER_FIELD), bytes = field(attributes, SZ_BYTES_FIELD);
  bool needs_peer = action == SZ_EVENT_SEND || action == SZ_EVENT_SEND_DONE;
  if (action < 0 || action >= SZ_ACTION_COUNT || peer < (needs_peer ? 0 : SZ_NO_PEER) ||
      peer >= sz_archive.ranks || bytes < 0)
    sz_fail(SZ_DAMAGED ": an event is garbled");
  communicator->is_created |= action == SZ_EVENT_CREATE;
  call->count = call->is_verbatim ? call->count : 0;
  call->is_verbatim = true;
  note((struct sz_event){.action = (uint16_t)action,
                         .peer = (int32_t)peer,
                         .tag = (int32_t)field(attributes, SZ_TAG_FIELD),
                         .bytes = bytes,
                         .communicator = communicator->number,
                         .request = (uint32_t)field(attributes, SZ_REQUEST_FIELD),
                         .flags = (uint16_t)field(attributes, SZ_FLAGS_FIELD)});
  return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode note_earliest(OTF2_LocationRef location, OTF2_TimeStamp time, void *data,
                                       OTF2_AttributeList *attributes, OTF2_RegionRef region) {
  earliest = time < earliest ? time : earliest;
  return OTF2_CALLBACK_SUCCESS;
}

// NOLINTEND(misc-unused-parameters)

#define LISTEN(kind) OTF2_GlobalEvtReaderCallbacks_Set##kind##Callback(callbacks, on_##kind)

static OTF2_GlobalEvtReaderCallbacks *choose_callbacks(void) {
  OTF2_GlobalEvtReaderCallbacks *callbacks = OTF2_GlobalEvtReaderCallbacks_New();
  LISTEN(MpiCollectiveEnd), LISTEN(NonBlockingCollectiveRequest);
  LISTEN(NonBlockingCollectiveComplete);
  if (is_listing) {
    OTF2_GlobalEvtReaderCallbacks_SetEnterCallback(callbacks, note_earliest);
    return callbacks;
  }
  LISTEN(Enter), LISTEN(Leave), LISTEN(MeasurementOnOff), LISTEN(BufferFlush), LISTEN(MpiSend);
  LISTEN(MpiIsend), LISTEN(MpiRecv), LISTEN(MpiIrecvRequest), LISTEN(MpiIrecv);
  LISTEN(MpiIsendComplete), LISTEN(MpiRequestCancelled), LISTEN(CommCreate), LISTEN(ParameterInt);
  return callbacks;
}

#define EACH_THREAD(thread, number)                                                                \
  for (const struct sz_location *(thread) = sz_main_thread(number); thread;                        \
       (thread) = (thread)->next_thread)

/* A thread's own definitions hold its clock's offsets and the meaning of its references. */
static void read_local_definitions(OTF2_Reader *reader, OTF2_LocationRef location) {
  OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(reader, location);
  uint64_t count = 0;
  OTF2_Reader_ReadLocalDefinitions(reader, definitions, MOST_LOCAL_DEFINITIONS, &count);
  OTF2_Reader_CloseDefReader(reader, definitions);
  if (count == MOST_LOCAL_DEFINITIONS)
    sz_fail(SZ_DAMAGED ": the definitions of rank %d do not end", rank.number);
}

static void read_rank(OTF2_Reader *reader, const OTF2_GlobalEvtReaderCallbacks *callbacks,
                      int number) {
  char *failure = sz_format(SZ_DAMAGED ": the files of rank %d cannot be read", number);
  sz_fail_on_errors(failure);
  sz_drop_notes(&rank.requests);
  rank = (struct reading){.number = number};
  for (int thread = 0; thread < SZ_MOST_THREADS; thread++)
    calls[thread].depth = 0;
  uint64_t promised = 0, count = 0;
  EACH_THREAD(thread, number) {
    promised += thread->events;
    OTF2_Reader_GetEvtReader(reader, thread->entry.key);
    if (is_listing)
      read_local_definitions(reader, thread->entry.key);
  }
  OTF2_GlobalEvtReader *events = OTF2_Reader_GetGlobalEvtReader(reader);
  OTF2_Reader_RegisterGlobalEvtCallbacks(reader, events, callbacks, NULL);
  OTF2_Reader_ReadGlobalEvents(reader, events, promised + 1, &count);
  if (count != promised)
    sz_fail(SZ_DAMAGED ": rank %d does not have its %llu events", number,
            (unsigned long long)promised);
  OTF2_Reader_CloseGlobalEvtReader(reader, events);
  sz_fail_on_errors(SZ_DAMAGED);
  free(failure);
}

void sz_read_otf2(const char *anchor, const char *folder) {
  records = folder;
  sz_fail_on_errors("it is no OTF2 archive");
  OTF2_Reader *reader = OTF2_Reader_Open(anchor);
  sz_fail_on_errors(SZ_DAMAGED ": its definitions cannot be read");
  OTF2_Reader_SetSerialCollectiveCallbacks(reader);
  sz_definitions_read(reader);
  for (int number = 0; number < sz_archive.ranks; number++)
    EACH_THREAD(thread, number) { OTF2_Reader_SelectLocation(reader, thread->entry.key); }
  OTF2_Reader_OpenDefFiles(reader);
  OTF2_Reader_OpenEvtFiles(reader);
  is_listing = true;
  const OTF2_GlobalEvtReaderCallbacks *callbacks = choose_callbacks();
  for (int number = 0; number < sz_archive.ranks; number++) {
    read_rank(reader, callbacks, number);
    sz_pool_collectives(number);
  }
  is_listing = false;
  callbacks = choose_callbacks();
  uint64_t untraced = 0, estimated = 0;
  for (int number = 0; number < sz_archive.ranks; number++) {
    read_rank(reader, callbacks, number);
    open_transcript();
    sz_transcript_close(to_ns(rank.end, rank.origin));
    untraced = rank.untraced > untraced ? rank.untraced : untraced;
    estimated = rank.estimated > estimated ? rank.estimated : estimated;
  }
  printf("Untraced-Seconds: %.9f\nEstimated-Collectives: %llu\n", (double)to_ns(untraced, 0) * 1e-9,
         (unsigned long long)estimated);
}
