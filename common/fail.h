/* Ending a run that cannot go on, and the allocations that end it when they fail. */
#ifndef SZ_FAIL_H
#define SZ_FAIL_H

#include <stddef.h>

extern struct sz_failure {
  const char *program;         /* what the message starts with */
  void (*end_all_ranks)(void); /* NULL outside a real MPI world */
} sz_failure;

/* Prints the message and exits with status 1. */
_Noreturn void sz_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory. Never returns NULL. */
void *sz_allocate(size_t count, size_t size);

/* A formatted string that the caller frees. Never returns NULL. */
char *sz_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
