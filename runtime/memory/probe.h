/* One measurement of memory traffic. A cache holds the bytes that were touched last, so traffic is
 * the rate at which a rank's footprint grows once it has filled the cache: see Xiang and others,
 * "HOTL: a higher order theory of locality", ASPLOS 2013. No clock and no kernel here. */
#ifndef SZ_PROBE_H
#define SZ_PROBE_H

#include <stdbool.h>

struct sz_probe {
  int readings;
  double read_s, touched_bytes; /* the last reading, in computing since the probe began */
  double due_s;                 /* the next one */
  double first_bytes_per_s;     /* what the first reading proves */
  double bytes_per_s;           /* the result */
};

/* `most_bytes_per_s` is the rate at which a core of this machine streams. */
struct sz_probe sz_probe_begin(double cache_bytes, double most_bytes_per_s);

/* Takes a reading, and returns whether the result stands. `cache_bytes` are those of all the ranks
 * that have computed since the probe began. */
bool sz_probe_read(struct sz_probe *probe, double elapsed_s, double touched_bytes,
                   double cache_bytes, double most_bytes_per_s);

#endif
