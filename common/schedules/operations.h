/* The collective operations: finding an algorithm of each, and emitting its whole schedule. */
#ifndef SZ_OPERATIONS_H
#define SZ_OPERATIONS_H

#include "common/schedules/algorithms.h"

#define SZ_TWO_LEVELS "two-level-"

struct sz_method {
  const struct sz_algorithm *algorithm;
  bool has_two_levels; /* binomial trees inside the nodes, and the algorithm between them */
};

static inline bool sz_method_is_direct(struct sz_method method) {
  return method.algorithm->is_direct && !method.has_two_levels;
}

const char *sz_operation_name(enum sz_operation operation);
bool sz_operation_has_two_levels(enum sz_operation operation);

/* Libraries use two levels up to this size at most; 0 for no limit. */
double sz_two_levels_to_bytes(enum sz_operation operation);

/* The operation's algorithm of this number, from 0; NULL past the last. */
const struct sz_algorithm *sz_algorithm_of(enum sz_operation operation, int number);

/* Takes "ring" or "two-level-ring". The algorithm is NULL if the operation has none so named. */
struct sz_method sz_method_named(enum sz_operation operation, const char *name);

/* The first direct one: what libraries use where each rank knows only its own sizes. */
struct sz_method sz_direct_method(enum sz_operation operation);

/* The schedule of `all.me`. `all` is the whole communicator. */
struct sz_schedule sz_emit(struct sz_method method, struct sz_team all,
                           const struct sz_nodes *nodes);

#endif
