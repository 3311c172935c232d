#include "mpi/calls.h"

#include "accounting/account.h"
#include "accounting/watchdog.h"
#include "common/fail.h"
#include "kernel/kernel.h"
#include "node/computing.h"
#include "node/processor.h"

#include <math.h>
#include <mpi.h>
#include <simgrid/engine.h>
#include <stdint.h>
#include <string.h>

enum { KNOWN_CALLERS = 1024 };

static struct state {
  bool is_running; /* from MPI_Init to MPI_Finalize */
  bool is_simgrids;
  bool is_paused;
  int depth;
} * states;

void sz_calls_open(void) { states = sz_allocate((size_t)sz_rank_count, sizeof *states); }

static struct state *running_state(const struct sz_rank *rank) {
  return rank && states[rank->number].is_running ? &states[rank->number] : NULL;
}

static void start_computing(void) {
  if (sz_computing_is_on())
    sz_computing_start(sz_self());
  else
    SZ_SIMGRID(smpi_bench_begin)();
}

static void stop_computing(struct sz_rank *rank) {
  if (sz_computing_is_on()) {
    sz_computing_stop(rank);
  } else {
    sz_account_memory(rank);
    SZ_SIMGRID(smpi_bench_end)();
  }
}

struct sz_rank *sz_computing_rank(void) {
  struct sz_rank *rank = sz_self();
  const struct state *state = running_state(rank);
  return state && state->depth == 0 && !state->is_paused ? rank : NULL;
}

void sz_calls_start(void) {
  states[sz_self()->number].is_running = true;
  start_computing();
}

void sz_calls_stop(void) { states[sz_self()->number] = (struct state){0}; }

/* Returns the rank, unless it was inside a call already. */
static struct sz_rank *descend(void) {
  struct sz_rank *rank = sz_self();
  struct state *state = running_state(rank);
  if (!state || state->depth++ > 0)
    return NULL;
  if (!state->is_paused)
    stop_computing(rank);
  return rank;
}

struct sz_rank *sz_pause_computing(void) {
  struct sz_rank *rank = sz_computing_rank();
  if (!rank)
    return NULL;
  states[rank->number].is_paused = true;
  stop_computing(rank);
  return rank;
}

void sz_resume_computing(void) {
  states[sz_self()->number].is_paused = false;
  start_computing();
}

void smpi_zoo_compute(double alone_s, double traffic_bytes) {
  if (!(alone_s >= 0 && traffic_bytes >= 0 && isfinite(alone_s + traffic_bytes)))
    sz_fail("smpi_zoo_compute takes seconds and bytes of 0 or more");
  struct sz_rank *rank = sz_pause_computing();
  if (!rank)
    sz_fail("smpi_zoo_compute must be called outside MPI, between MPI_Init and MPI_Finalize");
  sz_computing_declare(rank, alone_s, traffic_bytes);
  sz_resume_computing();
}

void sz_enter(const char *name) {
  struct sz_rank *rank = descend();
  if (rank) {
    sz_account_enter(rank, name);
    sz_processor_enter(rank);
  }
}

void sz_leave(void) {
  struct sz_rank *rank = sz_self();
  struct state *state = running_state(rank);
  if (!state || (state->depth > 0 && --state->depth > 0))
    return;
  sz_take_from_simgrid();
  sz_processor_leave(rank);
  sz_account_leave(rank);
  if (!state->is_paused)
    start_computing();
}

static void delegate_if_waiting(void *subject) {
  struct sz_rank *rank = subject;
  if (!states[rank->number].is_simgrids)
    return;
  sz_account_uncalibrated(rank);
  sz_processor_delegate(rank, true);
}

/* Most such calls return at once, and make no progress. The timer finds those that wait. */
void sz_hand_to_simgrid(void) {
  struct sz_rank *rank = sz_self();
  sz_rank_settle(rank);
  sz_watchdog_calm();
  states[rank->number].is_simgrids = true;
  sz_kernel_at(simgrid_get_clock(), delegate_if_waiting, rank);
}

void sz_take_from_simgrid(void) {
  struct sz_rank *rank = sz_self();
  states[rank->number].is_simgrids = false;
  sz_processor_delegate(rank, false);
}

/* The MPI call that this code of SimGrid belongs to; NULL for a clock or a sleep. */
static const char *call_at(const void *code) {
  static struct {
    const void *code;
    const char *call;
  } known[KNOWN_CALLERS];
  size_t slot = (uintptr_t)code / 4 % KNOWN_CALLERS;
  if (known[slot].code != code) {
    const char *name = sz_simgrid_function_at(code);
    bool is_call = strncmp(name, "PMPI_", 5) == 0 && strcmp(name, "PMPI_Wtime") != 0;
    known[slot].code = code;
    known[slot].call = is_call ? name + 1 : NULL;
  }
  return known[slot].call;
}

/* SimGrid calls these two around every function of its own in which simulated time may pass. */
void smpi_bench_end(void) {
  if (!running_state(sz_self())) {
    SZ_SIMGRID(smpi_bench_end)();
    return;
  }
  struct sz_rank *rank = descend();
  if (!rank)
    return;
  sz_watchdog_calm();
  const char *call = call_at(__builtin_return_address(0));
  if (call) {
    sz_account_enter(rank, call);
    sz_hand_to_simgrid();
  }
  sz_rank_settle(rank);
}

/* The SMPI_SAMPLE macros read SimGrid's own timer, so that starts too. */
void smpi_bench_begin(void) {
  if (!running_state(sz_self()) || sz_computing_is_simulated())
    SZ_SIMGRID(smpi_bench_begin)();
  sz_leave();
}
