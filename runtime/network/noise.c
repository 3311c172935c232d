#include "network/noise.h"

#include "common/fail.h"

#include <stdlib.h>
#include <string.h>

static struct drand48_data generator;

/* For each rank, the last message that it sent, unless that was a reply. */
static struct request {
  const struct sz_rank *to;
  double bytes, luck;
} * requests;

static long chosen_seed = -1;
static bool is_off;

void sz_noise_choose(const char *word) {
  if (!word || !*word)
    return;
  is_off = strcmp(word, "none") == 0;
  if (!is_off && word[strspn(word, "0123456789")])
    sz_fail("SMPI_ZOO_SEED takes a whole number or 'none', not '%s'", word);
  chosen_seed = strtol(word, NULL, 10);
}

void sz_noise_open(void) {
  srand48_r(chosen_seed >= 0 ? chosen_seed : (long)sz_parameters->noise.seed, &generator);
  requests = sz_allocate((size_t)sz_rank_count, sizeof *requests);
}

static double ratio_at(const struct sz_quantiles *table, double bytes, double luck) {
  if (!table->count)
    return 1;
  const struct sz_quantiles_row *last =
      &table->rows[SZ_ROW_AT(table, from_bytes, fmax(bytes, table->rows->from_bytes))];
  const struct sz_quantiles_row *below = last;
  while (below->probability > luck && below > table->rows &&
         below[-1].from_bytes == last->from_bytes)
    below--;
  if (below == last || below->probability > luck)
    return below->ratio;
  double part = (luck - below->probability) / (below[1].probability - below->probability);
  return below->ratio + part * (below[1].ratio - below->ratio);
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
  if (is_off || !sz_parameters->noise.is_given)
    return costs;
  double luck = draw_luck(bytes, from, to);
  double one_way = ratio_at(&sz_path(path)->noise.pingpong, bytes, luck);
  costs.one_way_s *= one_way;
  costs.per_byte_s *= one_way;
  costs.send_s *= ratio_at(&sz_path(path)->noise.send, bytes, luck);
  costs.isend_s *= ratio_at(&sz_path(path)->noise.isend, bytes, luck);
  costs.recv_s *= ratio_at(&sz_path(path)->noise.recv, bytes, luck);
  return costs;
}
