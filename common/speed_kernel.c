#include "common/speed_kernel.h"

typedef double matrix[SZ_KERNEL_ORDER][SZ_KERNEL_ORDER];

/* Stored campaigns hold the speed of these instructions. So it is never inlined, and its matrices
 * might overlap: a compiler that knew better would make it nearly twice as fast. */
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

struct sz_kernel_timing sz_speed_kernel_time(struct sz_kernel_matrices *matrices,
                                             double (*now_s)(void)) {
  for (int i = 0; i < SZ_KERNEL_ORDER; i++)
    for (int j = 0; j < SZ_KERNEL_ORDER; j++)
      matrices->left[i][j] = matrices->right[j][i] = matrices->product[i][j] = 1 + i - 0.5 * j;
  double start_s = now_s();
  multiply(matrices->product, matrices->left, matrices->right);
  __asm__ volatile("" : : "r"(matrices) : "memory"); /* the result counts as used */
  return (struct sz_kernel_timing){start_s, now_s() - start_s};
}
