#include "core/parameters.h"

#include "core/fail.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TABLES = 512, LONGEST_NAME = 128, MOST_CELLS = 1 << 24 };

static struct sz_table tables[MOST_TABLES];
static int table_count;

static double number_in(const char *word) {
  char *end = NULL;
  double number = strtod(word, &end);
  return end != word && *end == '\0' ? number : NAN;
}

static char *read_word(FILE *file, const char *path, const struct sz_table *table) {
  char *word = NULL;
  if (fscanf(file, "%ms", &word) != 1)
    sz_runtime_fail("%s is garbled or cut, at the table %s", path, table->name);
  return word;
}

static void read_cells(FILE *file, const char *path, struct sz_table *table) {
  double rows = number_in(read_word(file, path, table));
  double columns = number_in(read_word(file, path, table));
  if (!(rows >= 1 && columns >= 1 && rows * columns <= MOST_CELLS))
    sz_runtime_fail("%s is garbled: the table %s has no size", path, table->name);
  table->rows = (int)rows;
  table->columns = (int)columns;
  size_t count = (size_t)table->rows * (size_t)table->columns;
  table->words = sz_zeroed(count, sizeof *table->words);
  table->numbers = sz_zeroed(count, sizeof *table->numbers);
  for (size_t cell = 0; cell < count; cell++) {
    table->words[cell] = read_word(file, path, table);
    table->numbers[cell] = number_in(table->words[cell]);
  }
}

static void read_tables(void) {
  const char *path = getenv("SMPI_ZOO_PARAMETERS");
  FILE *file = path ? fopen(path, "r") : NULL;
  if (!file)
    sz_runtime_fail("cannot read the file that SMPI_ZOO_PARAMETERS names");
  while (fscanf(file, "%ms", &tables[table_count].name) == 1) {
    read_cells(file, path, &tables[table_count]);
    if (++table_count == MOST_TABLES)
      sz_runtime_fail("%s has more than %d tables", path, MOST_TABLES - 1);
  }
  fclose(file);
}

const struct sz_table *sz_parameters(const char *format, ...) {
  static bool are_read;
  if (!are_read)
    read_tables();
  are_read = true;
  char name[LONGEST_NAME];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(name, sizeof name, format, arguments);
  va_end(arguments);
  for (int i = 0; i < table_count; i++)
    if (strcmp(tables[i].name, name) == 0)
      return &tables[i];
  return NULL;
}

double sz_parameter(const char *name, double if_absent) {
  const struct sz_table *table = sz_parameters("%s", name);
  return table ? table->numbers[0] : if_absent;
}

int sz_row_at(const struct sz_table *table, double key) {
  int low = 0;
  for (int high = table->rows; high - low > 1;) {
    int middle = (low + high) / 2;
    if (sz_cell(table, middle, 0) <= key)
      low = middle;
    else
      high = middle;
  }
  return low;
}

double sz_curve_s(const struct sz_table *curve, double bytes) {
  if (!curve)
    return 0;
  int row = sz_row_at(curve, bytes);
  return fmax(sz_cell(curve, row, 1) + sz_cell(curve, row, 2) * bytes, 0);
}
