/* Untimed round trips of a sample's own size, just before it. Sizes are shuffled, so without them
 * a sample finds the caches as a much larger message left them, and a program that repeats its
 * messages runs a quarter faster than the model says. A slow network hides the caches, and cannot
 * afford the time: it gets none. */
#ifndef SZ_REHEARSAL_H
#define SZ_REHEARSAL_H

#include "zoo/pilot.h"

/* Both ranks call it with the same size. */
void sz_rehearse(const struct sz_pair *pair, const struct sz_pilot *pilot, int size_bytes);

/* How long that takes, by the pilot. */
double sz_rehearsal_s(const struct sz_pilot *pilot, double size_bytes);

#endif
