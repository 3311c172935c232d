#include "zoo/token_bucket.h"

#include "core/clock.h"
#include "core/messages.h"

#include <math.h>

/* A link that takes longer for a megabyte may have a bucket, of up to this size. */
static const double SLOW_MEGABYTE_S = 2e-3;
enum { LARGEST_BUCKET_BYTES = 1 << 16 };

static bool may_have_bucket(const struct sz_pilot *pilot) {
  return sz_pilot_one_way_s(pilot, 1e6) > SLOW_MEGABYTE_S;
}

/* Between two large sizes of the pilot, since both gained the bucket. 0 if there can be none. */
static double sustained_s_per_byte(const struct sz_pilot *pilot) {
  int last = pilot->count - 1;
  if (last < 1 || !may_have_bucket(pilot))
    return 0;
  bool are_close = last > 1 && pilot->size_bytes[last] < 2 * pilot->size_bytes[last - 1];
  int before = last - (are_close ? 2 : 1);
  return (pilot->one_way_s[last] - pilot->one_way_s[before]) /
         (pilot->size_bytes[last] - pilot->size_bytes[before]);
}

double sz_debt_expected_s(const struct sz_pilot *pilot, double size_bytes) {
  return fmax(size_bytes * sustained_s_per_byte(pilot) - sz_pilot_one_way_s(pilot, size_bytes), 0);
}

static double last_message_from_s(const struct sz_sample *sample, bool is_synchronous) {
  if (sample->operation == SZ_PINGPONG)
    return sample->start_s + sample->duration_s / 2;
  bool came_early = sample->operation == SZ_RECV && !is_synchronous;
  return sample->start_s - (came_early ? sample->delay_s : 0);
}

double sz_debt_s(const struct sz_pilot *pilot, const struct sz_sample *sample, bool is_synchronous,
                 double now_s) {
  double s_per_byte = sustained_s_per_byte(pilot);
  double paid_s = last_message_from_s(sample, is_synchronous) + sample->size_bytes * s_per_byte;
  return fmin(fmax(paid_s - now_s, 0), LARGEST_BUCKET_BYTES * s_per_byte);
}

double sz_debt_longest_s(const struct sz_pilot *pilot, double previous_bytes) {
  return sz_pilot_one_way_s(pilot, 2 * previous_bytes + LARGEST_BUCKET_BYTES);
}

void sz_debt_await(const struct sz_pilot *pilot, const struct sz_sample *sample,
                   bool is_synchronous) {
  if (may_have_bucket(pilot))
    sz_pause(sz_debt_s(pilot, sample, is_synchronous, sz_now()));
}

void sz_bucket_refill(const struct sz_pair *pair, const struct sz_pilot *pilot, double bytes) {
  sz_pair_meet(pair);
  if (pair->leads)
    sz_pause(1.5 * (bytes + 1000) * sz_pilot_one_way_s(pilot, 1e6) / 1e6);
}

void sz_bucket_prepare(const struct sz_pair *pair, const struct sz_pilot *pilot, double bytes) {
  if (may_have_bucket(pilot))
    sz_bucket_refill(pair, pilot, fmin(bytes, LARGEST_BUCKET_BYTES));
}

double sz_bucket_draining_bytes(double s_per_byte) {
  return 1e6 * s_per_byte > SLOW_MEGABYTE_S ? LARGEST_BUCKET_BYTES : 0;
}
