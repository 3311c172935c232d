#include "zoo/stalls.h"

#include <math.h>

static const double STALL_RATIO = 10;
static const double LONGEST_PREEMPTION_S = 0.03;

void sz_stalls_add(struct sz_stalls *stalls, double took_s, double expected_s, double queued_s) {
  if (took_s <= STALL_RATIO * expected_s + queued_s) {
    stalls->smooth_s += took_s;
    return;
  }
  double lost_s = took_s - expected_s;
  struct sz_stall_sum *sum = lost_s > LONGEST_PREEMPTION_S ? &stalls->lasting : &stalls->brief;
  sum->count++;
  sum->lost_s += lost_s;
  sum->longest_s = fmax(sum->longest_s, lost_s);
  stalls->smooth_s += expected_s;
}

static void record_sum(struct sz_metadata *metadata, const char *key, struct sz_stall_sum sum) {
  sz_metadata_set(metadata, key, "%ld, %.4g, %.4g", sum.count, sum.lost_s, sum.longest_s);
}

void sz_stalls_record(const struct sz_stalls *stalls, struct sz_metadata *metadata) {
  record_sum(metadata, "Brief-Stalls", stalls->brief);
  record_sum(metadata, "Lasting-Stalls", stalls->lasting);
  sz_metadata_set(metadata, "Unstalled-Seconds", "%.4g", stalls->smooth_s);
}
