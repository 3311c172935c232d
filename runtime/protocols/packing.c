#include "protocols/packing.h"

#include "accounting/account.h"
#include "common/shape.h"
#include "protocols/typemap.h"

#include <math.h>

enum { CACHE_LINE_BYTES = 64 };

/* For a campaign that measured no copy of any kind. */
static const double ASSUMED_COPY_BYTES_PER_S = 8e9;

/* Of one side. */
struct cost {
  double delay_s, work_s;
};

/* The table is a grid. On these scales, the cost of a byte is about linear. */
enum axis { SIZE, BLOCK, SPACING, AXES };
struct point {
  double at[AXES];
};

static struct point point_of(double bytes, double block_bytes, double stride_bytes) {
  return (struct point){{log(bytes), 1 / block_bytes, log(fmax(stride_bytes / block_bytes, 1))}};
}

static struct point row_point(const struct sz_shapes_row *row) {
  return point_of(row->size_bytes, row->block_bytes, row->stride_bytes);
}

/* A grid line's weight in the interpolation between the two around `wanted`, or beyond the last. */
static double weight(double line, double below, double wanted, double above) {
  if (line != below && line != above)
    return 0;
  if (below == above || isinf(above - below))
    return 1;
  return 1 - fabs(wanted - line) / (above - below);
}

static struct cost measured_cost(const struct sz_shapes *table, double bytes, double block_bytes,
                                 double stride_bytes) {
  struct point wanted = point_of(bytes, block_bytes, stride_bytes);
  struct point below = {{-INFINITY, -INFINITY, -INFINITY}};
  struct point above = {{INFINITY, INFINITY, INFINITY}};
  for (int row = 0; row < table->count; row++) {
    struct point point = row_point(&table->rows[row]);
    for (enum axis axis = 0; axis < AXES; axis++) {
      if (point.at[axis] <= wanted.at[axis])
        below.at[axis] = fmax(below.at[axis], point.at[axis]);
      if (point.at[axis] >= wanted.at[axis])
        above.at[axis] = fmin(above.at[axis], point.at[axis]);
    }
  }
  /* A block below the smallest costs what that one does. */
  double scale = bytes / 2 * (isinf(above.at[BLOCK]) ? wanted.at[BLOCK] / below.at[BLOCK] : 1);
  struct cost cost = {0};
  for (const struct sz_shapes_row *row = table->rows; row < table->rows + table->count; row++) {
    struct point point = row_point(row);
    double part = scale / row->size_bytes;
    for (enum axis axis = 0; axis < AXES; axis++)
      part *= weight(point.at[axis], below.at[axis], wanted.at[axis], above.at[axis]);
    cost.delay_s += part * row->delay_s;
    cost.work_s += part * row->work_s;
  }
  return cost;
}

static double copy_s(enum sz_path path, double bytes) {
  const struct sz_curve *copy = &sz_path(path)->buffered.copy;
  if (!copy->count)
    copy = &sz_parameters->collectives.copying;
  return copy->count ? sz_curve_s(copy, bytes) : bytes / ASSUMED_COPY_BYTES_PER_S;
}

static struct cost cost_of(enum sz_path path, double count, MPI_Datatype type) {
  if (count <= 0)
    return (struct cost){0};
  const struct sz_typemap *map = sz_typemap(type);
  struct sz_shape shape = sz_shape_of_items(
      (int64_t)ceil(count), (struct sz_layout){map->bytes, sz_typemap_extent(map), map->true_lb,
                                               map->true_ub - map->true_lb, (int64_t)map->blocks});
  if (shape.blocks <= 1)
    return (struct cost){0};
  double bytes = count * (double)map->bytes;
  double block_bytes = ceil(count) * (double)map->bytes / (double)shape.blocks;
  double stride_bytes = fmax((double)shape.stride_bytes, block_bytes);
  const struct sz_shapes *table = &sz_path(path)->packing.shapes;
  if (table->count)
    return measured_cost(table, bytes, block_bytes, stride_bytes);
  /* A copy of the cache lines that the blocks lie in. */
  double work_s =
      copy_s(path, bytes * fmin(stride_bytes, block_bytes + CACHE_LINE_BYTES) / block_bytes);
  sz_account_assumed(SZ_ASSUMED_PACKING, work_s);
  return (struct cost){work_s, work_s};
}

double sz_packing_s(enum sz_path path, double count, MPI_Datatype type) {
  return cost_of(path, count, type).work_s;
}

void sz_packing_spend(struct sz_rank *rank, double work_s) {
  if (work_s <= 0)
    return;
  sz_processor_spend(rank, work_s);
  rank->packed_until_s = sz_rank_now(rank);
}

double sz_packing_start(struct sz_rank *from, enum sz_path path, int count, MPI_Datatype type) {
  struct cost cost = cost_of(path, count, type);
  sz_packing_spend(from, cost.delay_s);
  return cost.work_s - cost.delay_s;
}

void sz_packing_receive(const struct sz_message *message, MPI_Datatype type, double posted_s) {
  double item_bytes = message->bytes > 0 ? (double)sz_typemap(type)->bytes : 0;
  struct cost cost = cost_of(message->path, item_bytes > 0 ? message->bytes / item_bytes : 0, type);
  double idle_s = fmax(message->sent_s - fmax(posted_s, message->to->packed_until_s), 0);
  sz_packing_spend(message->to, fmax(cost.work_s - idle_s, cost.delay_s));
}

void sz_packing_buffer(struct sz_rank *from, enum sz_path path, double bytes) {
  double work_s = copy_s(path, bytes);
  if (!sz_path(path)->buffered.copy.count)
    sz_account_assumed(SZ_ASSUMED_BUFFERED, work_s);
  sz_processor_spend(from, work_s);
}
