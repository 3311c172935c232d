#include "core/fail.h"

#include "core/simulated.h"

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void sz_fail(const char *format, ...) {
  char message[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "smpi-zoo-bench: %s\n", message);
  /* SimGrid turns MPI_Abort into status 0, but passes on the status of exit. */
  if (!SZ_SIMULATED) {
    usleep(200000); /* launchers drop the output that they have not forwarded yet */
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  exit(1);
  abort(); /* SimGrid's exit is not declared _Noreturn */
}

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
