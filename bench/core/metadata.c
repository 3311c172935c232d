#include "core/metadata.h"

#include "common/fail.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FIELDS = 128 };

struct sz_field {
  char *key;
  char *value;
};

static struct sz_field *find_or_add(struct sz_metadata *metadata, const char *key) {
  if (!metadata->fields)
    metadata->fields = sz_allocate(MOST_FIELDS, sizeof *metadata->fields);
  for (int i = 0; i < metadata->count; i++)
    if (strcmp(metadata->fields[i].key, key) == 0)
      return &metadata->fields[i];
  if (metadata->count == MOST_FIELDS)
    sz_fail("more than %d metadata fields", MOST_FIELDS);
  metadata->fields[metadata->count].key = sz_format("%s", key);
  return &metadata->fields[metadata->count++];
}

void sz_metadata_set(struct sz_metadata *metadata, const char *key, const char *format, ...) {
  struct sz_field *field = find_or_add(metadata, key);
  free(field->value);
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&field->value, format, arguments);
  va_end(arguments);
  if (length < 0)
    sz_fail("out of memory");
  for (char *letter = field->value; *letter; letter++)
    if (iscntrl((unsigned char)*letter))
      *letter = ' ';
}

void sz_metadata_copy(struct sz_metadata *to, const struct sz_metadata *from) {
  for (int i = 0; i < from->count; i++)
    sz_metadata_set(to, from->fields[i].key, "%s", from->fields[i].value);
}

void sz_metadata_warn(struct sz_metadata *metadata, const char *code, const char *message) {
  static const char prefix[] = "Found-";
  int number = 1;
  for (int i = 0; i < metadata->count; i++)
    number += strncmp(metadata->fields[i].key, prefix, strlen(prefix)) == 0;
  char *key = sz_format("%s%d", prefix, number);
  sz_metadata_set(metadata, key, "{\"code\":\"%s\",\"gravity\":\"doubt\",\"text\":\"%s\"}", code,
                  message);
  free(key);
  if (!metadata->is_quiet)
    fprintf(stderr, "smpi-zoo-bench: warning: %s\n", message);
}

void sz_metadata_save(const struct sz_metadata *metadata, const char *folder, const char *name) {
  char *path = sz_format("%s/%s.meta", folder, name);
  char *draft = sz_format("%s.tmp", path);
  FILE *file = fopen(draft, "w");
  for (int i = 0; file && i < metadata->count; i++)
    fprintf(file, "%s: %s\n", metadata->fields[i].key, metadata->fields[i].value);
  if (!file || fclose(file) != 0 || rename(draft, path) != 0)
    sz_fail("cannot write %s: %s", path, strerror(errno));
  free(draft);
  free(path);
}

void sz_metadata_free(struct sz_metadata *metadata) {
  for (int i = 0; i < metadata->count; i++) {
    free(metadata->fields[i].key);
    free(metadata->fields[i].value);
  }
  free(metadata->fields);
  *metadata = (struct sz_metadata){0};
}
