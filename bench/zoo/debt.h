/* What the zoo's samples owe a shaped link. A bucket lets a message through before the link's rate
 * has paid for it, and the next sample would wait for that instead. Without a bucket, only a
 * buffered send leaves a debt. */
#ifndef SZ_DEBT_H
#define SZ_DEBT_H

#include "zoo/pilot.h"

/* A link that takes longer for a megabyte may have a bucket, of up to this size. */
bool sz_may_have_bucket(const struct sz_pilot *pilot);
enum { SZ_LARGEST_BUCKET_BYTES = 1 << 16 };

/* What a message of this size is expected to leave unpaid. */
double sz_debt_expected_s(const struct sz_pilot *pilot, double size_bytes);

/* For how long from `now_s` the link still pays for the leader's last sample. */
double sz_debt_s(const struct sz_pilot *pilot, const struct sz_sample *sample, bool is_synchronous,
                 double now_s);

#endif
