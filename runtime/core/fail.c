#include "core/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sz_runtime_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("smpi-zoo runtime: ERROR: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  fflush(NULL);
  _Exit(1);
}

void *sz_zeroed(size_t count, size_t bytes) {
  void *memory = calloc(count ? count : 1, bytes);
  if (!memory)
    sz_runtime_fail("no memory is left for %zu more bytes", count * bytes);
  return memory;
}
