#include "core/evidence.h"

#include "common/fail.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A cell's noise is read from the steps between its successive turns. That leaves out the machine's
 * drift, which all experiments meet alike, and which more samples would not remove. */
enum { FEWEST_STEPS = 3, KEPT_STEPS = 64 };

static const double KNOWN_PART = 0.75;

/* This quantile of the steps ignores a rare stall, but not a second mode. Under normal noise it is
 * that many standard deviations of a turn. */
static const double STEP_QUANTILE = 0.8;
static const double DEVIATIONS_IN_STEP = 1.812;

/* All of logarithms, since noise is multiplicative. */
struct sz_evidence_cell {
  double turn_sum;
  int turn_samples;
  size_t turns;
  double last_turn;
  double steps[KEPT_STEPS]; /* the latest */
  double error;
};

void sz_evidence_add(struct sz_evidence *evidence, int cell, double value) {
  if (!(value > 0))
    return;
  if (cell >= evidence->count) {
    int count = 2 * (cell + 1);
    struct sz_evidence_cell *cells = sz_allocate((size_t)count, sizeof *cells);
    if (evidence->cells)
      memcpy(cells, evidence->cells, (size_t)evidence->count * sizeof *cells);
    free(evidence->cells);
    *evidence = (struct sz_evidence){cells, count};
  }
  evidence->cells[cell].turn_sum += log(value);
  evidence->cells[cell].turn_samples++;
}

static double cell_error(const struct sz_evidence_cell *cell) {
  size_t count = cell->turns - 1 < KEPT_STEPS ? cell->turns - 1 : KEPT_STEPS;
  if (count < FEWEST_STEPS)
    return INFINITY;
  double sorted[KEPT_STEPS];
  memcpy(sorted, cell->steps, sizeof sorted);
  gsl_sort(sorted, 1, count);
  double deviation =
      gsl_stats_quantile_from_sorted_data(sorted, 1, count, STEP_QUANTILE) / DEVIATIONS_IN_STEP;
  return expm1(gsl_cdf_tdist_Pinv(0.975, (double)count) * deviation / sqrt((double)cell->turns));
}

static void end_turn(struct sz_evidence_cell *cell) {
  double mean = cell->turn_sum / cell->turn_samples;
  if (cell->turns > 0)
    cell->steps[(cell->turns - 1) % KEPT_STEPS] = fabs(mean - cell->last_turn);
  cell->turns++;
  cell->last_turn = mean;
  cell->turn_sum = 0;
  cell->turn_samples = 0;
  cell->error = cell_error(cell);
}

void sz_evidence_end_turn(struct sz_evidence *evidence) {
  for (int i = 0; i < evidence->count; i++)
    if (evidence->cells[i].turn_samples > 0)
      end_turn(&evidence->cells[i]);
}

double sz_evidence_error(const struct sz_evidence *evidence) {
  double *errors = sz_allocate((size_t)evidence->count + 1, sizeof *errors);
  size_t count = 0;
  for (int i = 0; i < evidence->count; i++)
    if (evidence->cells[i].turns > 0)
      errors[count++] = evidence->cells[i].error;
  double error = INFINITY;
  if (count > 0)
    error = gsl_stats_select(errors, 1, count, (size_t)ceil(KNOWN_PART * (double)count) - 1);
  free(errors);
  return error;
}

void sz_evidence_free(struct sz_evidence *evidence) {
  free(evidence->cells);
  *evidence = (struct sz_evidence){0};
}
