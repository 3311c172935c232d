#include "core/shares.h"

#include <math.h>

/* For each second that a resting experiment measures, it gives this many away. */
static const double GIVEN_BY_RESTING = 7;

/* Where the run may end early, an experiment is given at most this part of its own time. Errors
 * shrink slowly, so one that is still far from its goal must not hold the run. */
static const double MOST_GIVEN_PART = 0.5;

/* None rests before it has used this part of its own time: a short run meets too few of the
 * machine's changes of speed. */
static const double LEAST_USED_PART = 0.5;

static const double ALL_USED = 0.999;

double sz_share_left_s(const struct sz_share *share) {
  return share->own_s + share->given_s - share->spent_s;
}

static double used_part(const struct sz_share *share) {
  return share->spent_s / (share->own_s + share->given_s);
}

static double wanting_s(const struct sz_shares *shares) {
  double own_s = 0;
  for (const struct sz_share *share = shares->each; share < shares->each + shares->count; share++)
    if (share->need == SZ_WANTING && used_part(share) < ALL_USED)
      own_s += share->own_s;
  return own_s;
}

int sz_shares_next(const struct sz_shares *shares) {
  bool is_settled = shares->ends_early && wanting_s(shares) == 0;
  int next = SZ_NO_SHARE;
  double least_used = ALL_USED;
  for (int i = 0; i < shares->count; i++) {
    const struct sz_share *share = &shares->each[i];
    if (share->need == SZ_ENDED || (share->need == SZ_KNOWN && is_settled) ||
        used_part(share) >= least_used)
      continue;
    least_used = used_part(share);
    next = i;
  }
  return next;
}

static void give(struct sz_shares *shares, struct sz_share *giver, double gift_s) {
  double takers_s = wanting_s(shares);
  gift_s = fmin(gift_s, sz_share_left_s(giver));
  if (takers_s == 0 || gift_s <= 0)
    return;
  giver->spent_s += gift_s;
  for (struct sz_share *share = shares->each; share < shares->each + shares->count; share++) {
    if (share->need != SZ_WANTING || used_part(share) >= ALL_USED)
      continue;
    share->given_s += gift_s * share->own_s / takers_s;
    if (shares->ends_early)
      share->given_s = fmin(share->given_s, MOST_GIVEN_PART * share->own_s);
  }
}

void sz_shares_charge(struct sz_shares *shares, struct sz_share *share, double turn_s) {
  share->spent_s += turn_s;
  if (share->need == SZ_KNOWN && share->spent_s < LEAST_USED_PART * share->own_s)
    share->need = SZ_WANTING;
  if (share->need == SZ_KNOWN)
    give(shares, share, GIVEN_BY_RESTING * turn_s);
}
