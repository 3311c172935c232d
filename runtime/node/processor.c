#include "node/processor.h"

#include "common/fail.h"
#include "kernel/kernel.h"

#include <math.h>
#include <simgrid/engine.h>

static struct processor {
  struct sz_job *first, *last;
  double free_from_s; /* in the past while the rank idles in a wait */
  double looked_s, next_look_s;
  double left_s, away_s; /* when the rank last left MPI, and its time outside before that */
  double thread_free_s;
  int thread_reasons;
  bool is_inside, is_delegated, is_thread_due;
} * processors;

void sz_processor_open(void) {
  processors = sz_allocate((size_t)sz_rank_count, sizeof *processors);
}

static struct sz_job *take_job(struct processor *processor) {
  struct sz_job *job = processor->first;
  if (job)
    processor->first = job->next;
  return job;
}

static bool is_threads_turn(const struct processor *processor) {
  return processor->first &&
         (processor->is_delegated || (processor->thread_reasons > 0 && !processor->is_inside));
}

static void call_thread(struct sz_rank *rank);

static void run_thread(void *subject) {
  struct sz_rank *rank = subject;
  struct processor *processor = &processors[rank->number];
  if (is_threads_turn(processor)) {
    double own_owed_s = rank->owed_s;
    rank->owed_s = 0;
    sz_act_for(rank);
    sz_processor_work(rank);
    sz_act_for(NULL);
    processor->thread_free_s = sz_rank_now(rank);
    rank->owed_s = own_owed_s;
  }
  processor->is_thread_due = false;
  call_thread(rank);
}

static void call_thread(struct sz_rank *rank) {
  struct processor *processor = &processors[rank->number];
  if (processor->is_thread_due || !is_threads_turn(processor))
    return;
  processor->is_thread_due = true;
  sz_kernel_at(fmax(fmax(processor->thread_free_s, processor->left_s), simgrid_get_clock()),
               run_thread, rank);
}

void sz_processor_give(struct sz_rank *rank, struct sz_job *job) {
  struct processor *processor = &processors[rank->number];
  job->next = NULL;
  *(processor->first ? &processor->last->next : &processor->first) = job;
  processor->last = job;
  sz_rank_wake(rank);
  call_thread(rank);
}

static void stay_until(struct sz_rank *rank, double date_s) {
  rank->owed_s += fmax(date_s - sz_rank_now(rank), 0);
}

bool sz_processor_work(struct sz_rank *rank) {
  struct processor *processor = &processors[rank->number];
  struct sz_job *job = take_job(processor);
  processor->looked_s = sz_rank_now(rank);
  if (!job)
    return false;
  if (job->more_work_s)
    job->work_s = fmax(job->work_s + job->more_work_s(job), 0);
  if (job->from_s < INFINITY) {
    processor->free_from_s = fmax(processor->free_from_s, job->from_s) + job->work_s;
    stay_until(rank, processor->free_from_s);
  } else {
    sz_processor_spend(rank, job->work_s);
  }
  job->finish(job);
  return true;
}

double sz_processor_looked_s(const struct sz_rank *rank) {
  const struct processor *processor = &processors[rank->number];
  bool is_past = processor->next_look_s < simgrid_get_clock();
  return fmax(processor->looked_s, is_past ? processor->next_look_s : 0);
}

bool sz_processor_is_idle(const struct sz_rank *rank) { return !processors[rank->number].first; }

void sz_processor_idle(struct sz_rank *rank) {
  struct processor *processor = &processors[rank->number];
  processor->looked_s = sz_rank_owes(rank) ? sz_processor_looked_s(rank) : sz_rank_now(rank);
  processor->next_look_s = sz_rank_now(rank);
  if (sz_rank_wait(rank))
    sz_processor_work(rank);
}

/* Background work gives way, and ends later. */
void sz_processor_spend(struct sz_rank *rank, double work_s) {
  struct processor *processor = &processors[rank->number];
  processor->free_from_s = fmax(processor->free_from_s, sz_rank_now(rank)) + work_s;
  rank->owed_s += work_s;
}

double sz_processor_reserve(struct sz_rank *rank, double work_s) {
  struct processor *processor = &processors[rank->number];
  double from_s = fmax(processor->free_from_s, sz_rank_now(rank));
  processor->free_from_s = from_s + work_s;
  return from_s;
}

void sz_processor_enter(struct sz_rank *rank) {
  struct processor *processor = &processors[rank->number];
  processor->away_s = sz_processor_away_s(rank);
  processor->is_inside = true;
  stay_until(rank, processor->thread_free_s);
  processor->free_from_s = sz_rank_now(rank);
}

void sz_processor_leave(struct sz_rank *rank) {
  struct processor *processor = &processors[rank->number];
  if (!processor->is_inside)
    return;
  stay_until(rank, processor->free_from_s);
  processor->is_inside = false;
  processor->left_s = sz_rank_now(rank);
  call_thread(rank);
}

double sz_processor_away_s(const struct sz_rank *rank) {
  const struct processor *processor = &processors[rank->number];
  return processor->away_s +
         (processor->is_inside ? 0 : fmax(sz_rank_now(rank) - processor->left_s, 0));
}

void sz_processor_want_thread(struct sz_rank *rank, int change) {
  processors[rank->number].thread_reasons += change;
  call_thread(rank);
}

void sz_processor_delegate(struct sz_rank *rank, bool is_delegated) {
  processors[rank->number].is_delegated = is_delegated;
  call_thread(rank);
}
