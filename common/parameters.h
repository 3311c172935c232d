/* The runtime's parameters, typed by their schema in parameters.def. A mechanism without any is
 * off.
 *
 *   SZ_GROUP(name, members)  struct sz_NAME_parameters. Its `is_given` says whether any member was
 *     SZ_NUMBER(name, default)   SZ_WORD(name, default)   SZ_FLAG(name)
 *     SZ_ROWS(name, table)       has no rows unless it is given
 *     SZ_PART(name, group)
 *     SZ_NEEDED(member)          those of one group are given all together, or not at all
 *   SZ_TABLE(name, columns)  struct sz_NAME, with `count` `rows` of struct sz_NAME_row
 *     SZ_COLUMN(name)   SZ_WORD_COLUMN(name)   every one must be given
 *
 * A parameter's name is its path from the group `runtime`: "between.processor.exchange". A row's
 * number, from 0, leads to the parts of that row: "kinds.1.between.send". */
#ifndef SZ_PARAMETERS_H
#define SZ_PARAMETERS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SZ_GROUP(name, members)                                                                    \
  struct sz_##name##_parameters {                                                                  \
    bool is_given;                                                                                 \
    members                                                                                        \
  };
#define SZ_TABLE(name, columns)                                                                    \
  struct sz_##name##_row {                                                                         \
    columns                                                                                        \
  };                                                                                               \
  struct sz_##name {                                                                               \
    int count;                                                                                     \
    const struct sz_##name##_row *rows;                                                            \
  };
#define SZ_NUMBER(name, if_absent) double name;
#define SZ_WORD(name, if_absent) const char *name;
#define SZ_FLAG(name) bool name;
#define SZ_ROWS(name, table) struct sz_##table name;
#define SZ_PART(name, group) struct sz_##group##_parameters name;
#define SZ_NEEDED(member) member
// NOLINTEND(bugprone-macro-parentheses)
#define SZ_COLUMN(name) SZ_NEEDED(SZ_NUMBER(name, 0))
#define SZ_WORD_COLUMN(name) SZ_NEEDED(SZ_WORD(name, NULL))
#include "common/parameters.def"
#undef SZ_GROUP
#undef SZ_TABLE
#undef SZ_NUMBER
#undef SZ_WORD
#undef SZ_FLAG
#undef SZ_ROWS
#undef SZ_PART
#undef SZ_NEEDED

extern const struct sz_runtime_parameters *const sz_parameters;

/* The file is made of words. A single value is "NAME = VALUE". A table is "NAME ROWS COLUMNS", the
 * columns' names, and the cells row by row. Whatever does not fit the schema ends the simulation.
 */
void sz_parameters_read(const char *path);

/* The index of the last row whose `column` is at most `key`, or else 0. The rows are in its order.
 */
#define SZ_ROW_AT(table, column, key)                                                              \
  sz_row_at(&(table)->rows->column, sizeof *(table)->rows, (table)->count, key)

static inline int sz_row_at(const double *column, size_t row_bytes, int count, double key) {
  int low = 0;
  for (int high = count; high - low > 1;) {
    int middle = (low + high) / 2;
    if (column[(size_t)middle * (row_bytes / sizeof *column)] <= key)
      low = middle;
    else
      high = middle;
  }
  return low;
}

static inline const struct sz_curve_row *sz_curve_piece(const struct sz_curve *curve,
                                                        double bytes) {
  return &curve->rows[SZ_ROW_AT(curve, from_bytes, bytes)];
}

/* A curve without rows is 0 everywhere. */
static inline double sz_curve_s(const struct sz_curve *curve, double bytes) {
  if (!curve->count)
    return 0;
  const struct sz_curve_row *piece = sz_curve_piece(curve, bytes);
  return fmax(piece->intercept_s + piece->slope_s_per_byte * bytes, 0);
}

#endif
