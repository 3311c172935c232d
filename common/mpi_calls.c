#include "common/mpi_calls.h"

#include <string.h>

#define DESCRIBE(name, arity, kind) {#name, SZ_KIND_##kind},
const struct sz_call_description SZ_CALLS[SZ_CALL_COUNT] = {SZ_ALL_CALLS(DESCRIBE)};

const char *sz_call_kind_name(const char *call) {
  static const char *const names[] = {"life",      "point-to-point", "wait",
                                      "wait",      "collective",     "communicator",
                                      "one-sided", "file",           "other"};
  for (int i = 0; i < SZ_CALL_COUNT; i++)
    if (strcmp(SZ_CALLS[i].name, call) == 0)
      return names[SZ_CALLS[i].kind];
  return names[SZ_KIND_OTHER];
}
