#include "accounting/moments.h"

#include "accounting/folder.h"
#include "common/explanation.h"
#include "common/fail.h"

static FILE *joins;
static uint32_t join_count;

void sz_moments_open(void) { joins = sz_open_log("joins"); }

void sz_moments_close(void) {
  FILE *log = joins;
  joins = NULL;
  sz_close_file(log);
}

static struct sz_way way_of(const struct sz_moment *moment) {
  return (struct sz_way){moment->join, (float)moment->latencies, (float)moment->bandwidth_s};
}

/* Returns the join's number. */
static uint32_t log_join(const struct sz_moment *later, const struct sz_moment *earlier, int rank) {
  if (!joins)
    return 1;
  if (join_count == UINT32_MAX)
    sz_fail("this run has too many messages to be explained");
  struct sz_join join = {.date_s = later->date_s,
                         .later = way_of(later),
                         .earlier = way_of(earlier),
                         .slack_s = (float)(later->date_s - earlier->date_s),
                         .flight_s = later->has_left ? (float)(later->date_s - later->left_s) : 0,
                         .rank = rank};
  sz_log_record(joins, &join, sizeof join);
  return ++join_count;
}

struct sz_moment sz_first_moment(int rank, double date_s) {
  struct sz_moment first = {.date_s = date_s, .ideal_s = date_s, .straggler = rank};
  first.join = log_join(&first, &first, rank);
  return first;
}

void sz_moment_join(struct sz_moment *moment, const struct sz_moment *other, int rank) {
  if (!other->join)
    return;
  if (!moment->join) {
    *moment = *other;
    return;
  }
  if (other->ideal_s > moment->ideal_s) {
    moment->ideal_s = other->ideal_s;
    moment->straggler = other->straggler;
  }
  if (other->date_s > moment->date_s) {
    moment->join = log_join(other, moment, rank);
    moment->date_s = other->date_s;
    for (int share = 0; share < SZ_SHARE_COUNT; share++)
      moment->shares_s[share] = other->shares_s[share];
  } else {
    moment->join = log_join(moment, other, rank);
  }
  moment->latencies = moment->bandwidth_s = 0;
  moment->has_left = false;
}
