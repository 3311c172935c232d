/* STREAM's triad, a[i] = b[i] + s * c[i]. Its bytes are counted as STREAM does, 24 an element. */
#ifndef SZ_TRIAD_H
#define SZ_TRIAD_H

#include <stddef.h>

/* A working set of which a cache of this size keeps next to nothing. */
size_t sz_triad_uncached_bytes(double cache_bytes);

/* Touched by the calling thread, so that it lies in its domain. The caller frees it. */
double *sz_triad_allocate(size_t bytes);

void sz_triad_sweep(double *arrays, size_t bytes, int sweeps);

/* Prints the bytes per second of this thread in main memory. */
void sz_triad_print_rate(void);

#endif
