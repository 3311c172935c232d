#include "fullnode/deck.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

/* Two times agree if neither is this many times the other. */
static const double AGREEING_RATIO = 1.25;

void sz_cell_deck_add(struct sz_cell_deck *deck, int action, int bytes) {
  deck->cells[deck->count++] = (struct sz_cell){.action = action, .bytes = bytes};
}

static double median_s(const struct sz_cell *cell) {
  double times_s[SZ_SETTLED_SAMPLES];
  memcpy(times_s, cell->first_s, sizeof times_s);
  return gsl_stats_median(times_s, 1, (size_t)fmin(cell->count, SZ_SETTLED_SAMPLES));
}

/* Whether more than half of the samples agree with one of them. */
static bool has_majority(const struct sz_cell *cell) {
  for (int one = 0; one < cell->count; one++) {
    int votes = 0;
    for (int other = 0; other < cell->count; other++)
      votes += fabs(log(cell->first_s[one] / cell->first_s[other])) < log(AGREEING_RATIO);
    if (2 * votes > cell->count)
      return true;
  }
  return false;
}

/* A lone sample has only the next larger size to be compared with. */
static bool is_suspect(const struct sz_cell_deck *deck, int index) {
  const struct sz_cell *cell = &deck->cells[index], *larger = cell + 1;
  if (cell->count > 1)
    return cell->count < SZ_SETTLED_SAMPLES && !has_majority(cell);
  return index + 1 < deck->count && larger->action == cell->action &&
         median_s(cell) > AGREEING_RATIO * median_s(larger);
}

const struct sz_cell *sz_cell_deck_next(struct sz_cell_deck *deck, int most_passes,
                                        gsl_rng *generator) {
  if (deck->left == 0) {
    for (int index = 0; index < deck->count && deck->is_full_pass; index++)
      if (is_suspect(deck, index))
        deck->order[deck->left++] = index;
    deck->is_full_pass = deck->left == 0 && deck->passes < most_passes;
    deck->passes += deck->is_full_pass;
    for (int index = 0; index < deck->count && deck->is_full_pass; index++)
      deck->order[deck->left++] = index;
    if (deck->left == 0)
      return NULL;
    gsl_ran_shuffle(generator, deck->order, (size_t)deck->left, sizeof *deck->order);
  }
  return &deck->cells[deck->order[deck->left - 1]];
}

void sz_cell_deck_record(struct sz_cell_deck *deck, double duration_s) {
  struct sz_cell *cell = &deck->cells[deck->order[--deck->left]];
  if (cell->count < SZ_SETTLED_SAMPLES)
    cell->first_s[cell->count] = duration_s;
  cell->count++;
}
