/* The routines that R may call. */
#include "critical_path.h"
#include "fork.h"
#include "read_packets.h"
#include "schedules.h"
#include "segment.h"
#include "sensitivity.h"
#include "timeline.h"

#include <R_ext/Rdynload.h>

void R_init_smpizoo(DllInfo *library) {
  static const R_CallMethodDef routines[] = {
      {"segment", (DL_FUNC)(void (*)(void))segment, 7},
      {"read_packets", (DL_FUNC)(void (*)(void))read_packets, 2},
      {"list_algorithms", (DL_FUNC)(void (*)(void))list_algorithms, 0},
      {"estimate_schedules", (DL_FUNC)(void (*)(void))estimate_schedules, 7},
      {"network_sensitivity", (DL_FUNC)(void (*)(void))network_sensitivity, 4},
      {"critical_path", (DL_FUNC)(void (*)(void))critical_path, 5},
      {"list_calls", (DL_FUNC)(void (*)(void))list_calls, 0},
      {"simulated_timeline", (DL_FUNC)(void (*)(void))simulated_timeline, 4},
      {"traced_timeline", (DL_FUNC)(void (*)(void))traced_timeline, 4},
      {"fork_copy", (DL_FUNC)(void (*)(void))fork_copy, 0},
      {"end_copy", (DL_FUNC)(void (*)(void))end_copy, 0},
      {"await_copy", (DL_FUNC)(void (*)(void))await_copy, 1},
      {NULL, NULL, 0}};
  R_registerRoutines(library, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
}
