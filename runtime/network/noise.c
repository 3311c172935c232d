#include "network/noise.h"

#include "core/fail.h"

#include <stdlib.h>

/* Each has a row for each band of sizes: its start, then the ratios at the probabilities. */
static struct { const struct sz_table *pingpong, *send, *isend, *recv; } bands[SZ_PATH_COUNT];

static const struct sz_table *probabilities;
static struct drand48_data generator;

/* For each rank, the last message that it sent, unless that was a reply. */
static struct request {
  const struct sz_rank *to;
  double bytes, luck;
} * requests;

void sz_noise_open(void) {
  probabilities = sz_parameters("noise.probabilities");
  srand48_r((long)sz_parameter("noise.seed", 1), &generator);
  requests = sz_zeroed((size_t)sz_rank_count, sizeof *requests);
  for (enum sz_path path = 0; path < SZ_PATH_COUNT; path++) {
    bands[path].pingpong = sz_path_table(path, "noise.pingpong");
    bands[path].send = sz_path_table(path, "noise.send");
    bands[path].isend = sz_path_table(path, "noise.isend");
    bands[path].recv = sz_path_table(path, "noise.recv");
  }
}

static double ratio_at(const struct sz_table *table, double bytes, double luck) {
  if (!table)
    return 1;
  int band = sz_row_at(table, bytes);
  int below = sz_row_at(probabilities, luck);
  double low = sz_cell(table, band, 1 + below);
  if (below == probabilities->rows - 1 || luck < probabilities->numbers[0])
    return low;
  const double *around = &probabilities->numbers[below];
  return low +
         (luck - around[0]) / (around[1] - around[0]) * (sz_cell(table, band, 2 + below) - low);
}

/* Round trips were measured, not single messages. So a reply of the same size shares the luck of
 * its request: two independent draws would average a part of the noise away. */
static double draw_luck(double bytes, const struct sz_rank *from, const struct sz_rank *to) {
  struct request *asked = &requests[to->number];
  struct request *own = &requests[from->number];
  if (asked->to == from && asked->bytes == bytes) {
    asked->to = own->to = NULL;
    return asked->luck;
  }
  *own = (struct request){to, bytes, 0};
  drand48_r(&generator, &own->luck);
  return own->luck;
}

struct sz_costs sz_noise_draw(struct sz_costs costs, enum sz_path path, double bytes,
                              const struct sz_rank *from, const struct sz_rank *to) {
  if (!probabilities)
    return costs;
  double luck = draw_luck(bytes, from, to);
  double one_way = ratio_at(bands[path].pingpong, bytes, luck);
  costs.one_way_s *= one_way;
  costs.per_byte_s *= one_way;
  costs.send_s *= ratio_at(bands[path].send, bytes, luck);
  costs.isend_s *= ratio_at(bands[path].isend, bytes, luck);
  costs.recv_s *= ratio_at(bands[path].recv, bytes, luck);
  return costs;
}
