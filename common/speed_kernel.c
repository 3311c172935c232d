#include "common/speed_kernel.h"

/* Never inlined, so that every caller times the same instructions. */
__attribute__((noinline, aligned(64))) static void multiply(struct sz_kernel_matrices *matrices) {
  for (int i = 0; i < SZ_KERNEL_ORDER; i++)
    for (int j = 0; j < SZ_KERNEL_ORDER; j++) {
      double sum = 0;
      for (int k = 0; k < SZ_KERNEL_ORDER; k++)
        sum += matrices->left[i][k] * matrices->right[k][j];
      matrices->product[i][j] = sum;
    }
}

struct sz_kernel_timing sz_speed_kernel_time(struct sz_kernel_matrices *matrices,
                                             double (*now_s)(void)) {
  for (int i = 0; i < SZ_KERNEL_ORDER; i++)
    for (int j = 0; j < SZ_KERNEL_ORDER; j++)
      matrices->left[i][j] = matrices->right[j][i] = matrices->product[i][j] = 1 + i - 0.5 * j;
  double start_s = now_s();
  multiply(matrices);
  __asm__ volatile("" : : "r"(matrices) : "memory"); /* the result counts as used */
  return (struct sz_kernel_timing){start_s, now_s() - start_s};
}
