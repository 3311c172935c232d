#include "common/mpi_calls.h"

#include <string.h>

#define DESCRIBE(name, arity, kind) {#name, SZ_KIND_##kind},
const struct sz_call_description SZ_CALLS[SZ_CALL_COUNT] = {SZ_ALL_CALLS(DESCRIBE)};

int sz_call_number(const char *call) {
  int number = 0;
  while (number < SZ_CALL_COUNT && strcmp(SZ_CALLS[number].name, call) != 0)
    number++;
  return number;
}

const char *sz_call_kind_name(const char *call) {
  static const char *const names[] = {"life",      "point-to-point", "wait",
                                      "wait",      "collective",     "communicator",
                                      "one-sided", "file",           "other"};
  int number = sz_call_number(call);
  return names[number < SZ_CALL_COUNT ? SZ_CALLS[number].kind : SZ_KIND_OTHER];
}
