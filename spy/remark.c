#include "spy/remark.h"

#include "spy/record.h"

#include <limits.h>
#include <stdlib.h>

const char *const SZ_REMARK_CODES[SZ_REMARK_COUNT] = {
    "wrong-launcher", "bypassed", "library", "origin", "processor", "arguments", "folded"};

static FILE *open_remark(const char *records, enum sz_remark remark, const char *mode) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%s.remark", records, SZ_REMARK_CODES[remark]);
  return fopen(path, mode);
}

void sz_remark_leave(enum sz_remark remark, const char *subject) {
  const char *records = getenv(SZ_RECORDS_VARIABLE);
  FILE *file = records ? open_remark(records, remark, "wxe") : NULL;
  if (!file)
    return;
  fputs(subject, file);
  fclose(file);
}

void sz_remark_read(const char *records, enum sz_remark remark, char subject[SZ_SUBJECT_BYTES]) {
  FILE *file = open_remark(records, remark, "re");
  if (!file)
    return;
  (void)!fgets(subject, SZ_SUBJECT_BYTES, file);
  fclose(file);
}
