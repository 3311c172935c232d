#include "core/plan.h"

#include "core/fail.h"
#include "core/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_ROWS = 1000000 };

static bool parse_row(const char *line, const char *const *names, int name_count,
                      struct sz_plan_row *row) {
  const char *comma = strchr(line, ',');
  size_t length = comma ? (size_t)(comma - line) : 0;
  for (row->operation = 0; comma && row->operation < name_count; row->operation++)
    if (strlen(names[row->operation]) == length &&
        !strncasecmp(line, names[row->operation], length))
      return sz_parse_size(comma + 1, &row->size_bytes);
  return false;
}

struct sz_plan sz_plan_read(const char *path, const char *const *names, int name_count) {
  FILE *file = fopen(path, "r");
  if (!file)
    sz_fail("cannot read %s: %s", path, strerror(errno));
  struct sz_plan plan = {.rows = sz_allocate(MOST_ROWS, sizeof *plan.rows)};
  char line[256];
  for (int number = 1; fgets(line, sizeof line, file); number++) {
    line[strcspn(line, "\r\n")] = '\0';
    if (!*line || strcasecmp(line, "operation,size_bytes") == 0)
      continue;
    if (plan.count == MOST_ROWS)
      sz_fail("%s has more than %d rows", path, MOST_ROWS);
    struct sz_plan_row *row = &plan.rows[plan.count++];
    if (!parse_row(line, names, name_count, row))
      sz_fail("%s, line %d: expected an operation and a size, such as %s,1024; found '%s'", path,
              number, names[0], line);
    if (row->size_bytes > plan.max_size_bytes)
      plan.max_size_bytes = row->size_bytes;
  }
  fclose(file);
  if (plan.count == 0)
    sz_fail("%s lists no sample", path);
  return plan;
}
