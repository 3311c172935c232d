#include "core/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool sz_parse_number(const char *text, double lowest, double highest, double *value) {
  char *end = NULL;
  *value = strtod(text, &end);
  return end != text && *end == '\0' && *value >= lowest && *value <= highest;
}

bool sz_parse_size(const char *text, int *bytes) {
  static const struct {
    const char *name;
    double bytes;
  } units[] = {{"", 1},     {"B", 1},         {"kB", 1e3},      {"MB", 1e6},
               {"GB", 1e9}, {"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}};
  char *unit = NULL;
  double number = strtod(text, &unit);
  if (unit == text)
    return false;
  unit += strspn(unit, " ");
  for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
    double value = number * units[i].bytes;
    if (strcasecmp(unit, units[i].name) == 0 && value >= 0 && value <= SZ_LARGEST_SIZE &&
        fabs(value - round(value)) < 1e-6) {
      *bytes = (int)round(value);
      return true;
    }
  }
  return false;
}
