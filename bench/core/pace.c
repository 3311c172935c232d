#include "core/pace.h"

#include "core/messages.h"

#include <math.h>

enum { SMALLEST_BYTES = 1 << 14, LARGEST_BYTES = 1 << 20 };

static const double TELLING_ONE_WAY_S = 4e-3;

static double best_one_way_s(const struct sz_run *run, int bytes) {
  double best_s = INFINITY;
  for (int i = 0; i < 3; i++) {
    double start = sz_now();
    sz_round_trip(run->outgoing, run->incoming, bytes, 1 - run->world.rank, run->world.rank == 0,
                  SZ_TAG_PAYLOAD);
    best_s = fmin(best_s, (sz_now() - start) / 2);
  }
  if (run->world.rank == 0)
    sz_send(&best_s, sizeof best_s, 1, SZ_TAG_ORDER);
  else
    sz_receive(&best_s, sizeof best_s, 0, SZ_TAG_ORDER);
  return best_s;
}

double sz_pace_s_per_byte(struct sz_run *run) {
  if (run->s_per_byte > 0)
    return run->s_per_byte;
  sz_set_yielding(true);
  if (run->world.rank < 2) {
    sz_run_reserve(run, LARGEST_BYTES);
    run->latency_s = best_one_way_s(run, 1);
  }
  for (int bytes = SMALLEST_BYTES; run->world.rank < 2 && bytes <= LARGEST_BYTES; bytes *= 4) {
    double one_way_s = best_one_way_s(run, bytes);
    run->s_per_byte = one_way_s / bytes;
    if (one_way_s > TELLING_ONE_WAY_S)
      break;
  }
  sz_announce(&run->latency_s, sizeof run->latency_s, SZ_TAG_TURN);
  sz_announce(&run->s_per_byte, sizeof run->s_per_byte, SZ_TAG_TURN);
  return run->s_per_byte;
}
