/* The order in which a layout's cells are measured. Full passes over all cells alternate with
 * passes over the suspect ones, so that a stall is outvoted while the nodes are still held. No MPI
 * here. */
#ifndef SZ_FULLNODE_DECK_H
#define SZ_FULLNODE_DECK_H

#include <gsl/gsl_rng.h>
#include <stdbool.h>

/* A cell with this many samples is settled, even if they disagree. */
enum { SZ_SETTLED_SAMPLES = 7, SZ_MOST_CELLS = 160 };

struct sz_cell {
  int action;
  int bytes;
  int count;
  double first_s[SZ_SETTLED_SAMPLES];
};

/* It starts as zeros. */
struct sz_cell_deck {
  struct sz_cell cells[SZ_MOST_CELLS];
  int count;
  int order[SZ_MOST_CELLS];
  int left;   /* in this pass */
  int passes; /* the full ones that have begun */
  bool is_full_pass;
};

/* The sizes of one action are added in a row, from the smallest up. */
void sz_cell_deck_add(struct sz_cell_deck *deck, int action, int bytes);

/* The cell to measure now: the same one until it is recorded. NULL after `most_passes`. */
const struct sz_cell *sz_cell_deck_next(struct sz_cell_deck *deck, int most_passes,
                                        gsl_rng *generator);
void sz_cell_deck_record(struct sz_cell_deck *deck, double duration_s);

#endif
