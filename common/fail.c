#include "common/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SZ_INSIDE_R /* which has a way of its own to fail */
struct sz_failure sz_failure = {.program = "smpi-zoo-bench"};

void sz_fail(const char *format, ...) {
  char message[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: %s\n", sz_failure.program, message);
  if (sz_failure.end_all_ranks)
    sz_failure.end_all_ranks();
  exit(1);
  abort(); /* SimGrid's exit is not declared _Noreturn */
}
#endif

void *sz_allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    sz_fail("out of memory: cannot allocate %zu bytes", count * size);
  return memory;
}

char *sz_format(const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    sz_fail("out of memory");
  return text;
}
