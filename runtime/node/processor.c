#include "node/processor.h"

#include "core/fail.h"

#include <math.h>

static struct processor {
  struct sz_job *first, *last;
  double free_from_s; /* in the past while the rank idles in a wait */
  double looked_s;
  bool is_delegated;
} * processors;

void sz_processor_open(void) { processors = sz_zeroed((size_t)sz_rank_count, sizeof *processors); }

static struct sz_job *take_job(struct processor *processor) {
  struct sz_job *job = processor->first;
  if (job)
    processor->first = job->next;
  return job;
}

void sz_processor_give(struct sz_rank *rank, struct sz_job *job) {
  struct processor *processor = &processors[rank->number];
  if (processor->is_delegated) {
    job->finish(job);
    return;
  }
  job->next = NULL;
  *(processor->first ? &processor->last->next : &processor->first) = job;
  processor->last = job;
  sz_rank_wake(rank);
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
  return processors[rank->number].looked_s;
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
  processors[rank->number].free_from_s = sz_rank_now(rank);
}

void sz_processor_leave(struct sz_rank *rank) {
  stay_until(rank, processors[rank->number].free_from_s);
}

void sz_processor_delegate(struct sz_rank *rank, bool is_delegated) {
  struct processor *processor = &processors[rank->number];
  processor->is_delegated = is_delegated;
  for (struct sz_job *job; is_delegated && (job = take_job(processor));)
    job->finish(job);
}
