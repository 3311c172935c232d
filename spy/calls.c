#include "spy/calls.h"

#define DESCRIBE(name, arity, kind) {"MPI_" #name, SZ_KIND_##kind},
const struct sz_call_description SZ_CALLS[SZ_CALL_COUNT] = {SZ_ALL_CALLS(DESCRIBE)};
