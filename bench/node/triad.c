#include "node/triad.h"

#include "common/fail.h"
#include "node/cores.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PRINTED_SWEEPS = 4, LANES = 8, GAP_ELEMENTS = 40 };

static const double CACHES_PER_WORKING_SET = 4;
static const double SMALLEST_UNCACHED_BYTES = 64 << 20, LARGEST_UNCACHED_BYTES = 2e9;

size_t sz_triad_uncached_bytes(double cache_bytes) {
  return (size_t)fmin(fmax(CACHES_PER_WORKING_SET * cache_bytes, SMALLEST_UNCACHED_BYTES),
                      LARGEST_UNCACHED_BYTES);
}

double *sz_triad_allocate(size_t bytes) {
  size_t padded = bytes + 2 * sizeof(double) * GAP_ELEMENTS;
  return memset(sz_allocate(padded, 1), '?', padded);
}

/* An inner loop of a fixed length is vectorized at -O2 too. */
__attribute__((noinline)) static void triad(double *restrict a, const double *restrict b,
                                            const double *restrict c, size_t blocks) {
  for (size_t block = 0; block < blocks; block++)
    for (size_t i = 0; i < LANES; i++)
      a[block * LANES + i] = b[block * LANES + i] + 3 * c[block * LANES + i];
}

/* The gaps keep the three streams out of each other's cache sets. */
void sz_triad_sweep(double *arrays, size_t bytes, int sweeps) {
  size_t blocks = bytes / (3 * sizeof(double) * LANES);
  size_t apart = blocks * LANES + GAP_ELEMENTS;
  for (int i = 0; i < sweeps; i++) {
    triad(arrays, arrays + apart, arrays + 2 * apart, blocks);
    __asm__ volatile("" : : "r"(arrays) : "memory"); /* each sweep counts as used */
  }
}

/* In processor time, since a machine that simulates may have other work. */
void sz_triad_print_rate(void) {
  struct sz_node_cores *node = sz_node_cores_read();
  size_t bytes = sz_triad_uncached_bytes(sz_node_cache_bytes(node, 1));
  double *arrays = sz_triad_allocate(bytes);
  double best_s = INFINITY;
  for (int i = 0; i < PRINTED_SWEEPS; i++) {
    clock_t start = clock();
    sz_triad_sweep(arrays, bytes, 1);
    best_s = fmin(best_s, (double)(clock() - start) / CLOCKS_PER_SEC);
  }
  printf("%.6e\n", (double)bytes / best_s);
  free(arrays);
  free(node);
}
