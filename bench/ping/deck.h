/* Chooses ping's next series. No MPI here. */
#ifndef SZ_DECK_H
#define SZ_DECK_H

#include "core/grid.h"
#include "ping/series.h"
#include "zoo/pilot.h"

#include <gsl/gsl_rng.h>

enum { SZ_LARGEST_RUNG_BYTES = 32768 };

/* Every series of one kind once, dealt in a new order each time. */
struct sz_deck {
  int count;
  long dealt;
  double cost_s;
  struct sz_series_order cards[SZ_GRID_MOST_VALUES * SZ_GRID_MOST_VALUES];
};

struct sz_decks {
  struct sz_deck of[SZ_SERIES_KIND_COUNT];
};

struct sz_ping_design {
  struct sz_grid_axis sizes;
  struct sz_grid_axis sleeps;
  struct sz_pilot pilot;
  double latency_s;
  double budget_s;
};

void sz_decks_fill(struct sz_decks *decks, const struct sz_ping_design *design);

/* The whole grid once, then the kind that is furthest behind its share. Add what the series cost
 * to its deck's cost_s. */
struct sz_series_order sz_decks_deal(struct sz_decks *decks, gsl_rng *generator);

double sz_decks_cost_s(const struct sz_decks *decks);

#endif
