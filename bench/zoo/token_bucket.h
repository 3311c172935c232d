/* All that the benchmark knows of a shaped link. Its token bucket lets a message through before the
 * link's rate has paid for it, and the next sample would wait for that debt instead. Without a
 * bucket, only a buffered send leaves one. */
#ifndef SZ_ZOO_TOKEN_BUCKET_H
#define SZ_ZOO_TOKEN_BUCKET_H

#include "zoo/pilot.h"

/* What a message of this size is expected to leave unpaid. */
double sz_debt_expected_s(const struct sz_pilot *pilot, double size_bytes);

/* For how long from `now_s` the link still pays for the leader's last sample. */
double sz_debt_s(const struct sz_pilot *pilot, const struct sz_sample *sample, bool is_synchronous,
                 double now_s);

/* The longest that a sample may wait for the debt of the one before. */
double sz_debt_longest_s(const struct sz_pilot *pilot, double previous_bytes);

/* The leader waits until the link has paid for its last sample. */
void sz_debt_await(const struct sz_pilot *pilot, const struct sz_sample *sample,
                   bool is_synchronous);

/* Both ranks. The link idles until a bucket would have gained these bytes. */
void sz_bucket_refill(const struct sz_pair *pair, const struct sz_pilot *pilot, double bytes);

/* The same, but only on a link that is slow enough to have a bucket, and no longer than that takes
 * to fill. */
void sz_bucket_prepare(const struct sz_pair *pair, const struct sz_pilot *pilot, double bytes);

/* The bytes that empty any bucket on a link of this pace; 0 if it can have none. */
double sz_bucket_draining_bytes(double s_per_byte);

#endif
