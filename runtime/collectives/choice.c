#include "collectives/choice.h"

#include "common/parameters.h"
#include "common/schedules/libraries.h"

#include <math.h>
#include <string.h>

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

static double times_beyond(const struct sz_choices *table, int row, int nodes) {
  return fmax(nodes / table->rows[row].nodes, 1);
}

static double factor_at(const struct sz_choices *table, int row, int nodes) {
  return table->rows[row].factor * pow(times_beyond(table, row, nodes), table->rows[row].growth);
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

static struct sz_choice look_up(enum sz_operation operation, double bytes, int ranks, int nodes) {
  struct sz_choices table = choices_for(operation);
  int row = table.count ? nearest_row(&table, bytes, ranks, nodes) : 0;
  const char *name = table.count ? algorithm_at(&table, row) : SZ_LIBRARY_RULES;
  struct sz_method method = sz_resolve_method(operation, name, bytes, ranks, nodes);
  if (!table.count)
    return (struct sz_choice){method, 1, 1};
  double factor = factor_between(&table, row, bytes, nodes);
  bool crosses_switches =
      operation == SZ_ALLTOALL && sz_method_is_direct(method) && table.rows[row].nodes > 1;
  double power = crosses_switches ? sz_parameters->collectives.contention : 0;
  double contention = pow(times_beyond(&table, row, nodes), power);
  return (struct sz_choice){method, factor * contention, contention};
}

/* All the ranks of a call ask the same, one after the other. */
struct sz_choice sz_choose(enum sz_operation operation, double bytes, int ranks, int nodes) {
  static struct answer {
    double bytes;
    int ranks, nodes;
    struct sz_choice choice;
  } answers[SZ_OPERATION_COUNT];
  struct answer *last = &answers[operation];
  if (last->bytes != bytes || last->ranks != ranks || last->nodes != nodes)
    *last = (struct answer){bytes, ranks, nodes, look_up(operation, bytes, ranks, nodes)};
  return last->choice;
}
