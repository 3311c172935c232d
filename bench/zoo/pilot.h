/* A quick, rough curve of one-way times, to size delays and to share the budget. Never fitted. */
#ifndef SZ_PILOT_H
#define SZ_PILOT_H

#include "zoo/operations.h"

enum { SZ_PILOT_MOST_POINTS = 32 };

struct sz_pilot {
  int count;
  double size_bytes[SZ_PILOT_MOST_POINTS];
  double one_way_s[SZ_PILOT_MOST_POINTS]; /* never decreasing */
};

/* Both ranks call it and get the same curve. Stops early at sizes too slow for the budget. */
void sz_pilot_measure(struct sz_pilot *pilot, const struct sz_pair *pair, int max_size_bytes,
                      double budget_s);

/* Interpolated; proportional to the size beyond the last point. */
double sz_pilot_one_way_s(const struct sz_pilot *pilot, double size_bytes);

/* A delay after which a message of this size has arrived, if it was sent eagerly. */
double sz_pilot_arrival_s(const struct sz_pilot *pilot, double size_bytes);

#endif
