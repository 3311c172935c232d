#include "costs/stations.h"

#include "core/waiting.h"

#include <string.h>

enum { WARM_UPS = 2 };

const char *const SZ_STATION_NAMES[SZ_STATION_COUNT] = {"pair", "inside"};

int sz_station_partner(const struct sz_world *world, enum sz_station station) {
  if (station == SZ_PAIR)
    return 1;
  for (int rank = 1; rank < world->size; rank++)
    if (strcmp(world->places[rank].host, world->places[0].host) == 0)
      return rank > 1 ? rank : SZ_NOBODY;
  return SZ_NOBODY;
}

struct sz_pair sz_seat(const struct sz_run *run, int partner) {
  bool leads = run->world.rank == 0;
  sz_set_yielding(sz_world_is_oversubscribed(&run->world, (const int[]){0, partner}, 2));
  return (struct sz_pair){leads ? partner : 0, leads, WARM_UPS, run->outgoing, run->incoming};
}
