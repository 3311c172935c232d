#include "collectives/execution.h"

#include "accounting/strands.h"
#include "common/fail.h"
#include "common/network/links.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

struct sz_round_message {
  struct sz_request request;
  struct sz_execution *execution;
};

/* If not, the execution's request says whom it waits for, in case of a deadlock. */
static bool has_round_ended(struct sz_execution *execution) {
  const struct sz_rank *rank = execution->request.end.rank;
  struct sz_moment *moment = &execution->request.end.moment;
  for (; execution->ended < execution->started; execution->ended++) {
    const struct sz_request *message = &execution->round[execution->ended].request;
    if (!message->end.is_done) {
      execution->request.peer = message->peer;
      execution->request.transfer.kind = message->transfer.kind;
      return false;
    }
    if (message->end.moment.join) {
      sz_moment_join(moment, &message->end.moment, rank->number);
      moment->tariff = message->end.moment.tariff;
    }
  }
  sz_strand_attend(rank, moment, execution->request.posted_s);
  sz_moment_pay(moment, sz_self() == rank ? sz_rank_now(rank) : sz_engine.now_s());
  execution->state = SZ_ROUND_OVER;
  return true;
}

static void forget_round(struct sz_execution *execution) {
  for (int i = 0; i < execution->started; i++)
    sz_request_conclude(&execution->round[i].request, MPI_STATUS_IGNORE);
  execution->started = execution->ended = 0;
}

/* Takes the steps up to the next message. False if there is none, and so it has ended. */
static bool work_up_to_message(struct sz_execution *execution) {
  for (; execution->next_step < execution->schedule.count; execution->next_step++) {
    const struct sz_step *step = &execution->schedule.steps[execution->next_step];
    if (sz_step_is_message(step))
      return true;
    if (step->kind != SZ_STEP_REDUCE || !execution->skips_reductions)
      sz_processor_spend(execution->request.end.rank,
                         execution->request.cost_factor * sz_step_work_s(step));
  }
  struct sz_end *end = &execution->request.end;
  sz_moment_pass(&end->moment, SZ_SHARE_LIBRARY, sz_rank_now(end->rank));
  sz_end_finish(end);
  return false;
}

static void resume(struct sz_job *job);

static void go_on_later(struct sz_execution *execution) {
  execution->job = (struct sz_job){.from_s = INFINITY, .finish = resume};
  sz_processor_give(execution->request.end.rank, &execution->job);
}

/* A rank that has just taken in the round's last message works on at once, which saves a sleep. */
static void end_message(struct sz_end *end) {
  char *message = (char *)end - offsetof(struct sz_round_message, request.end);
  struct sz_execution *execution = ((struct sz_round_message *)message)->execution;
  if (execution->state == SZ_ROUND_AWAITED && has_round_ended(execution) &&
      (sz_self() != end->rank || work_up_to_message(execution)))
    go_on_later(execution);
}

/* A count is an int, so the largest messages are counted in a wider type. */
static struct sz_transfer transfer_of(const struct sz_step *step) {
  double bytes = step->kind == SZ_STEP_SEND ? step->bytes : INFINITY;
  bool is_huge = bytes > INT_MAX;
  return (struct sz_transfer){
      .kind = step->kind == SZ_STEP_SEND ? SZ_SEND : SZ_RECEIVE,
      .count = (int)ceil(is_huge ? fmin(bytes / sizeof(long double), INT_MAX) : bytes),
      .type = is_huge ? MPI_LONG_DOUBLE : MPI_BYTE,
      .is_collective = true};
}

static void start_message(struct sz_execution *execution, const struct sz_step *step) {
  if (execution->state == SZ_ROUND_OVER)
    forget_round(execution);
  execution->state = SZ_ROUND_STARTING;
  const struct sz_end *own = &execution->request.end;
  struct sz_round_message *message = &execution->round[execution->started++];
  *message = (struct sz_round_message){
      {.end = {.rank = own->rank, .envelope = own->envelope, .when_done = end_message},
       .transfer = transfer_of(step),
       .peer = &sz_ranks[step->peer],
       .strand = &execution->request.end.moment,
       .cost_factor = execution->request.cost_factor,
       .contention = execution->request.contention},
      execution};
  if (step->kind == SZ_STEP_RECEIVE)
    message->request.end.envelope.source = step->peer;
  sz_request_start(&message->request, false);
  if (step->ends_round)
    execution->state = SZ_ROUND_AWAITED;
}

static void advance(struct sz_execution *execution) {
  struct sz_rank *rank = execution->request.end.rank;
  while ((execution->state != SZ_ROUND_AWAITED || has_round_ended(execution)) &&
         work_up_to_message(execution)) {
    sz_rank_settle(rank);
    if (sz_rank_owes(rank)) { /* a progress thread cannot sleep */
      go_on_later(execution);
      return;
    }
    start_message(execution, &execution->schedule.steps[execution->next_step++]);
  }
}

static void resume(struct sz_job *job) {
  struct sz_execution *execution =
      (struct sz_execution *)((char *)job - offsetof(struct sz_execution, job));
  struct sz_end *end = &execution->request.end;
  sz_strand_attend(end->rank, &end->moment, end->moment.date_s);
  advance(execution);
}

void sz_execution_start(struct sz_execution *execution) {
  if (!execution->round)
    execution->round =
        sz_allocate((size_t)execution->schedule.widest_round, sizeof *execution->round);
  execution->next_step = 0;
  execution->state = SZ_ROUND_OVER;
  advance(execution);
}

void sz_execution_close(struct sz_execution *execution) {
  forget_round(execution);
  free(execution->round);
  free(execution->schedule.steps);
}
