#include "core/grid.h"

#include "common/fail.h"
#include "core/parse.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SIZE_BYTES = 16 << 20, LONGEST_SLEEP_LATENCIES = 10000 };

static bool parse_size(const char *text, double *value) {
  int bytes = 0;
  bool is_valid = sz_parse_size(text, &bytes) && bytes <= LARGEST_SIZE_BYTES;
  *value = bytes;
  return is_valid;
}

static bool parse_sleep(const char *text, double *value) {
  return sz_parse_number(text, 0, LONGEST_SLEEP_LATENCIES, value);
}

static bool parse_list(struct sz_grid_axis *axis, const char *text,
                       bool (*parse)(const char *, double *)) {
  char *copy = sz_format("%s", text);
  char *rest = copy;
  bool is_valid = true;
  axis->count = 0;
  for (const char *word; is_valid && (word = strsep(&rest, ","));) {
    double value = 0;
    is_valid = parse(word, &value) && axis->count < SZ_GRID_MOST_VALUES;
    bool is_new = is_valid;
    for (int i = 0; i < axis->count; i++)
      is_new = is_new && axis->values[i] != value;
    if (is_new)
      axis->values[axis->count++] = value;
  }
  free(copy);
  return is_valid;
}

const char *sz_grid_read_sizes(const char *text, void *axis) {
  return parse_list(axis, text, parse_size) ? NULL
                                            : "up to 16 sizes from 0 to 16MiB, such as 2,200,64KiB";
}

const char *sz_grid_read_sleeps(const char *text, void *axis) {
  return parse_list(axis, text, parse_sleep)
             ? NULL
             : "up to 16 numbers of latencies from 0 to 10000, such as 0,1,10";
}
