#include "spy/replayer/messages.h"

#include "common/fail.h"
#include "spy/replayer/data.h"
#include "spy/replayer/requests.h"
#include "spy/replayer/work.h"

#include <stdlib.h>

/* The runtime's: it learns whether the next message is fresh. */
void smpi_zoo_send_as(int flags) __attribute__((weak));

enum { TAG_MASK = 0x3fffffff };

/* A message that a matching probe has taken, which SimGrid cannot do. Its receive is posted when
 * the program receives it, or earlier if another call would take it. */
struct matched {
  struct sz_entry entry;
  int64_t bytes;
  bool is_posted;
  MPI_Request request;
};

static struct sz_handle_table matched_messages;

/* All messages travel in the world, each communicator's under tags of its own. */
static int tag_of(const struct sz_event *event) {
  if (event->tag == SZ_ANY_TAG)
    return MPI_ANY_TAG;
  return (int)((sz_hash(event->communicator) + (uint32_t)event->tag) & TAG_MASK);
}

static int source_of(const struct sz_event *event) {
  return event->peer == SZ_NO_PEER ? MPI_ANY_SOURCE : event->peer;
}

static uint64_t channel_of(const struct sz_event *event) {
  return (uint64_t)(uint32_t)event->peer << 32 | (uint32_t)tag_of(event);
}

static void post_matched(const struct sz_event *event) {
  for (struct matched *one = sz_table_find(&matched_messages, channel_of(event)); one;
       one = sz_table_find_next(&one->entry)) {
    if (!one->is_posted)
      MPI_Irecv(sz_buffer(SZ_EVENT_SHAPE_IN, one->bytes), sz_count_of(one->bytes), MPI_BYTE,
                event->peer, tag_of(event), MPI_COMM_WORLD, &one->request);
    one->is_posted = true;
  }
}

/* The request of a matched message of this size, if it has been posted; else MPI_REQUEST_NULL. At
 * most the youngest of a channel has not. */
static MPI_Request take_matched(const struct sz_event *message) {
  struct matched *oldest = sz_table_find(&matched_messages, channel_of(message));
  struct matched *one = oldest;
  while (one && one->bytes != message->bytes)
    one = sz_table_find_next(&one->entry);
  if (!one)
    return MPI_REQUEST_NULL;
  MPI_Request request = one->is_posted ? one->request : MPI_REQUEST_NULL;
  *one = (struct matched){one->entry, oldest->bytes, oldest->is_posted, oldest->request};
  free(sz_table_remove(&matched_messages, channel_of(message)));
  return request;
}

void sz_replay_probe(const struct sz_event *event) {
  sz_do_work();
  post_matched(event);
  MPI_Probe(event->peer, tag_of(event), MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (event->call != SZ_MPI_Mprobe && event->call != SZ_MPI_Improbe)
    return;
  struct matched *matched = sz_allocate(1, sizeof *matched);
  matched->bytes = event->bytes;
  sz_keep(&matched_messages, &matched->entry, channel_of(event));
}

void sz_replay_poll(void) {
  int is_found = 0;
  sz_do_work();
  MPI_Iprobe(0, TAG_MASK, MPI_COMM_WORLD, &is_found, MPI_STATUS_IGNORE);
}

static void replay_send(const struct sz_event *event, struct sz_data data) {
  int tag = tag_of(event);
  bool is_synchronous = event->flags & SZ_FLAG_SYNCHRONOUS;
  bool is_buffered = event->flags & SZ_FLAG_BUFFERED;
  if (event->request)
    (is_synchronous ? MPI_Issend
     : is_buffered
         ? MPI_Ibsend
         : MPI_Isend)(SZ_DATA(data), event->peer, tag, MPI_COMM_WORLD, sz_new_request(event));
  else
    (is_synchronous ? MPI_Ssend
     : is_buffered  ? MPI_Bsend
                    : MPI_Send)(SZ_DATA(data), event->peer, tag, MPI_COMM_WORLD);
}

static void replay_receive(const struct sz_event *event, struct sz_data data) {
  bool is_matched = event->call == SZ_MPI_Mrecv || event->call == SZ_MPI_Imrecv ||
                    event->call == SZ_MPI_Mrecv_c || event->call == SZ_MPI_Imrecv_c;
  MPI_Request posted = is_matched ? take_matched(event) : MPI_REQUEST_NULL;
  if (!is_matched)
    post_matched(event);
  sz_translated(SZ_FIXED_SOURCE, event->flags & SZ_FLAG_ANY_SOURCE && event->peer != SZ_NO_PEER, 0);
  if (posted != MPI_REQUEST_NULL && event->request)
    *sz_new_request(event) = posted;
  else if (posted != MPI_REQUEST_NULL)
    MPI_Wait(&posted, MPI_STATUS_IGNORE);
  else if (event->request)
    MPI_Irecv(SZ_DATA(data), source_of(event), tag_of(event), MPI_COMM_WORLD,
              sz_new_request(event));
  else
    MPI_Recv(SZ_DATA(data), source_of(event), tag_of(event), MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void sz_replay_message(struct sz_trace *trace, const struct sz_event *event) {
  struct sz_event message = sz_trace_resolve(trace, event);
  if (message.action == SZ_EVENT_CANCELLED) {
    sz_translated(SZ_CANCEL_DROPPED, 1, 0);
    return;
  }
  sz_do_work();
  if (message.action != SZ_EVENT_SEND) {
    replay_receive(&message, sz_data_of(trace, event, SZ_EVENT_SHAPE_IN, message.bytes, 1));
    return;
  }
  smpi_zoo_send_as(event->flags);
  struct sz_data out = sz_data_of(trace, event, SZ_EVENT_SHAPE_OUT, message.bytes, 1);
  const struct sz_event *receive = sz_next_part(trace, event, SZ_EVENT_RECEIVE);
  if (!receive) {
    replay_send(&message, out);
    return;
  }
  struct sz_data in = sz_data_of(trace, receive, SZ_EVENT_SHAPE_IN, receive->bytes, 1);
  post_matched(receive);
  sz_translated(SZ_FIXED_SOURCE, (receive->flags & SZ_FLAG_ANY_SOURCE) != 0, 0);
  MPI_Sendrecv(SZ_DATA(out), event->peer, tag_of(event), SZ_DATA(in), receive->peer,
               tag_of(receive), MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  while (sz_trace_next(trace) != receive)
    continue;
}

/* SimGrid only checks that each message would fit. */
void sz_attach_buffer(const struct sz_trace *trace) {
  int bytes = sz_count_of(trace->buffered_bytes + MPI_BSEND_OVERHEAD + 1);
  MPI_Buffer_attach(sz_buffer(SZ_EVENT_SHAPE_IN, bytes), bytes);
}

void sz_replay_detach(const struct sz_trace *trace) {
  void *buffer = NULL;
  int bytes = 0;
  sz_do_work();
  MPI_Buffer_detach(&buffer, &bytes);
  sz_attach_buffer(trace);
}
