/* The computing kernel: a product of small matrices. The nodes and the simulating machine time the
 * same one, and the ratio of their speeds scales a program's computing in SimGrid. */
#ifndef SZ_KERNEL_H
#define SZ_KERNEL_H

enum { SZ_KERNEL_ORDER = 48, SZ_KERNEL_FLOPS = 2 * 48 * 48 * 48 };

#define SZ_SPEED_HEADER "rank,flops,start_s,duration_s"

struct sz_kernel_timing {
  double start_s;
  double duration_s;
};

/* Runs the kernel once. Safe in any thread. */
struct sz_kernel_timing sz_kernel_time(void);

/* Prints the processor's name, then a table of timings like speed.csv. */
void sz_kernel_print_speed(void);

#endif
