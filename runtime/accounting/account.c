#include "accounting/account.h"

#include "accounting/folder.h"
#include "accounting/footprint.h"
#include "accounting/pairs.h"
#include "accounting/strands.h"
#include "common/explanation.h"
#include "common/fail.h"
#include "common/mpi_calls.h"
#include "kernel/kernel.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 128, SIZE_BINS = 48 };

struct total {
  const char *call;
  int number; /* in common/mpi_calls.h */
  double count, time_s, waiting_s;
  bool is_uncalibrated;
};

struct account {
  const char *state; /* NULL before MPI_Init */
  double started_s, ended_s, entered_s, contention_s, in_calls_s;
  struct total *current, *last;
  int peer, tag;
  const char *awaits;
  const char *alias;             /* what its calls are booked as, if not as themselves */
  struct sz_timed_call unlogged; /* a row of polls is logged as one call */
  struct total totals[MOST_CALLS];
};

static struct account *accounts;
static bool is_closed;
static FILE *timeline;

static struct { double count, largest_bytes, time_s; } traffic[2][SIZE_BINS];

static const char *const ASSUMPTIONS[SZ_ASSUMPTION_COUNT] = {
    "window", "nonblocking", "packing", "buffered", "eager_buffer", "storage", "traffic"};
static double assumed_s[SZ_ASSUMPTION_COUNT];
static double waited_s, unseen_work_s;

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
static struct sigaction earlier_actions[NSIG];

/* `culprit` is the rank that ended the simulation, if one did. */
static void write_ranks(const char *ending, const struct sz_rank *culprit, int code) {
  FILE *file = sz_open_table(
      "ranks", "rank,ending,code,state,span_s,call,last_call,awaits,peer,tag,contention_s");
  for (int rank = 0; rank < sz_rank_count; rank++) {
    const struct account *own = &accounts[rank];
    const char *state = &sz_ranks[rank] == culprit ? "culprit" : own->state;
    fprintf(file, "%d,%s,%d,%s,%.12g,%s,%s,%s,%d,%d,%.12g\n", rank, ending, code,
            state ? state : "new", own->ended_s - own->started_s,
            own->current ? own->current->call : "", own->last ? own->last->call : "",
            own->awaits ? own->awaits : "", own->peer, own->tag, own->contention_s);
  }
  sz_close_file(file);
}

static void write_totals(void) {
  FILE *file = sz_open_table("calls", "rank,call,kind,count,time_s,waiting_s,is_uncalibrated");
  for (int rank = 0; rank < sz_rank_count; rank++)
    for (const struct total *total = accounts[rank].totals; total->call; total++)
      fprintf(file, "%d,%s,%s,%.0f,%.12g,%.12g,%d\n", rank, total->call,
              sz_call_kind_name(total->call), total->count, total->time_s, total->waiting_s,
              total->is_uncalibrated);
  sz_close_file(file);
  file = sz_open_table("assumed", "mechanism,time_s");
  for (int i = 0; i < SZ_ASSUMPTION_COUNT; i++)
    if (assumed_s[i] > 0)
      fprintf(file, "%s,%.12g\n", ASSUMPTIONS[i], assumed_s[i]);
  sz_close_file(file);
  file = sz_open_table("memory", "peak_bytes,needed_bytes,machine_bytes");
  fprintf(file, "%.0f,%.0f,%.0f\n", sz_footprint_peak_bytes(), sz_footprint_needed_bytes(),
          sz_footprint_machine_bytes());
  sz_close_file(file);
  file = sz_open_table("beside", "waited_s,unseen_work_s");
  fprintf(file, "%.12g,%.12g\n", waited_s, unseen_work_s);
  sz_close_file(file);
  file = sz_open_table("traffic", "is_inside,largest_bytes,count,time_s");
  for (int inside = 0; inside < 2; inside++)
    for (int bin = 0; bin < SIZE_BINS; bin++)
      if (traffic[inside][bin].count > 0)
        fprintf(file, "%d,%.0f,%.0f,%.12g\n", inside, traffic[inside][bin].largest_bytes,
                traffic[inside][bin].count, traffic[inside][bin].time_s);
  sz_close_file(file);
}

static void log_last_call(const struct account *own) {
  if (timeline && own->unlogged.end_s > own->unlogged.start_s)
    sz_log_record(timeline, &own->unlogged, sizeof own->unlogged);
}

static void log_call(struct account *own, struct sz_timed_call call) {
  if (call.call == own->unlogged.call && call.start_s == own->unlogged.end_s &&
      call.start_s > own->unlogged.start_s) {
    own->unlogged.end_s = call.end_s;
    return;
  }
  log_last_call(own);
  own->unlogged = call;
}

static void write_causes(void) {
  for (int rank = 0; rank < sz_rank_count; rank++)
    log_last_call(&accounts[rank]);
  sz_close_file(timeline);
  timeline = NULL;
  sz_moments_close();
  sz_strands_write();
  sz_pairs_write();
}

/* The first ending counts: an abort or a deadlock is followed by others. */
static void write_account(const char *ending, const struct sz_rank *culprit, int code) {
  bool is_due = !is_closed && getenv("SMPI_ZOO_ACCOUNT");
  is_closed = true;
  if (!is_due)
    return;
  write_ranks(ending, culprit, code);
  write_totals();
  write_causes();
}

static void on_deadlock(void) { write_account("deadlock", NULL, 0); }

static void on_end(void) { write_account("end", NULL, 0); }

/* The process is lost anyway, so calls that are unsafe in a handler can do no further harm. */
static void on_crash(int signal) {
  sigaction(signal, &earlier_actions[signal], NULL);
  write_account("crash", sz_self(), signal);
  fflush(stdout);
  if (signal == SIGABRT)
    raise(signal);
}

void sz_account_open(void) {
  accounts = sz_allocate((size_t)sz_rank_count, sizeof *accounts);
  timeline = sz_open_log("calls");
  sz_moments_open();
  sz_strands_open();
  sz_pairs_open();
  sz_footprint_open();
  sz_kernel_on_end(on_deadlock, on_end);
  atexit(on_end); /* a STOP before MPI_Finalize, or a fault that Fortran reports */
  struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
  for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
    sigaction(CRASHES[i], &action, &earlier_actions[CRASHES[i]]);
}

bool sz_account_is_closed(void) { return is_closed; }

void sz_account_init(const struct sz_rank *rank) {
  accounts[rank->number].state = "running";
  accounts[rank->number].started_s = sz_rank_now(rank);
  sz_strand_start(rank);
}

void sz_account_finalize(const struct sz_rank *rank) {
  accounts[rank->number].state = "finalized";
  accounts[rank->number].ended_s = sz_rank_now(rank);
  sz_strand_end(rank);
}

void smpi_zoo_book_as(const char *name) { accounts[sz_self()->number].alias = name; }

/* The last total stays empty, and ends the list. */
void sz_account_enter(const struct sz_rank *rank, const char *name) {
  struct account *own = &accounts[rank->number];
  struct total *total = own->totals;
  name = own->alias ? own->alias : name;
  while (total->call && total->call != name && total < own->totals + MOST_CALLS - 2)
    total++;
  if (timeline && total->call != name)
    total->number = sz_call_number(name);
  total->call = name;
  own->current = total;
  own->entered_s = sz_rank_now(rank);
  sz_strand_enter(rank);
}

void sz_account_leave(const struct sz_rank *rank) {
  struct account *own = &accounts[rank->number];
  if (!own->current)
    return;
  own->current->count++;
  own->current->waiting_s += sz_strand_leave(rank);
  if (timeline)
    log_call(own, (struct sz_timed_call){own->entered_s, sz_rank_now(rank), rank->number,
                                         own->current->number});
  own->current->time_s += sz_rank_now(rank) - own->entered_s;
  own->in_calls_s += sz_rank_now(rank) - own->entered_s;
  own->last = own->current;
  own->current = NULL;
  own->awaits = NULL;
}

double sz_account_computed_s(const struct sz_rank *rank) {
  const struct account *own = &accounts[rank->number];
  return own->entered_s - own->started_s - own->in_calls_s;
}

void sz_account_contention(const struct sz_rank *rank, double time_s) {
  accounts[rank->number].contention_s += time_s;
}

void sz_account_uncalibrated(const struct sz_rank *rank) {
  sz_strand_meet(rank);
  if (accounts[rank->number].current)
    accounts[rank->number].current->is_uncalibrated = true;
}

void sz_account_assumed(enum sz_assumption mechanism, double time_s) {
  assumed_s[mechanism] += time_s;
}

void sz_account_waited(double time_s) { waited_s += time_s; }

void sz_account_unseen_work(double time_s) { unseen_work_s += time_s; }

void sz_account_awaits(const struct sz_rank *rank, int peer, int tag, bool is_send) {
  struct account *own = &accounts[rank->number];
  own->awaits = is_send ? "send" : "receive";
  own->peer = peer;
  own->tag = tag;
}

void sz_account_message(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                        double time_s) {
  sz_pair_sends(from->number, to->number, bytes);
  bool is_inside = from->node == to->node;
  int bin = ilogb(bytes + 1);
  traffic[is_inside][bin].count++;
  traffic[is_inside][bin].time_s += time_s;
  traffic[is_inside][bin].largest_bytes = fmax(traffic[is_inside][bin].largest_bytes, bytes);
}

void sz_account_abort(const struct sz_rank *rank, int code) { write_account("abort", rank, code); }

void sz_account_memory(const struct sz_rank *rank) {
  if (sz_footprint_watch(rank))
    return;
  write_account("memory", NULL, 0);
  fflush(NULL);
  _Exit(1);
}

void sz_account_endless_polls(void) { write_account("polls", NULL, 0); }
