#include "collectives/choice.h"

#include "common/parameters.h"

#include <math.h>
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

/* One node is unlike several, however near the numbers are. */
static double layout_distance(const struct sz_choices *table, int row, int ranks, int nodes) {
  double row_nodes = table->rows[row].nodes;
  return 100 * ((row_nodes > 1) != (nodes > 1)) + fabs(log(row_nodes / nodes)) +
         2 * fabs(log(table->rows[row].ranks_per_node * nodes / ranks));
}

static bool have_same_layout(const struct sz_choices *table, int row, int other) {
  return other < table->count && table->rows[row].nodes == table->rows[other].nodes &&
         table->rows[row].ranks_per_node == table->rows[other].ranks_per_node;
}

static int nearest_row(const struct sz_choices *table, double bytes, int ranks, int nodes) {
  int best = 0;
  for (int row = 1; row < table->count; row++)
    if (!have_same_layout(table, row - 1, row) &&
        layout_distance(table, row, ranks, nodes) < layout_distance(table, best, ranks, nodes))
      best = row;
  while (have_same_layout(table, best, best + 1) && table->rows[best + 1].from_bytes <= bytes)
    best++;
  return best;
}

static const char *algorithm_at(const struct sz_choices *table, int row) {
  return table->rows[row].algorithm;
}

static double factor_at(const struct sz_choices *table, int row, int nodes) {
  double beyond = fmax(nodes / table->rows[row].nodes, 1);
  return table->rows[row].factor * pow(beyond, table->rows[row].growth);
}

/* Between two rows of one algorithm, the factor follows a straight line on logarithmic axes. */
static double factor_between(const struct sz_choices *table, int row, double bytes, int nodes) {
  double factor = factor_at(table, row, nodes);
  double from_bytes = fmax(table->rows[row].from_bytes, 1);
  if (bytes <= from_bytes || !have_same_layout(table, row, row + 1) ||
      strcmp(algorithm_at(table, row), algorithm_at(table, row + 1)) != 0)
    return factor;
  double part = log(bytes / from_bytes) / log(table->rows[row + 1].from_bytes / from_bytes);
  return factor * pow(factor_at(table, row + 1, nodes) / factor, part);
}

static struct sz_choices choices_for(enum sz_operation operation) {
  static struct sz_choices tables[SZ_OPERATION_COUNT];
  static bool are_split;
  const struct sz_choices *all = &sz_parameters->collectives.choices;
  for (enum sz_operation i = 0; !are_split && i < SZ_OPERATION_COUNT; i++)
    for (int row = all->count - 1; row >= 0; row--)
      if (!strcmp(all->rows[row].operation, sz_operation_name(i)))
        tables[i] = (struct sz_choices){tables[i].count + 1, &all->rows[row]};
  are_split = true;
  return tables[operation];
}

struct sz_method sz_choose(enum sz_operation operation, double bytes, int ranks, int nodes) {
  struct sz_choices own = choices_for(operation);
  const struct sz_choices *table = own.count ? &own : NULL;
  bool is_open_mpi = !strcmp(sz_parameters->library, "ompi");
  int row = table ? nearest_row(table, bytes, ranks, nodes) : 0;
  const char *name = table ? algorithm_at(table, row) : "library";
  if (!strcmp(name, "library"))
    name = is_open_mpi ? open_mpi_choice(operation, bytes, ranks)
                       : mpich_choice(operation, bytes, ranks, nodes);
  struct sz_method method = sz_method_named(operation, name);
  if (table)
    method.factor = factor_between(table, row, bytes, nodes);
  return method;
}
