#include "protocols/eager_buffer.h"

#include "accounting/account.h"
#include "accounting/strands.h"
#include "common/fail.h"
#include "common/handle_table.h"

#include <math.h>
#include <simgrid/engine.h>
#include <stdlib.h>

/* The most that Linux gives a TCP socket by default; libraries' own buffers are smaller. */
static const double ASSUMED_BYTES = 4 << 20;

/* Just under 1, against rounding. */
static const double FULL = 1 - 1e-7;

struct blocked_send {
  struct sz_end *end;
  double ahead, since_s;
  struct blocked_send *next;
};

/* From one rank to another. Amounts are totals so far, in whole buffers. */
struct sz_eager_buffer {
  struct sz_entry entry;
  struct sz_job job; /* of the receiver, while a send is blocked */
  bool has_job, is_assumed;
  struct sz_rank *to;
  double sent, arrived, drained;
  double arrived_s;
  struct blocked_send *first, *last;
};

static struct sz_eager_buffer *buffer_of(const struct sz_message *message) {
  static struct sz_handle_table buffers;
  uint64_t pair =
      (uint64_t)message->from->number * (uint64_t)sz_rank_count + (uint64_t)message->to->number;
  struct sz_eager_buffer *buffer = sz_table_find(&buffers, pair);
  if (buffer)
    return buffer;
  buffer = sz_allocate(1, sizeof *buffer);
  buffer->to = message->to;
  buffer->is_assumed = !sz_path(message->path)->eager_buffer.is_given;
  if (!sz_table_insert(&buffers, &buffer->entry, pair))
    sz_fail("out of memory");
  return buffer;
}

static double share_of(const struct sz_message *message) {
  const struct sz_eager_buffer_parameters *size = &sz_path(message->path)->eager_buffer;
  return fmax(1 / size->messages, message->bytes / (size->is_given ? size->bytes : ASSUMED_BYTES));
}

static void drain(struct sz_eager_buffer *buffer) {
  buffer->drained = buffer->arrived;
  while (buffer->first && buffer->first->ahead - buffer->drained < FULL) {
    struct blocked_send *send = buffer->first;
    buffer->first = send->next;
    if (buffer->is_assumed && !buffer->first)
      sz_account_assumed(SZ_ASSUMED_EAGER_BUFFER, simgrid_get_clock() - send->since_s);
    sz_strand_attend(buffer->to, &send->end->moment, -INFINITY);
    sz_end_finish(send->end);
    free(send);
  }
}

static void finish_job(struct sz_job *job) {
  struct sz_eager_buffer *buffer =
      (struct sz_eager_buffer *)((char *)job - offsetof(struct sz_eager_buffer, job));
  buffer->has_job = false;
  drain(buffer);
}

/* A receiver takes in all that has arrived whenever it looks for work. */
static void catch_up(struct sz_eager_buffer *buffer) {
  if (sz_processor_looked_s(buffer->to) >= buffer->arrived_s)
    drain(buffer);
}

static void ask_receiver(struct sz_eager_buffer *buffer) {
  if (!buffer->first || buffer->has_job || buffer->arrived == buffer->drained)
    return;
  buffer->has_job = true;
  buffer->job = (struct sz_job){.from_s = INFINITY, .finish = finish_job};
  sz_processor_give(buffer->to, &buffer->job);
}

/* A collective's ranks wait for each other anyway, and its measured time holds any blocking. */
void sz_eager_buffer_fill(struct sz_message *message) {
  struct sz_end *end = message->send;
  message->send = NULL;
  end->is_done = true;
  if (message->is_collective || message->from == message->to)
    return;
  struct sz_eager_buffer *buffer = message->buffer = buffer_of(message);
  catch_up(buffer);
  double ahead = buffer->sent;
  buffer->sent += share_of(message);
  if (ahead - buffer->drained < FULL)
    return;
  end->is_done = false;
  struct blocked_send *send = sz_allocate(1, sizeof *send);
  *send = (struct blocked_send){end, ahead, message->sent_s, NULL};
  *(buffer->first ? &buffer->last->next : &buffer->first) = send;
  buffer->last = send;
  ask_receiver(buffer);
}

void sz_eager_buffer_arrive(const struct sz_message *message) {
  struct sz_eager_buffer *buffer = message->buffer;
  if (!buffer)
    return;
  catch_up(buffer);
  buffer->arrived += share_of(message);
  buffer->arrived_s = simgrid_get_clock();
  ask_receiver(buffer);
}
