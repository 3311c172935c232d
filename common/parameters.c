#include "common/parameters.h"

#include "common/fail.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 1 << 20, MOST_COLUMNS = 64 };

/* A group, or a row of a table. Its members end with one that has no name. */
struct record {
  size_t bytes;
  const struct member *members;
};

struct member {
  const char *name;
  size_t offset;
  double number;
  const char *word;
  struct record (*record)(void);
  enum { NUMBER, WORD, FLAG, ROWS, PART } type;
  bool is_needed;
};

/* The layout of every struct that SZ_TABLE declares. */
struct table {
  int count;
  char *rows;
};

/* A member opens its braces and the next one closes them, so that SZ_NEEDED can add to it. */
// clang-format off
#define RECORD(function, type, ...)                                                                \
  static struct record function(void) {                                                            \
    typedef type own;                                                                              \
    static const struct member list[] = {{.name = NULL __VA_ARGS__}, {.name = NULL}};                  \
    return (struct record){sizeof(own), list + 1};                                                 \
  }
#define MEMBER(member, kind) }, {.name = #member, .type = (kind), .offset = offsetof(own, member)
// clang-format on
#define SZ_GROUP(name, ...) RECORD(name##_group, struct sz_##name##_parameters, __VA_ARGS__)
#define SZ_TABLE(name, ...) RECORD(name##_row, struct sz_##name##_row, __VA_ARGS__)
#define SZ_NUMBER(name, if_absent) MEMBER(name, NUMBER), .number = (if_absent)
#define SZ_WORD(name, if_absent) MEMBER(name, WORD), .word = (if_absent)
#define SZ_FLAG(name) MEMBER(name, FLAG)
#define SZ_ROWS(name, table) MEMBER(name, ROWS), .record = table##_row
#define SZ_PART(name, group) MEMBER(name, PART), .record = group##_group
#define SZ_NEEDED(...) __VA_ARGS__, .is_needed = true
#include "common/parameters.def"

static struct sz_runtime_parameters parameters;
const struct sz_runtime_parameters *const sz_parameters = &parameters;

struct reader {
  const char *path;
  FILE *file;
  char *name;   /* of the parameter at hand */
  void **given; /* the places that the file has filled */
  size_t given_count;
};

static _Noreturn void refuse(const struct reader *reader, const char *fault, const char *word) {
  sz_fail("%s: the parameter %s %s%s", reader->path, reader->name, fault, word);
}

static char *read_word(const struct reader *reader) {
  char *word = NULL;
  if (fscanf(reader->file, "%ms", &word) != 1)
    refuse(reader, "is cut short", "");
  return word;
}

/* It frees the word. */
static double number_in(const struct reader *reader, char *word) {
  char *end = NULL;
  double number = strtod(word, &end);
  if (end == word || *end != '\0' || isnan(number))
    refuse(reader, "needs a number, not ", word);
  free(word);
  return number;
}

static void read_value(const struct reader *reader, const struct member *member, void *place) {
  char *word = read_word(reader);
  if (member->type == WORD)
    *(const char **)place = word;
  else if (member->type == FLAG)
    *(bool *)place = number_in(reader, word) != 0;
  else
    *(double *)place = number_in(reader, word);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema
static void set_defaults(struct record record, char *base) {
  for (const struct member *member = record.members; member->name; member++) {
    void *place = base + member->offset;
    if (member->type == NUMBER)
      *(double *)place = member->number;
    else if (member->type == WORD)
      *(const char **)place = member->word;
    else if (member->type == PART)
      set_defaults(member->record(), place);
  }
}

static const struct member *member_named(struct record record, const char *name, size_t length) {
  for (const struct member *member = record.members; member->name; member++)
    if (strlen(member->name) == length && strncmp(member->name, name, length) == 0)
      return member;
  return NULL;
}

static void read_columns(const struct reader *reader, struct record row, int count,
                         const struct member **columns) {
  for (int i = 0; i < count; i++) {
    char *name = read_word(reader);
    columns[i] = member_named(row, name, strlen(name));
    if (!columns[i] || !columns[i]->is_needed)
      refuse(reader, "has the unknown column ", name);
    free(name);
  }
  for (const struct member *member = row.members; member->name; member++) {
    int times = 0;
    for (int i = 0; i < count; i++)
      times += columns[i] == member;
    if (times != member->is_needed)
      refuse(reader, times ? "repeats the column " : "lacks the column ", member->name);
  }
}

static void read_table(const struct reader *reader, struct record row, double row_count,
                       struct table *table) {
  double column_count = number_in(reader, read_word(reader));
  if (!(row_count >= 1 && row_count <= MOST_ROWS && column_count >= 1 &&
        column_count <= MOST_COLUMNS))
    refuse(reader, "has an impossible size", "");
  const struct member *columns[MOST_COLUMNS];
  read_columns(reader, row, (int)column_count, columns);
  *table = (struct table){(int)row_count, sz_allocate((size_t)row_count, row.bytes)};
  for (size_t number = 0; number < (size_t)row_count; number++) {
    char *base = table->rows + number * row.bytes;
    set_defaults(row, base);
    for (int i = 0; i < (int)column_count; i++)
      read_value(reader, columns[i], base + columns[i]->offset);
  }
}

/* Follows the name at hand, and leaves in `base` the record that holds its member. */
static const struct member *find_member(const struct reader *reader, char **base) {
  struct record record = runtime_group();
  *base = (char *)&parameters;
  for (char *rest = reader->name;; rest++) {
    size_t length = strcspn(rest, ".");
    const struct member *member = member_named(record, rest, length);
    rest += length;
    if (!member || (*rest ? !member->record : member->type == PART))
      refuse(reader, "is unknown", "");
    if (!*rest)
      return member;
    record = member->record();
    *base += member->offset;
    if (member->type == PART) {
      *(bool *)*base = true; /* is_given */
      continue;
    }
    const struct table *table = (void *)*base;
    const char *digits = rest + 1;
    long number = strtol(digits, &rest, 10);
    if (rest == digits || *rest != '.' || number < 0 || number >= table->count)
      refuse(reader, "is unknown", "");
    *base = table->rows + (size_t)number * record.bytes;
  }
}

static bool is_given(const struct reader *reader, const void *place) {
  for (size_t i = 0; i < reader->given_count; i++)
    if (reader->given[i] == place)
      return true;
  return false;
}

static void read_parameter(struct reader *reader) {
  char *base = NULL;
  const struct member *member = find_member(reader, &base);
  void *place = base + member->offset;
  if (is_given(reader, place))
    refuse(reader, "is given twice", "");
  reader->given = reallocarray(reader->given, reader->given_count + 1, sizeof *reader->given);
  reader->given[reader->given_count++] = place;
  char *word = read_word(reader);
  if ((strcmp(word, "=") == 0) == (member->type == ROWS))
    refuse(reader, member->type == ROWS ? "must be a table" : "must be a single value", "");
  if (member->type == ROWS) {
    read_table(reader, member->record(), number_in(reader, word), place);
  } else {
    free(word);
    read_value(reader, member, place);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema
static void require_needed(const struct reader *reader, struct record record, char *base,
                           const char *prefix) {
  const struct member *given = NULL, *missing = NULL;
  for (const struct member *member = record.members; member->name; member++) {
    char *place = base + member->offset;
    if (member->is_needed)
      *(is_given(reader, place) ? &given : &missing) = member;
    struct table parts = member->type == ROWS ? *(struct table *)(void *)place
                                              : (struct table){member->type == PART, place};
    for (int i = 0; i < parts.count; i++) {
      char *longer = member->type == PART ? sz_format("%s%s.", prefix, member->name)
                                          : sz_format("%s%s.%d.", prefix, member->name, i);
      struct record part = member->record();
      require_needed(reader, part, parts.rows + (size_t)i * part.bytes, longer);
      free(longer);
    }
  }
  if (given && missing)
    sz_fail("%s: the parameter %s%s is missing beside %s%s", reader->path, prefix, missing->name,
            prefix, given->name);
}

void sz_parameters_read(const char *path) {
  struct reader reader = {.path = path, .file = fopen(path, "r")};
  if (!reader.file)
    sz_fail("cannot read the parameters in '%s'", path);
  parameters = (struct sz_runtime_parameters){0};
  set_defaults(runtime_group(), (char *)&parameters);
  for (; fscanf(reader.file, "%ms", &reader.name) == 1; free(reader.name))
    read_parameter(&reader);
  require_needed(&reader, runtime_group(), (char *)&parameters, "");
  parameters.is_given = true;
  fclose(reader.file);
  free(reader.given);
}
