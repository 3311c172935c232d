#include "spy/otf2/archive.h"

#include "common/fail.h"

#include <string.h>

/* A pattern's usual operation comes first. */
static const struct {
  OTF2_CollectiveOp operation;
  enum sz_traced_pattern pattern;
  const char *in_name; /* of the calls of another */
} OPERATIONS[] = {
    {OTF2_COLLECTIVE_OP_BARRIER, SZ_TRACED_BARRIER, ""},
    {OTF2_COLLECTIVE_OP_BCAST, SZ_TRACED_BCAST, ""},
    {OTF2_COLLECTIVE_OP_REDUCE, SZ_TRACED_REDUCE, ""},
    {OTF2_COLLECTIVE_OP_ALLREDUCE, SZ_TRACED_ALLREDUCE, ""},
    {OTF2_COLLECTIVE_OP_SCAN, SZ_TRACED_SCAN, ""},
    {OTF2_COLLECTIVE_OP_GATHER, SZ_TRACED_GATHER, ""},
    {OTF2_COLLECTIVE_OP_SCATTER, SZ_TRACED_SCATTER, ""},
    {OTF2_COLLECTIVE_OP_ALLGATHER, SZ_TRACED_ALLGATHER, ""},
    {OTF2_COLLECTIVE_OP_ALLTOALL, SZ_TRACED_ALLTOALL, ""},
    {OTF2_COLLECTIVE_OP_GATHERV, SZ_TRACED_GATHERV, ""},
    {OTF2_COLLECTIVE_OP_SCATTERV, SZ_TRACED_SCATTERV, ""},
    {OTF2_COLLECTIVE_OP_ALLGATHERV, SZ_TRACED_ALLGATHERV, ""},
    {OTF2_COLLECTIVE_OP_ALLTOALLV, SZ_TRACED_ALLTOALLV, ""},
    {OTF2_COLLECTIVE_OP_REDUCE_SCATTER, SZ_TRACED_REDUCE_SCATTER, ""},
    {OTF2_COLLECTIVE_OP_EXSCAN, SZ_TRACED_SCAN, "xscan"},
    {OTF2_COLLECTIVE_OP_ALLTOALLW, SZ_TRACED_ALLTOALLV, "lltoallw"},
    {OTF2_COLLECTIVE_OP_REDUCE_SCATTER_BLOCK, SZ_TRACED_REDUCE_SCATTER, "_block"},
};

enum { OPERATION_COUNT = sizeof OPERATIONS / sizeof *OPERATIONS };

static OTF2_ErrorCode fail(void *failure, const char *file, uint64_t line, const char *function,
                           OTF2_ErrorCode code, const char *format, va_list values) {
  (void)file, (void)line, (void)function, (void)format, (void)values;
  if (code != OTF2_WARNING && code != OTF2_DEPRECATED)
    sz_fail("%s (%s)", (const char *)failure, OTF2_Error_GetDescription(code));
  return code;
}

void sz_fail_on_errors(const char *failure) { OTF2_Error_RegisterCallback(fail, (void *)failure); }

bool sz_is_rooted(OTF2_CollectiveOp operation) {
  return (operation >= OTF2_COLLECTIVE_OP_BCAST && operation <= OTF2_COLLECTIVE_OP_SCATTERV) ||
         operation == OTF2_COLLECTIVE_OP_REDUCE;
}

int sz_pattern_of(OTF2_CollectiveOp operation) {
  for (int i = 0; i < OPERATION_COUNT; i++)
    if (OPERATIONS[i].operation == operation)
      return (int)OPERATIONS[i].pattern;
  return -1;
}

OTF2_CollectiveOp sz_operation_of(const struct sz_event *collective) {
  for (int i = OPERATION_COUNT - 1; i >= 0; i--)
    if ((int)OPERATIONS[i].pattern == collective->tag &&
        strstr(SZ_CALLS[collective->call].name, OPERATIONS[i].in_name))
      return OPERATIONS[i].operation;
  return OTF2_COLLECTIVE_OP_ALLTOALLV; /* as Score-P has the neighbours' collectives */
}

bool sz_is_probe(enum sz_mpi_call call) { return call >= SZ_MPI_Probe && call <= SZ_MPI_Improbe; }
