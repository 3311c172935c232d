#include "accounting/account.h"

#include "accounting/footprint.h"
#include "common/fail.h"
#include "common/mpi_calls.h"
#include "kernel/kernel.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CALLS = 128, SIZE_BINS = 48 };

struct total {
  const char *call;
  double count, time_s;
  bool is_uncalibrated;
};

struct account {
  const char *state; /* NULL before MPI_Init */
  double started_s, ended_s, entered_s, in_calls_s;
  struct total *current, *last;
  int peer, tag;
  const char *awaits;
  const char *alias; /* what its calls are booked as, if not as themselves */
  struct total totals[MOST_CALLS];
};

static struct account *accounts;
static bool is_closed;

static struct { double count, largest_bytes, time_s; } traffic[2][SIZE_BINS];

static const char *const ASSUMPTIONS[SZ_ASSUMPTION_COUNT] = {"window",   "nonblocking",  "packing",
                                                             "buffered", "eager_buffer", "storage"};
static double assumed_s[SZ_ASSUMPTION_COUNT];

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
static struct sigaction earlier_actions[NSIG];

static FILE *open_table(const char *name, const char *header) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s.csv", getenv("SMPI_ZOO_ACCOUNT"), name);
  FILE *file = fopen(path, "w");
  if (!file)
    sz_fail("cannot write %s", path);
  fprintf(file, "%s\n", header);
  return file;
}

/* `culprit` is the rank that ended the simulation, if one did. */
static void write_ranks(const char *ending, const struct sz_rank *culprit, int code) {
  FILE *file = open_table("ranks", "rank,ending,code,state,span_s,call,last_call,awaits,peer,tag");
  for (int rank = 0; rank < sz_rank_count; rank++) {
    const struct account *own = &accounts[rank];
    const char *state = &sz_ranks[rank] == culprit ? "culprit" : own->state;
    fprintf(file, "%d,%s,%d,%s,%.12g,%s,%s,%s,%d,%d\n", rank, ending, code, state ? state : "new",
            own->ended_s - own->started_s, own->current ? own->current->call : "",
            own->last ? own->last->call : "", own->awaits ? own->awaits : "", own->peer, own->tag);
  }
  fclose(file);
}

static void write_totals(void) {
  FILE *file = open_table("calls", "rank,call,kind,count,time_s,is_uncalibrated");
  for (int rank = 0; rank < sz_rank_count; rank++)
    for (const struct total *total = accounts[rank].totals; total->call; total++)
      fprintf(file, "%d,%s,%s,%.0f,%.12g,%d\n", rank, total->call, sz_call_kind_name(total->call),
              total->count, total->time_s, total->is_uncalibrated);
  fclose(file);
  file = open_table("assumed", "mechanism,time_s");
  for (int i = 0; i < SZ_ASSUMPTION_COUNT; i++)
    if (assumed_s[i] > 0)
      fprintf(file, "%s,%.12g\n", ASSUMPTIONS[i], assumed_s[i]);
  fclose(file);
  file = open_table("memory", "peak_bytes,machine_bytes");
  fprintf(file, "%.0f,%.0f\n", sz_footprint_peak_bytes(), sz_footprint_machine_bytes());
  fclose(file);
  file = open_table("traffic", "is_inside,largest_bytes,count,time_s");
  for (int inside = 0; inside < 2; inside++)
    for (int bin = 0; bin < SIZE_BINS; bin++)
      if (traffic[inside][bin].count > 0)
        fprintf(file, "%d,%.0f,%.0f,%.12g\n", inside, traffic[inside][bin].largest_bytes,
                traffic[inside][bin].count, traffic[inside][bin].time_s);
  fclose(file);
}

/* The first ending counts: an abort or a deadlock is followed by others. */
static void write_account(const char *ending, const struct sz_rank *culprit, int code) {
  bool is_due = !is_closed && getenv("SMPI_ZOO_ACCOUNT");
  is_closed = true;
  if (!is_due)
    return;
  write_ranks(ending, culprit, code);
  write_totals();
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
}

void sz_account_finalize(const struct sz_rank *rank) {
  accounts[rank->number].state = "finalized";
  accounts[rank->number].ended_s = sz_rank_now(rank);
}

void smpi_zoo_book_as(const char *name) { accounts[sz_self()->number].alias = name; }

/* The last total stays empty, and ends the list. */
void sz_account_enter(const struct sz_rank *rank, const char *name) {
  sz_footprint_watch();
  struct account *own = &accounts[rank->number];
  struct total *total = own->totals;
  name = own->alias ? own->alias : name;
  while (total->call && total->call != name && total < own->totals + MOST_CALLS - 2)
    total++;
  total->call = name;
  own->current = total;
  own->entered_s = sz_rank_now(rank);
}

void sz_account_leave(const struct sz_rank *rank) {
  struct account *own = &accounts[rank->number];
  if (!own->current)
    return;
  own->current->count++;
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

void sz_account_uncalibrated(const struct sz_rank *rank) {
  if (accounts[rank->number].current)
    accounts[rank->number].current->is_uncalibrated = true;
}

void sz_account_assumed(enum sz_assumption mechanism, double time_s) {
  assumed_s[mechanism] += time_s;
}

void sz_account_awaits(const struct sz_rank *rank, int peer, int tag, bool is_send) {
  struct account *own = &accounts[rank->number];
  own->awaits = is_send ? "send" : "receive";
  own->peer = peer;
  own->tag = tag;
}

void sz_account_message(bool is_inside, double bytes, double time_s) {
  int bin = ilogb(bytes + 1);
  traffic[is_inside][bin].count++;
  traffic[is_inside][bin].time_s += time_s;
  traffic[is_inside][bin].largest_bytes = fmax(traffic[is_inside][bin].largest_bytes, bytes);
}

void sz_account_abort(const struct sz_rank *rank, int code) { write_account("abort", rank, code); }

void sz_account_endless_polls(void) { write_account("polls", NULL, 0); }
