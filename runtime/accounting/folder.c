#include "accounting/folder.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <limits.h>
#include <stdlib.h>

enum { LOG_BUFFER_BYTES = 1 << 18 };

static FILE *open_file(const char *name, const char *extension) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s.%s", getenv("SMPI_ZOO_ACCOUNT"), name, extension);
  FILE *file = fopen(path, "we");
  if (!file)
    sz_fail("cannot write %s", path);
  return file;
}

FILE *sz_open_table(const char *name, const char *header) {
  FILE *file = open_file(name, "csv");
  fprintf(file, "%s\n", header);
  return file;
}

FILE *sz_open_log(const char *name) {
  if (!sz_parameters->explanation.is_given)
    return NULL;
  FILE *log = open_file(name, "log");
  setvbuf(log, sz_allocate(LOG_BUFFER_BYTES, 1), _IOFBF, LOG_BUFFER_BYTES);
  return log;
}

void sz_log_record(FILE *log, const void *record, size_t bytes) {
  if (fwrite_unlocked(record, bytes, 1, log) != 1)
    sz_fail("cannot write the log for the explanation");
}

void sz_close_file(FILE *file) {
  if (file && fclose(file) != 0)
    sz_fail("cannot write the account of the simulation");
}
