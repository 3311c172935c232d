#include "spy/replayer/messages.h"

#include "spy/replayer/work.h"

enum { TAG_MASK = 0x3fffffff };

/* All messages travel in the world, each communicator's under tags of its own. */
static int tag_of(const struct sz_event *event) {
  return (int)((sz_hash(event->communicator) + (uint32_t)event->tag) & TAG_MASK);
}

static void play_exchange(const struct sz_event *send, const struct sz_event *receive,
                          struct sz_buffers buffers) {
  MPI_Sendrecv(buffers.out, sz_count_of(send->bytes), MPI_BYTE, send->peer, tag_of(send),
               buffers.in, sz_count_of(receive->bytes), MPI_BYTE, receive->peer, tag_of(receive),
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void play_send(const struct sz_event *event, const char *data) {
  int count = sz_count_of(event->bytes);
  int tag = tag_of(event);
  bool is_synchronous = event->flags & SZ_SYNCHRONOUS;
  if (event->flags & SZ_BUFFERED) {
    MPI_Request request;
    MPI_Isend(data, count, MPI_BYTE, event->peer, tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
    sz_translated(SZ_BUFFERED_AS_STARTED, 1, 0);
  } else if (event->request) {
    (is_synchronous ? MPI_Issend : MPI_Isend)(data, count, MPI_BYTE, event->peer, tag,
                                              MPI_COMM_WORLD, &sz_new_pending(event)->request);
  } else {
    (is_synchronous ? MPI_Ssend : MPI_Send)(data, count, MPI_BYTE, event->peer, tag,
                                            MPI_COMM_WORLD);
  }
}

static void play_receive(const struct sz_event *event, char *data) {
  int count = sz_count_of(event->bytes);
  sz_translated(SZ_FIXED_SOURCE, (event->flags & SZ_ANY_SOURCE) != 0, 0);
  if (event->request)
    MPI_Irecv(data, count, MPI_BYTE, event->peer, tag_of(event), MPI_COMM_WORLD,
              &sz_new_pending(event)->request);
  else if (!(event->flags & SZ_SAME_CALL)) /* else it was played with its send */
    MPI_Recv(data, count, MPI_BYTE, event->peer, tag_of(event), MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static bool is_exchange(const struct sz_trace *trace, const struct sz_event *event) {
  return event + 1 < trace->end && event->action == SZ_SEND && event[1].action == SZ_RECEIVE &&
         event[1].flags & SZ_SAME_CALL;
}

void sz_play_message(struct sz_trace *trace, const struct sz_event *event,
                     struct sz_buffers buffers) {
  struct sz_event message = sz_trace_resolve(trace, event);
  if (message.peer == SZ_NO_PEER) {
    sz_translated(SZ_CANCEL_DROPPED, 1, 0);
    return;
  }
  sz_do_work();
  if (is_exchange(trace, event))
    play_exchange(event, event + 1, buffers);
  else if (message.action == SZ_SEND)
    play_send(&message, buffers.out);
  else
    play_receive(&message, buffers.in);
}
