#include "timeline.h"

#include "common/explanation.h"
#include "common/trace.h"
#include "records.h"

#include <R.h>
#include <math.h>
#include <string.h>

enum { POINT_TO_POINT, COLLECTIVE, ONE_SIDED, OTHER, CLASS_COUNT };
enum { MOST_ROWS = 1024, MOST_COLUMNS = 1 << 17, SHADES = 64, CALL_BYTES = 10 };

static const double WINDOW_TICKS = 0x1p31;

struct timeline {
  int ranks, ranks_per_row, rows, columns;
  double span_s;
  float (*cells)[CLASS_COUNT]; /* the ranks' time in each class, in columns' widths */
  double from_s, to_s;
  struct sz_timed_call *kept;
  size_t kept_count, most_kept;
  double total;
};

static int class_of(int call) {
  static const int CLASSES[] = {[SZ_KIND_LIFE] = OTHER,
                                [SZ_KIND_POINT] = POINT_TO_POINT,
                                [SZ_KIND_WAIT] = POINT_TO_POINT,
                                [SZ_KIND_POLL] = POINT_TO_POINT,
                                [SZ_KIND_COLLECTIVE] = COLLECTIVE,
                                [SZ_KIND_COMMUNICATOR] = OTHER,
                                [SZ_KIND_ONE_SIDED] = ONE_SIDED,
                                [SZ_KIND_FILE] = OTHER,
                                [SZ_KIND_OTHER] = OTHER};
  return call < SZ_CALL_COUNT ? CLASSES[SZ_CALLS[call].kind] : OTHER;
}

SEXP list_calls(void) {
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"name", "class", ""}));
  SEXP names = SET_VECTOR_ELT(result, 0, Rf_allocVector(STRSXP, SZ_CALL_COUNT + 1));
  SEXP classes = SET_VECTOR_ELT(result, 1, Rf_allocVector(INTSXP, SZ_CALL_COUNT + 1));
  for (int call = 0; call <= SZ_CALL_COUNT; call++) {
    SET_STRING_ELT(names, call,
                   Rf_mkChar(call < SZ_CALL_COUNT ? SZ_CALLS[call].name : "other calls"));
    INTEGER(classes)[call] = class_of(call);
  }
  UNPROTECT(1);
  return result;
}

/* Half of the bytes are for the cells, and half for the calls. */
static struct timeline new_timeline(int ranks, double span_s, double most_bytes) {
  struct timeline line = {ranks, (ranks + MOST_ROWS - 1) / MOST_ROWS, .span_s = span_s,
                          .to_s = span_s, .most_kept = (size_t)(most_bytes / 2 / CALL_BYTES)};
  line.rows = (ranks + line.ranks_per_row - 1) / line.ranks_per_row;
  line.columns = (int)fmax(fmin(most_bytes / 2 / line.rows, MOST_COLUMNS), 1);
  line.cells = (void *)S_alloc((long)line.rows * line.columns, sizeof *line.cells);
  line.kept = (void *)R_alloc(line.most_kept, sizeof *line.kept);
  return line;
}

static void paint(struct timeline *line, struct sz_timed_call call) {
  float(*row)[CLASS_COUNT] =
      line->cells + (ptrdiff_t)(call.rank / line->ranks_per_row) * line->columns;
  double from = call.start_s / line->span_s * line->columns;
  double to = call.end_s / line->span_s * line->columns;
  int kind = class_of(call.call);
  for (int column = (int)from; column < to && column < line->columns; column++)
    row[column][kind] +=
        (float)((to < column + 1 ? to : column + 1) - (from > column ? from : column));
}

static bool is_in_window(const struct timeline *line, const struct sz_timed_call *call) {
  return call->end_s > line->from_s && call->start_s < line->to_s;
}

static void narrow_window(struct timeline *line) {
  static const double CUT_PART = 0.1; /* at each end */
  double cut_s = CUT_PART * (line->to_s - line->from_s);
  bool is_shut = cut_s < line->span_s / WINDOW_TICKS;
  line->from_s += cut_s;
  line->to_s = is_shut ? -INFINITY : line->to_s - cut_s;
  size_t count = 0;
  for (size_t i = 0; i < line->kept_count; i++)
    if (is_in_window(line, &line->kept[i]))
      line->kept[count++] = line->kept[i];
  line->kept_count = count;
}

static void add_call(struct timeline *line, struct sz_timed_call call) {
  if (!(call.start_s >= 0 && call.start_s < call.end_s && call.start_s < line->span_s))
    return;
  line->total++;
  paint(line, call);
  while (is_in_window(line, &call) && line->kept_count == line->most_kept)
    narrow_window(line);
  if (is_in_window(line, &call))
    line->kept[line->kept_count++] = call;
}

static Rbyte packed_cell(const float *cell, double ranks) {
  long main_class = 0;
  double busy = 0;
  for (int kind = 0; kind < CLASS_COUNT; kind++) {
    busy += cell[kind];
    main_class = cell[kind] > cell[main_class] ? kind : main_class;
  }
  return (Rbyte)(main_class * SHADES + lround(fmin(busy / ranks, 1) * (SHADES - 1)));
}

static SEXP packed_cells(const struct timeline *line) {
  SEXP result = Rf_allocVector(RAWSXP, (R_xlen_t)line->rows * line->columns);
  for (int row = 0, i = 0; row < line->rows; row++) {
    double ranks = fmin(line->ranks_per_row, line->ranks - row * line->ranks_per_row);
    for (int column = 0; column < line->columns; column++, i++)
      RAW(result)[i] = packed_cell(line->cells[i], ranks);
  }
  return result;
}

/* The calls of a rank's threads may overlap, and then each begins where the last has ended. */
static uint64_t ticks_since(const struct timeline *line, double date_s, uint64_t *last) {
  double part = fmin((date_s - line->from_s) / (line->to_s - line->from_s), 1);
  uint64_t ticks = (uint64_t)fmax(round(part * WINDOW_TICKS) - (double)*last, 0);
  *last += ticks;
  return ticks;
}

static SEXP packed_calls(const struct timeline *line, int *counts) {
  struct place {
    size_t index;
    uint64_t ticks;
  } *places = (void *)S_alloc(line->ranks, sizeof *places);
  memset(counts, 0, (size_t)line->ranks * sizeof *counts);
  for (size_t i = 0; i < line->kept_count; i++)
    counts[line->kept[i].rank]++;
  for (int rank = 1; rank < line->ranks; rank++)
    places[rank].index = places[rank - 1].index + (size_t)counts[rank - 1];
  SEXP result = Rf_allocVector(RAWSXP, (R_xlen_t)line->kept_count * CALL_BYTES);
  for (const struct sz_timed_call *call = line->kept; call < line->kept + line->kept_count;
       call++) {
    struct place *place = &places[call->rank];
    uint64_t fields[3] = {ticks_since(line, call->start_s, &place->ticks), 0, (uint64_t)call->call};
    fields[1] = ticks_since(line, call->end_s, &place->ticks);
    for (size_t plane = 0; plane < CALL_BYTES; plane++)
      RAW(result)
    [plane * line->kept_count + place->index] = (Rbyte)(fields[plane / 4] >> plane % 4 * 8);
    place->index++;
  }
  return result;
}

static SEXP pair_of(double first, double second) {
  SEXP pair = Rf_allocVector(REALSXP, 2);
  REAL(pair)[0] = first;
  REAL(pair)[1] = second;
  return pair;
}

static SEXP packed(struct timeline *line) {
  if (line->from_s == 0)
    line->rows = line->columns = 0;
  SEXP result = PROTECT(Rf_mkNamed(
      VECSXP, (const char *[]){"window_s", "counts", "calls", "total", "shape", "cells", ""}));
  SET_VECTOR_ELT(result, 0, pair_of(line->from_s, fmax(line->from_s, line->to_s)));
  SEXP counts = SET_VECTOR_ELT(result, 1, Rf_allocVector(INTSXP, line->ranks));
  SET_VECTOR_ELT(result, 2, packed_calls(line, INTEGER(counts)));
  SET_VECTOR_ELT(result, 3, Rf_ScalarReal(line->total));
  SET_VECTOR_ELT(result, 4, pair_of(line->rows, line->columns));
  SET_VECTOR_ELT(result, 5, packed_cells(line));
  UNPROTECT(1);
  return result;
}

SEXP simulated_timeline(SEXP path, SEXP rank_count, SEXP span_s, SEXP most_bytes) {
  struct timeline line =
      new_timeline(Rf_asInteger(rank_count), Rf_asReal(span_s), Rf_asReal(most_bytes));
  struct sz_records calls =
      sz_records_open(CHAR(STRING_ELT(path, 0)), sizeof(struct sz_timed_call));
  for (size_t i = 0; i < calls.count; i++)
    add_call(&line, *(const struct sz_timed_call *)sz_record(&calls, i));
  return packed(&line);
}

/* A row of polls is drawn as one call, as long as they were together. */
static void add_trace(struct timeline *line, const char *path, int rank, double start_s) {
  const void *mark = vmaxget();
  struct sz_records events = sz_records_open(path, sizeof(struct sz_event));
  for (size_t i = 0; i < events.count; i++) {
    const struct sz_event *event = sz_record(&events, i);
    if (event->flags & SZ_FLAG_SAME_CALL || event->call >= SZ_CALL_COUNT)
      continue;
    double end_ns = (double)event->end_ns;
    double from_ns =
        event->action == SZ_EVENT_POLLS ? end_ns - (double)event->bytes : (double)event->start_ns;
    add_call(line, (struct sz_timed_call){start_s + 1e-9 * from_ns, start_s + 1e-9 * end_ns, rank,
                                          event->call});
  }
  vmaxset(mark);
}

SEXP traced_timeline(SEXP paths, SEXP starts_s, SEXP span_s, SEXP most_bytes) {
  struct timeline line = new_timeline(LENGTH(paths), Rf_asReal(span_s), Rf_asReal(most_bytes));
  for (int rank = 0; rank < line.ranks; rank++)
    add_trace(&line, CHAR(STRING_ELT(paths, rank)), rank, REAL(starts_s)[rank]);
  return packed(&line);
}
