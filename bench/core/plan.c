#include "core/plan.h"

#include "common/fail.h"
#include "core/parse.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const SZ_AIM_NAMES[SZ_AIM_COUNT] = {"breakpoint", "piece"};

enum { MOST_ROWS = 1000000, MOST_FOLLOW_UP_ROWS = 2000, MOST_FIELDS = 16, LONGEST_LINE = 1024 };
enum { ABSENT = -1 };
enum column { OPERATION, SIZE, FROM, TO, SAMPLES, AIM, COLUMN_COUNT };

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"operation", "size_bytes", "from_bytes",
                                                       "to_bytes",  "samples",    "aim"};

struct fields {
  char text[LONGEST_LINE];
  const char *words[MOST_FIELDS];
  int count;
  bool is_empty;
};

struct layout {
  int places[COLUMN_COUNT];
  bool has_header;
};

static int find(const char *word, const char *const *names, int count) {
  for (int i = 0; i < count; i++)
    if (strcasecmp(word, names[i]) == 0)
      return i;
  return ABSENT;
}

/* Spaces, quotes, and the byte order mark that spreadsheets write. */
static bool is_padding(char letter) { return !isgraph((unsigned char)letter) || letter == '"'; }

static void split(struct fields *fields, const char *line) {
  snprintf(fields->text, sizeof fields->text, "%s", line);
  fields->count = 0;
  fields->is_empty = true;
  const char *separators = strchr(line, ';') ? ";" : ",\t";
  for (char *rest = fields->text; rest && fields->count < MOST_FIELDS;) {
    char *word = strsep(&rest, separators);
    while (*word && is_padding(*word))
      word++;
    for (size_t length = strlen(word); length > 0 && is_padding(word[length - 1]);)
      word[--length] = '\0';
    fields->is_empty &= !*word;
    fields->words[fields->count++] = word;
  }
}

static bool read_header(struct layout *layout, const struct fields *fields) {
  if (find(COLUMN_NAMES[OPERATION], fields->words, fields->count) == ABSENT)
    return false;
  for (int column = 0; column < COLUMN_COUNT; column++)
    layout->places[column] = find(COLUMN_NAMES[column], fields->words, fields->count);
  return layout->has_header = true;
}

static bool read_row(struct sz_plan_row *row, const struct layout *layout,
                     const struct fields *fields, const char *const *names, int name_count) {
  const char *cells[COLUMN_COUNT];
  for (int column = 0; column < COLUMN_COUNT; column++) {
    int place = layout->places[column];
    cells[column] = place == ABSENT || place >= fields->count ? "" : fields->words[place];
  }
  row->operation = find(cells[OPERATION], names, name_count);
  if (row->operation == ABSENT)
    return false;
  if (layout->places[FROM] == ABSENT)
    return (layout->has_header || fields->count == 2) &&
           sz_parse_size(cells[SIZE], &row->from_bytes) &&
           sz_parse_size(cells[SIZE], &row->to_bytes);
  double samples = 0;
  int aim = find(cells[AIM], SZ_AIM_NAMES, SZ_AIM_COUNT);
  if (aim == ABSENT || !sz_parse_number(cells[SAMPLES], 1, 1e7, &samples) ||
      samples != floor(samples))
    return false;
  row->aim = (enum sz_aim)aim;
  row->samples = (int)samples;
  return sz_parse_size(cells[FROM], &row->from_bytes) && sz_parse_size(cells[TO], &row->to_bytes) &&
         row->from_bytes <= row->to_bytes;
}

static char *explain_line(const struct sz_plan *plan, const char *path, int number, char *line,
                          const char *name) {
  for (char *letter = line; *letter; letter++)
    if (!isprint((unsigned char)*letter))
      *letter = '?';
  if (plan->lists_follow_ups)
    return sz_format("%s, line %d: expected an operation, two sizes in order, a count and an aim, "
                     "such as %s,1000,2000,50,%s; found '%.80s'",
                     path, number, name, SZ_AIM_NAMES[SZ_AT_PIECE], line);
  return sz_format("%s, line %d: expected an operation and a size, such as %s,1024; found '%.80s'",
                   path, number, name, line);
}

static char *read_rows(struct sz_plan *plan, FILE *file, const char *path, const char *const *names,
                       int name_count) {
  struct layout layout = {.places = {0, 1, ABSENT, ABSENT, ABSENT, ABSENT}};
  struct fields fields;
  char *problem = NULL;
  char line[LONGEST_LINE];
  for (int number = 1; fgets(line, sizeof line, file); number++) {
    line[strcspn(line, "\r\n")] = '\0';
    split(&fields, line);
    if (fields.is_empty)
      continue;
    if (plan->count == 0 && read_header(&layout, &fields)) {
      plan->lists_follow_ups = layout.places[FROM] != ABSENT;
      free(problem); /* it was a title */
      problem = NULL;
      continue;
    }
    int most = plan->lists_follow_ups ? MOST_FOLLOW_UP_ROWS : MOST_ROWS;
    if (plan->count == most)
      return sz_format("%s has more than %d rows", path, most);
    struct sz_plan_row *row = &plan->rows[plan->count];
    if (read_row(row, &layout, &fields, names, name_count)) {
      plan->count++;
      plan->max_size_bytes = (int)fmax(plan->max_size_bytes, row->to_bytes);
    } else if (!problem) {
      problem = explain_line(plan, path, number, line, names[0]);
    }
    if (problem && (plan->count > 0 || layout.has_header || number > 100))
      break;
  }
  return problem;
}

char *sz_plan_read(struct sz_plan *plan, const char *path, const char *const *names,
                   int name_count) {
  *plan = (struct sz_plan){0};
  FILE *file = fopen(path, "r");
  if (!file)
    return sz_format("cannot read %s: %s", path, strerror(errno));
  plan->rows = sz_allocate(MOST_ROWS, sizeof *plan->rows);
  char *problem = read_rows(plan, file, path, names, name_count);
  if (!problem && ferror(file))
    problem = sz_format("cannot read %s: %s", path, strerror(errno));
  fclose(file);
  if (!problem && plan->count == 0 && !plan->lists_follow_ups)
    problem = sz_format("%s lists no sample", path);
  return problem;
}
