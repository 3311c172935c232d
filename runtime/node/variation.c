#include "node/variation.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <stdlib.h>

/* Short intervals share one draw, until they have filled the length that was measured. */
static struct core {
  double factor, spell_factor, spell_left_s;
  unsigned short generator[3];
} * cores;

static double normal_quantile(double probability) {
  double low = -8, high = 8;
  while (high - low > 1e-6) {
    double middle = (low + high) / 2;
    *(erfc(-middle / M_SQRT2) / 2 < probability ? &low : &high) = middle;
  }
  return low;
}

static double draw_factor(struct core *core, double spread) {
  double radius = sqrt(-2 * log(1 - erand48(core->generator)));
  return exp(spread * radius * cos(2 * M_PI * erand48(core->generator)) - spread * spread / 2);
}

/* The cores get evenly spaced quantiles, shuffled, so that a few of them are not all unlucky. */
void sz_variation_open(void) {
  if (!sz_parameters->variation.is_given)
    return;
  cores = sz_allocate((size_t)sz_rank_count, sizeof *cores);
  unsigned short generator[3] = {1, 2, (unsigned short)fmod(sz_parameters->noise.seed, 65536)};
  double sum = 0;
  for (int rank = 0; rank < sz_rank_count; rank++) {
    double deviate = normal_quantile((rank + 0.5) / sz_rank_count);
    struct core *other = &cores[nrand48(generator) % (rank + 1)];
    cores[rank].factor = other->factor;
    sum += other->factor = exp(sz_parameters->variation.between_cores * deviate);
    for (int i = 0; i < 3; i++)
      cores[rank].generator[i] = (unsigned short)nrand48(generator);
  }
  for (int rank = 0; rank < sz_rank_count; rank++)
    cores[rank].factor *= sz_rank_count / sum;
}

double sz_variation_factor(const struct sz_rank *rank, double time_s) {
  if (!cores)
    return 1;
  const struct sz_variation_parameters *variation = &sz_parameters->variation;
  struct core *core = &cores[rank->number];
  if (time_s >= variation->interval_s)
    return core->factor *
           draw_factor(core, variation->over_time * sqrt(variation->interval_s / time_s));
  if (core->spell_left_s <= 0) {
    core->spell_factor = draw_factor(core, variation->over_time);
    core->spell_left_s = variation->interval_s;
  }
  core->spell_left_s -= time_s;
  return core->factor * core->spell_factor;
}
