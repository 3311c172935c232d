#include "records.h"

#include <R.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_RECORDS = 4096 };

struct sz_records sz_records_open(const char *path, size_t record_bytes) {
  struct stat status;
  if (stat(path, &status) != 0)
    Rf_error("cannot read %s", path);
  return (struct sz_records){path, record_bytes, (size_t)status.st_size / record_bytes,
                             .block = R_alloc(BLOCK_RECORDS, (int)record_bytes)};
}

void sz_records_fetch(struct sz_records *records, size_t index) {
  R_CheckUserInterrupt();
  records->first = index - index % BLOCK_RECORDS;
  int file = open(records->path, O_RDONLY | O_CLOEXEC);
  ssize_t bytes = pread(file, records->block, BLOCK_RECORDS * records->record_bytes,
                        (off_t)(records->first * records->record_bytes));
  close(file);
  records->held = bytes > 0 ? (size_t)bytes / records->record_bytes : 0;
  if (index - records->first >= records->held)
    Rf_error("cannot read record %zu of %s", index + 1, records->path);
}
