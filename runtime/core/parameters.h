/* The mechanisms' parameters: named tables, from the file that $SMPI_ZOO_PARAMETERS names.
 * A mechanism whose tables are absent is off. */
#ifndef SZ_PARAMETERS_H
#define SZ_PARAMETERS_H

/* In the file: the name, the numbers of rows and of columns, then the cells, which are words. */
struct sz_table {
  char *name;
  int rows;
  int columns;
  char **words;    /* row by row */
  double *numbers; /* the same cells; NaN for a word that is no number */
};

/* NULL if there is none. It searches, so keep the result. The name is formatted as by printf. */
const struct sz_table *sz_parameters(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The first cell of a table. */
double sz_parameter(const char *name, double if_absent);

/* The last row whose first cell is at most `key`, or else row 0. Rows are in that cell's order. */
int sz_row_at(const struct sz_table *table, double key);

static inline double sz_cell(const struct sz_table *table, int row, int column) {
  return table->numbers[row * table->columns + column];
}

/* A curve has rows of from_bytes, intercept_s and slope_s_per_byte. NULL is a curve of zeros. */
double sz_curve_s(const struct sz_table *curve, double bytes);

#endif
