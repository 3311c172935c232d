#include "collectives/collective.h"

#include "accounting/account.h"
#include "collectives/execution.h"
#include "collectives/plan.h"
#include "collectives/reduction.h"
#include "common/fail.h"
#include "protocols/communicators.h"
#include "protocols/packing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct collective {
  struct sz_execution execution;
  struct sz_call call; /* of its pointers, only the neighbours' are kept, and point to `ranks` */
  struct sz_meeting_key key;
  struct sz_meeting *meeting; /* from its start until it is delivered */
  struct sz_blocks out, in;
  struct sz_reduction reduction; /* has an operator if there are values to reduce */
  double setup_s, packing_s, unpacking_s;
  const struct sz_nonblocking_parameters *nonblocking; /* NULL for a blocking call */
  double away_before_s, debt_s;
  int ranks[];
};

static double reduced_bytes(const struct sz_schedule *schedule) {
  double bytes = 0;
  for (int i = 0; i < schedule->count; i++)
    bytes += schedule->steps[i].kind == SZ_STEP_REDUCE ? schedule->steps[i].bytes : 0;
  return bytes;
}

static void start(struct sz_request *request) {
  struct collective *self = (struct collective *)request;
  const struct sz_call *call = &self->call;
  self->key.repetition++;
  self->meeting = sz_meeting_join(self->key, call->name, call->root, call->rank, call->size);
  struct sz_share *share = &self->meeting->shares[call->rank];
  if (self->reduction.op) {
    sz_give_vector(share, &self->reduction, self->out.list[0]);
    self->meeting->most_reduced_bytes =
        fmax(self->meeting->most_reduced_bytes, reduced_bytes(&self->execution.schedule));
  } else {
    sz_give_blocks(share, self->out, call->neighbours.destinations);
  }
  self->away_before_s = sz_processor_away_s(request->end.rank);
  if (self->setup_s > 0)
    sz_processor_spend(request->end.rank, self->setup_s);
  sz_packing_spend(request->end.rank, self->packing_s);
  if (self->nonblocking && self->nonblocking->progress_share > 0)
    sz_processor_want_thread(request->end.rank, 1);
  sz_execution_start(&self->execution);
}

/* A progress thread does all the work. What the library's would have left, the rank pays when it
 * takes the result. Waiting for a late rank is no work. */
static void end_nonblocking(struct sz_end *end) {
  struct collective *self = (struct collective *)((char *)end - offsetof(struct sz_request, end));
  double away_s = sz_processor_away_s(end->rank) - self->away_before_s;
  double working_s = sz_rank_now(end->rank) - self->meeting->latest_arrival_s;
  if (!self->nonblocking->other.count)
    sz_account_assumed(SZ_ASSUMED_NONBLOCKING, fmax(working_s - away_s, 0));
  if (self->nonblocking->progress_share == 0)
    return;
  self->debt_s = (1 - self->nonblocking->progress_share) * fmin(away_s, working_s);
  sz_processor_want_thread(end->rank, -1);
}

/* The neighbour's block for this rank. On a grid it is the one that goes the opposite way. In a
 * graph, repeated edges pair up in their order. */
static int neighbours_block(const struct collective *self, int place) {
  const struct sz_neighbours *neighbours = &self->call.neighbours;
  if (neighbours->kind == MPI_CART)
    return place ^ 1;
  int source = neighbours->sources[place];
  int earlier = 0;
  for (int i = 0; i < place; i++)
    earlier += neighbours->sources[i] == source;
  const struct sz_share *share = sz_meeting_share(self->meeting, source);
  int index = 0;
  while (index < share->block_count &&
         (share->blocks[index].destination != self->call.rank || earlier-- > 0))
    index++;
  return index;
}

static void take_block(const struct collective *self, int place) {
  const struct sz_call *call = &self->call;
  bool is_from_root = call->operation == SZ_BCAST || call->operation == SZ_SCATTER;
  int source = call->among_neighbours ? call->neighbours.sources[place]
               : is_from_root         ? call->root
                                      : place;
  if (source == MPI_PROC_NULL || self->in.list[place].bytes == 0)
    return;
  int index = 0;
  if (call->operation == SZ_ALLTOALL || call->operation == SZ_SCATTER)
    index = call->among_neighbours ? neighbours_block(self, place) : call->rank;
  sz_take_block(self->meeting, source, index, self->in.list[place]);
}

static void deliver(const struct sz_request *request) {
  struct collective *self = (struct collective *)request;
  if (!self->meeting)
    return;
  if (!sz_call_reduces(&self->call))
    for (int place = 0; place < self->in.count; place++)
      take_block(self, place);
  else if (self->reduction.op && self->in.count > 0)
    sz_take_reduction(self->meeting, &self->reduction, self->out.list[0], self->in.list[0]);
  sz_meeting_leave(self->meeting);
  self->meeting = NULL;
  sz_packing_spend(request->end.rank, self->unpacking_s);
  if (self->debt_s > 0)
    sz_processor_spend(request->end.rank, self->debt_s);
}

static void free_collective(struct sz_request *request) {
  struct collective *self = (struct collective *)request;
  sz_execution_close(&self->execution);
  sz_blocks_free(self->out);
  sz_blocks_free(self->in);
  if (self->reduction.op)
    sz_reduction_free(&self->reduction);
  free(self);
}

static void keep_reduction(struct collective *self, const struct sz_call *call) {
  if (sz_buffer_bytes(&call->out, 0) == 0)
    return;
  struct sz_buffer result = {call->in.base, .type = call->in.type};
  int part = call->operation == SZ_REDUCE_SCATTER ? call->rank : 0;
  int first = 0;
  for (int i = 0; i < part; i++)
    first += sz_buffer_count(&call->in, i);
  result.count = sz_buffer_count(&call->in, part);
  self->out = sz_blocks_keep(&call->out, 1);
  self->in = sz_blocks_keep(&result, call->in_blocks > 0 && result.count > 0);
  if (self->out.count == 0)
    return;
  int last = call->operation == SZ_SCAN ? call->rank - call->is_exclusive : call->size - 1;
  self->reduction = sz_reduction_new(call->op, self->out.list[0], first, last);
  self->execution.skips_reductions = self->reduction.is_timed;
}

static double packing_s(enum sz_path path, const struct sz_buffer *buffer, int blocks) {
  if (!buffer->is_listed)
    return blocks > 0 ? blocks * sz_packing_s(path, buffer->count, buffer->type) : 0;
  double time_s = 0;
  for (int i = 0; i < blocks; i++)
    time_s += sz_packing_s(path, buffer->counts[i], sz_buffer_type(buffer, i));
  return time_s;
}

static void keep_neighbours(struct collective *self) {
  struct sz_neighbours *kept = &self->call.neighbours;
  kept->sources = memcpy(self->ranks, kept->sources, (size_t)kept->source_count * sizeof(int));
  kept->destinations = memcpy(self->ranks + kept->source_count, kept->destinations,
                              (size_t)kept->destination_count * sizeof(int));
}

struct sz_request *sz_collective_new(const struct sz_call *call) {
  static const struct sz_compound COMPOUND = {start, deliver, free_collective};
  size_t neighbours =
      (size_t)call->neighbours.source_count + (size_t)call->neighbours.destination_count;
  struct collective *self = sz_allocate(1, sizeof *self + neighbours * sizeof(int));
  struct sz_plan plan = sz_plan(call);
  struct sz_rank *rank = sz_self();
  self->call = *call;
  self->key = (struct sz_meeting_key){sz_communicator(call->comm)->context + 1, plan.number, 0};
  self->nonblocking = call->form == SZ_FORM_BLOCKING ? NULL : &sz_path(plan.path)->nonblocking;
  self->setup_s = call->among_neighbours ? sz_path(plan.path)->neighbourhood.setup_s : 0;
  self->packing_s = packing_s(plan.path, &call->out, call->out_blocks);
  self->unpacking_s = packing_s(plan.path, &call->in, call->in_blocks);
  self->execution.schedule = plan.schedule;
  self->execution.request = (struct sz_request){
      .compound = &COMPOUND,
      .end = {.rank = rank,
              .envelope = {self->key.context, rank->number, (int)(plan.number % INT_MAX)},
              .when_done = self->nonblocking ? end_nonblocking : NULL},
      .transfer = {.is_collective = true},
      .cost_factor = plan.factor,
      .contention = plan.contention,
      .is_persistent = call->form == SZ_FORM_PERSISTENT};
  if (call->among_neighbours)
    keep_neighbours(self);
  if (sz_call_reduces(call)) {
    keep_reduction(self, call);
  } else {
    self->out = sz_blocks_keep(&call->out, call->out_blocks);
    self->in = sz_blocks_keep(&call->in, call->in_blocks);
  }
  return &self->execution.request;
}
