/* The routines that R may call. */
#include "read_packets.h"
#include "schedules.h"
#include "segment.h"

#include <R_ext/Rdynload.h>

void R_init_smpizoo(DllInfo *library) {
  static const R_CallMethodDef routines[] = {
      {"segment", (DL_FUNC)(void (*)(void))segment, 7},
      {"read_packets", (DL_FUNC)(void (*)(void))read_packets, 2},
      {"list_algorithms", (DL_FUNC)(void (*)(void))list_algorithms, 0},
      {"estimate_schedules", (DL_FUNC)(void (*)(void))estimate_schedules, 7},
      {NULL, NULL, 0}};
  R_registerRoutines(library, NULL, routines, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
}
