#include "speed/kernel.h"

#include "common/fail.h"
#include "core/clock.h"
#include "common/processor_name.h"

#include <stdio.h>
#include <stdlib.h>

static const double PRINTED_SPEED_S = 0.06;

typedef double matrix[SZ_KERNEL_ORDER][SZ_KERNEL_ORDER];

/* Never inlined, so that every caller times the same instructions. */
__attribute__((noinline, aligned(64))) static void multiply(matrix product, matrix left,
                                                            matrix right) {
  for (int i = 0; i < SZ_KERNEL_ORDER; i++)
    for (int j = 0; j < SZ_KERNEL_ORDER; j++) {
      double sum = 0;
      for (int k = 0; k < SZ_KERNEL_ORDER; k++)
        sum += left[i][k] * right[k][j];
      product[i][j] = sum;
    }
}

struct sz_kernel_timing sz_kernel_time(void) {
  matrix left;
  matrix right;
  matrix product;
  for (int i = 0; i < SZ_KERNEL_ORDER; i++)
    for (int j = 0; j < SZ_KERNEL_ORDER; j++)
      left[i][j] = right[j][i] = 1 + i - 0.5 * j;
  double start = sz_now();
  multiply(product, left, right);
  __asm__ volatile("" : : "r"(product) : "memory"); /* the result counts as used */
  return (struct sz_kernel_timing){start, sz_now() - start};
}

void sz_kernel_print_speed(void) {
  printf("%s\n%s\n", sz_processor_name().text, SZ_SPEED_HEADER);
  sz_clock_start();
  while (sz_now() < PRINTED_SPEED_S) {
    struct sz_kernel_timing timing = sz_kernel_time();
    printf("0,%d,%.6f,%.6e\n", SZ_KERNEL_FLOPS, timing.start_s, timing.duration_s);
  }
}
