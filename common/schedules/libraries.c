#include "common/schedules/libraries.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <string.h>

static const char *mpich_bcast(double bytes, int ranks, int nodes, bool has_levels) {
  if (bytes < 12288 || (has_levels ? nodes : ranks) < 8)
    return has_levels ? "two-level-binomial" : "binomial";
  if (has_levels)
    return bytes < 524288 ? "two-level-scatter-doubling" : "two-level-scatter-ring";
  return bytes < 524288 && (ranks & (ranks - 1)) == 0 ? "scatter-doubling" : "scatter-ring";
}

static const char *mpich_reduction(enum sz_operation operation, double bytes, bool has_levels) {
  if (bytes > 2048)
    return has_levels ? "two-level-halving" : "halving";
  if (operation == SZ_REDUCE)
    return has_levels ? "two-level-binomial" : "binomial";
  return has_levels ? "two-level-doubling" : "doubling";
}

static const char *mpich_choice(enum sz_operation operation, double bytes, int ranks, int nodes) {
  bool is_power_of_two = (ranks & (ranks - 1)) == 0;
  bool has_levels = nodes > 1 && ranks > nodes;
  switch (operation) {
  case SZ_BARRIER:
    return has_levels ? "two-level-doubling" : "doubling";
  case SZ_BCAST:
    return mpich_bcast(bytes, ranks, nodes, has_levels);
  case SZ_REDUCE:
  case SZ_ALLREDUCE:
    return mpich_reduction(operation, bytes, has_levels);
  case SZ_ALLGATHER:
    return bytes * ranks < (is_power_of_two ? 524288 : 81920) ? "doubling" : "ring";
  case SZ_ALLTOALL:
    if (bytes <= 256 && ranks >= 8)
      return "bruck";
    return bytes <= 32768 && ranks <= SZ_MOST_AT_ONCE ? "batches" : "pairwise";
  case SZ_REDUCE_SCATTER:
    return bytes * ranks < 524288 ? "halving" : "pairwise";
  case SZ_SCAN:
    return "doubling";
  default:
    return "binomial";
  }
}

static const char *open_mpi_choice(enum sz_operation operation, double bytes, int ranks) {
  switch (operation) {
  case SZ_BARRIER:
    return "doubling";
  case SZ_ALLREDUCE:
    return bytes < 8192 ? "doubling" : "halving";
  case SZ_GATHER:
  case SZ_SCATTER:
    return bytes < 1024 && ranks > 10 ? "binomial" : "linear";
  case SZ_ALLGATHER:
    return bytes * ranks < 50000 ? "doubling" : "ring";
  case SZ_ALLTOALL:
    if (bytes < 200 && ranks > 12)
      return "bruck";
    return ranks <= SZ_MOST_AT_ONCE ? "batches" : "pairwise";
  case SZ_REDUCE_SCATTER:
    return bytes * ranks <= 262144 ? "halving" : "ring";
  case SZ_SCAN:
    return "linear";
  default:
    return "binomial";
  }
}

struct sz_method sz_resolve_method(enum sz_operation operation, const char *name, double bytes,
                                   int ranks, int nodes) {
  if (!strcmp(name, SZ_LIBRARY_RULES))
    name = strcmp(sz_parameters->library, "ompi") ? mpich_choice(operation, bytes, ranks, nodes)
                                                  : open_mpi_choice(operation, bytes, ranks);
  struct sz_method method = sz_method_named(operation, name);
  if (!method.algorithm)
    sz_fail("%s has no algorithm \"%s\"", sz_operation_name(operation), name);
  return method;
}
