/* A file of records of one size, read in blocks, so that little of it is ever in memory. */
#ifndef SZ_RECORDS_H
#define SZ_RECORDS_H

#include <stddef.h>

/* Its memory is R's, and no file stays open, so an error leaks nothing. */
struct sz_records {
  const char *path;
  size_t record_bytes, count;
  size_t first, held;
  char *block;
};

struct sz_records sz_records_open(const char *path, size_t record_bytes);
void sz_records_fetch(struct sz_records *records, size_t index);

/* It lasts until the next call. */
static inline const void *sz_record(struct sz_records *records, size_t index) {
  if (index - records->first >= records->held)
    sz_records_fetch(records, index);
  return records->block + (index - records->first) * records->record_bytes;
}

#endif
