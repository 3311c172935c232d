#include "core/event.h"

#include <stdarg.h>
#include <stdio.h>

/* One write, so that the lines of several ranks do not mix. */
void sz_event(const char *format, ...) {
  char fields[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fields, sizeof fields, format, arguments);
  va_end(arguments);
  fprintf(stderr, "@smpi-zoo %s\n", fields);
}
