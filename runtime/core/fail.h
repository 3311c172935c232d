#ifndef SZ_RUNTIME_FAIL_H
#define SZ_RUNTIME_FAIL_H

#include <stddef.h>

/* Ends the simulation with status 1. */
_Noreturn void sz_runtime_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, or the end of the simulation. */
void *sz_zeroed(size_t count, size_t bytes);

#endif
