/* Mechanism `smoothing`: the simulating machine's changes of speed and its noise do not become the
 * program's imbalance. The witness is the speed kernel, timed between the compute intervals. What
 * it cannot explain is the program's own, and stays. */
#ifndef SZ_SMOOTHING_H
#define SZ_SMOOTHING_H

#include <stdint.h>

struct sz_smoothing;

/* Times are brought to the speed at which the kernel takes `usual_kernel_s`, as far as this machine
 * has shown it. With 0, that is its best speed. */
struct sz_smoothing *sz_smoothing_new(int ranks, double usual_kernel_s);

/* The kernel has just taken so long. Give one before the first interval. */
void sz_smoothing_witness(struct sz_smoothing *smoothing, double kernel_s);

/* What an interval would have taken undisturbed. `place` stands for its place in the code. */
double sz_smoothed_s(struct sz_smoothing *smoothing, int rank, uint64_t place, double measured_s);

#endif
