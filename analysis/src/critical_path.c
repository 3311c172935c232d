#include "critical_path.h"

#include "common/explanation.h"
#include "common/mpi_calls.h"
#include "records.h"

#include <R.h>
#include <math.h>
#include <string.h>

struct leg {
  double from_s, landed_s, to_s;
  int rank;
  int next; /* the rank's next leg; -1 after its last */
};

/* Fills `legs`, the last one first, unless that is NULL. Returns their number. */
static int follow_back(struct sz_records *joins, uint32_t number, struct leg *legs) {
  struct leg leg = {.rank = -1, .from_s = INFINITY};
  int count = 0;
  while (number > 0) {
    const struct sz_join *join = sz_record(joins, number - 1);
    if (join->later.join >= number)
      Rf_error("%s is garbled", joins->path);
    double date_s = fmin(join->date_s, leg.from_s);
    if (join->rank != leg.rank || leg.from_s < leg.landed_s)
      leg = (struct leg){.rank = join->rank, .to_s = count++ ? leg.from_s : date_s};
    leg.landed_s = date_s;
    leg.from_s = date_s - join->flight_s;
    if (legs)
      legs[count - 1] = leg;
    number = join->later.join;
  }
  return count;
}

struct cursor {
  int leg;
  double left_s; /* the end of the rank's last call */
};

static double overlap_s(const struct leg *leg, double from_s, double to_s) {
  return fmax(fmin(leg->to_s, to_s) - fmax(leg->landed_s, from_s), 0);
}

static void meet_call(const struct leg *legs, struct cursor *cursor, struct sz_timed_call call,
                      double (*calls_s)[2]) {
  for (; cursor->leg >= 0; cursor->leg = legs[cursor->leg].next) {
    const struct leg *leg = &legs[cursor->leg];
    if (leg->landed_s > cursor->left_s && leg->landed_s <= call.end_s)
      calls_s[call.call][0] += leg->landed_s - leg->from_s;
    calls_s[call.call][0] += overlap_s(leg, call.start_s, call.end_s);
    calls_s[call.call][1] += overlap_s(leg, cursor->left_s, call.start_s);
    if (leg->to_s > call.end_s)
      break;
  }
  cursor->left_s = call.end_s;
}

static SEXP time_in_calls(const char *path, struct leg *legs, int count, int ranks) {
  struct cursor *cursors = (struct cursor *)R_alloc((size_t)ranks, sizeof *cursors);
  for (int rank = 0; rank < ranks; rank++)
    cursors[rank] = (struct cursor){-1, -INFINITY};
  for (int i = 0; i < count; i++) {
    legs[i].next = cursors[legs[i].rank].leg;
    cursors[legs[i].rank].leg = i;
  }
  SEXP result = PROTECT(Rf_allocMatrix(REALSXP, 2, SZ_CALL_COUNT + 1));
  double(*calls_s)[2] = memset(REAL(result), 0, (SZ_CALL_COUNT + 1) * sizeof *calls_s);
  struct sz_records calls = sz_records_open(path, sizeof(struct sz_timed_call));
  for (size_t i = 0; i < calls.count; i++) {
    const struct sz_timed_call *call = sz_record(&calls, i);
    meet_call(legs, &cursors[call->rank], *call, calls_s);
  }
  for (int rank = 0; rank < ranks; rank++)
    meet_call(legs, &cursors[rank],
              (struct sz_timed_call){INFINITY, INFINITY, rank, SZ_MPI_Finalize}, calls_s);
  UNPROTECT(1);
  return result;
}

static SEXP time_on_ranks(const struct leg *legs, int count, int ranks) {
  SEXP result = Rf_allocVector(REALSXP, ranks);
  memset(REAL(result), 0, (size_t)ranks * sizeof(double));
  for (int i = 0; i < count; i++)
    REAL(result)[legs[i].rank] += legs[i].to_s - legs[i].from_s;
  return result;
}

static SEXP chosen_legs(const struct leg *legs, int count, int most) {
  int chosen = count < most ? count : most;
  SEXP result = Rf_allocMatrix(REALSXP, 4, chosen);
  double(*columns)[4] = (double(*)[4])REAL(result);
  for (int i = 0; i < chosen; i++) {
    const struct leg *leg = &legs[count - 1 - (int64_t)i * count / chosen];
    memcpy(columns[i], (double[]){leg->rank, leg->from_s, leg->landed_s, leg->to_s},
           sizeof *columns);
  }
  return result;
}

SEXP critical_path(SEXP joins_path, SEXP calls_path, SEXP last_join, SEXP rank_count,
                   SEXP most_legs) {
  struct sz_records joins =
      sz_records_open(CHAR(STRING_ELT(joins_path, 0)), sizeof(struct sz_join));
  uint32_t last = (uint32_t)Rf_asReal(last_join);
  int count = follow_back(&joins, last, NULL), ranks = Rf_asInteger(rank_count);
  struct leg *legs = (struct leg *)R_alloc((size_t)count, sizeof *legs);
  follow_back(&joins, last, legs);
  SEXP result =
      PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"legs", "count", "ranks_s", "calls_s", ""}));
  SET_VECTOR_ELT(result, 0, chosen_legs(legs, count, Rf_asInteger(most_legs)));
  SET_VECTOR_ELT(result, 1, Rf_ScalarInteger(count));
  SET_VECTOR_ELT(result, 2, time_on_ranks(legs, count, ranks));
  SET_VECTOR_ELT(result, 3, time_in_calls(CHAR(STRING_ELT(calls_path, 0)), legs, count, ranks));
  UNPROTECT(1);
  return result;
}
