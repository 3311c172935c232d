/* Divides the budget among the experiments as they run. One that knows its parameters rests, and
 * its time goes to those that do not. It still takes a rare turn while others measure, so that its
 * samples meet the same changes of the machine's speed. No MPI here. */
#ifndef SZ_SHARES_H
#define SZ_SHARES_H

#include <stdbool.h>

enum { SZ_NO_SHARE = -1 };

enum sz_need {
  SZ_ENDED,   /* or it never ran */
  SZ_FIXED,   /* it takes its own time, and no more */
  SZ_WANTING, /* its parameters are not known yet */
  SZ_KNOWN
};

struct sz_share {
  enum sz_need need;
  double own_s;
  double given_s; /* by the others */
  double spent_s; /* what it gave included */
};

struct sz_shares {
  struct sz_share *each;
  int count;
  bool ends_early; /* time that nobody needs is not spent */
};

double sz_share_left_s(const struct sz_share *share);

/* The one that has used the smallest part of its time, or SZ_NO_SHARE at the end. */
int sz_shares_next(const struct sz_shares *shares);

/* After a turn, with the share's new need already set. */
void sz_shares_charge(struct sz_shares *shares, struct sz_share *share, double turn_s);

#endif
