#include "speed/kernel.h"

#include "common/fail.h"
#include "common/processor_name.h"
#include "core/clock.h"

#include <stdio.h>
#include <stdlib.h>

static const double PRINTED_SPEED_S = 0.06;

struct sz_kernel_timing sz_kernel_time(void) {
  struct sz_kernel_matrices matrices;
  return sz_speed_kernel_time(&matrices, sz_now);
}

void sz_kernel_print_speed(void) {
  printf("%s\n%s\n", sz_processor_name().text, SZ_SPEED_HEADER);
  sz_clock_start();
  while (sz_now() < PRINTED_SPEED_S) {
    struct sz_kernel_timing timing = sz_kernel_time();
    printf("0,%d,%.6f,%.6e\n", SZ_KERNEL_FLOPS, timing.start_s, timing.duration_s);
  }
}
