/* The computing kernel: a product of small matrices. The nodes and the simulating machine time the
 * same one, and the ratio of their speeds scales a program's computing in SimGrid. */
#ifndef SZ_SPEED_KERNEL_H
#define SZ_SPEED_KERNEL_H

enum { SZ_KERNEL_ORDER = 48, SZ_KERNEL_FLOPS = 2 * 48 * 48 * 48 };

struct sz_kernel_matrices {
  double left[SZ_KERNEL_ORDER][SZ_KERNEL_ORDER];
  double right[SZ_KERNEL_ORDER][SZ_KERNEL_ORDER];
  double product[SZ_KERNEL_ORDER][SZ_KERNEL_ORDER];
};

struct sz_kernel_timing {
  double start_s;
  double duration_s;
};

/* Fills the matrices, and times one product by that clock. */
struct sz_kernel_timing sz_speed_kernel_time(struct sz_kernel_matrices *matrices,
                                             double (*now_s)(void));

#endif
