/* The speed of this machine, by the kernel of common/speed_kernel.h. */
#ifndef SZ_KERNEL_H
#define SZ_KERNEL_H

#include "common/speed_kernel.h"

#define SZ_SPEED_HEADER "rank,flops,start_s,duration_s"

/* Runs the kernel once. Safe in any thread. */
struct sz_kernel_timing sz_kernel_time(void);

/* Prints the processor's name, then a table of timings like speed.csv. */
void sz_kernel_print_speed(void);

#endif
