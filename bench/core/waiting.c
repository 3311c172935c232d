#include "core/waiting.h"

#include "common/simulated.h"

#include <sched.h>

bool sz_waits_yield;

void sz_set_yielding(bool yielding) { sz_waits_yield = yielding && !SZ_SIMULATED; }

void sz_relax(void) {
  if (sz_waits_yield)
    sched_yield();
}
