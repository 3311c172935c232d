#include "zoo/rehearsal.h"

#include "common/simulated.h"
#include "core/messages.h"

#include <math.h>

/* Libraries cycle through a ring of small buffers, 64 of them in UCX. A megabyte is as fast as it
 * gets only from its third trip on, and more than LARGEST_BYTES does not stay in a core's caches.
 */
enum { FEWEST_ROUND_TRIPS = 2, MOST_ROUND_TRIPS = 64, LARGEST_BYTES = 2 << 20 };

static const double WANTED_S = 100e-6;

/* A buffer that the receiver has read at this size is slower to write again, as a program finds it.
 * So the whole ring is gone through, on a path that is fast enough to have one. */
static const double LONGEST_RING_S = 600e-6;
static const double SLOWEST_S_PER_BYTE = 1.5e-9;

static int round_trips(const struct sz_pilot *pilot, double bytes) {
  if (SZ_SIMULATED || sz_pilot_one_way_s(pilot, LARGEST_BYTES) > SLOWEST_S_PER_BYTE * LARGEST_BYTES)
    return 0;
  double round_trip_s = 2 * sz_pilot_one_way_s(pilot, bytes);
  if (MOST_ROUND_TRIPS * round_trip_s < LONGEST_RING_S)
    return MOST_ROUND_TRIPS;
  return (int)fmax(ceil(WANTED_S / round_trip_s), FEWEST_ROUND_TRIPS);
}

double sz_rehearsal_s(const struct sz_pilot *pilot, double size_bytes) {
  double bytes = fmin(size_bytes, LARGEST_BYTES);
  return 2 * round_trips(pilot, bytes) * sz_pilot_one_way_s(pilot, bytes);
}

void sz_rehearse(const struct sz_pair *pair, const struct sz_pilot *pilot, int size_bytes) {
  int bytes = size_bytes < LARGEST_BYTES ? size_bytes : LARGEST_BYTES;
  for (int left = round_trips(pilot, bytes); left > 0; left--)
    sz_round_trip(pair->outgoing, pair->incoming, bytes, pair->peer, pair->leads, SZ_TAG_PAYLOAD);
}
