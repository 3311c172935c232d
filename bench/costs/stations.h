/* The two paths that are measured from rank 0: to the zoo's other rank, and to a second rank of its
 * own node. */
#ifndef SZ_STATIONS_H
#define SZ_STATIONS_H

#include "core/run.h"
#include "zoo/operations.h"

enum sz_station { SZ_PAIR, SZ_INSIDE, SZ_STATION_COUNT };
enum { SZ_NOBODY = -1 };

extern const char *const SZ_STATION_NAMES[SZ_STATION_COUNT];

/* Rank 0's partner, or SZ_NOBODY. */
int sz_station_partner(const struct sz_world *world, enum sz_station station);

static inline bool sz_takes_part(int partner, int rank) {
  return partner != SZ_NOBODY && (rank == 0 || rank == partner);
}

/* For one of the two ranks, at the start of each turn: it also sets how they wait. */
struct sz_pair sz_seat(const struct sz_run *run, int partner);

#endif
