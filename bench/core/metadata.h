/* The `Key: value` lines that say how samples were taken. */
#ifndef SZ_METADATA_H
#define SZ_METADATA_H

#include <stdbool.h>

struct sz_metadata {
  struct sz_field *fields;
  int count;
  bool is_quiet; /* warnings are kept, but not printed */
};

/* Adds the key, or replaces its value. Control characters in the value become spaces. */
void sz_metadata_set(struct sz_metadata *metadata, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void sz_metadata_copy(struct sz_metadata *to, const struct sz_metadata *from);

/* Prints the warning, and keeps it as a finding under the key Found-N, so that `fit` can repeat it.
 * Neither text holds a quote or a backslash. */
void sz_metadata_warn(struct sz_metadata *metadata, const char *code, const char *message);

/* Replaces FOLDER/NAME.meta atomically. */
void sz_metadata_save(const struct sz_metadata *metadata, const char *folder, const char *name);

void sz_metadata_free(struct sz_metadata *metadata);

#endif
