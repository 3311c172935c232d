/* A moment is a date together with its causes: the longest chain of work and messages that leads to
 * it. Ranks and messages each carry one, so a rank's last moment is the run's critical path. It
 * also has its date on an ideal network, on which all that MPI does takes no time. */
#ifndef SZ_MOMENTS_H
#define SZ_MOMENTS_H

#include <stdbool.h>
#include <stdint.h>

/* X(share, its column in the account). The ideal network keeps the first two. */
// clang-format off
#define SZ_SHARES(X) \
  X(COMPUTING, "computing") \
  X(STORAGE, "storage") \
  X(LATENCY, "latency") /* what messages between nodes take whatever their size */ \
  X(BANDWIDTH, "bandwidth") /* what their bytes take at the pace of their nodes' own links */ \
  X(UPLINK, "uplink") /* what links that several nodes share add to that */ \
  X(INSIDE_LATENCY, "inside_latency") \
  X(INSIDE_BANDWIDTH, "inside_bandwidth") \
  X(LIBRARY, "library") /* reductions, packing, polls, and calls that SimGrid serves */
// clang-format on

#define SZ_SHARE_NUMBER(share, name) SZ_SHARE_##share,
enum sz_share_kind { SZ_SHARES(SZ_SHARE_NUMBER) SZ_SHARE_COUNT };

/* How the time that a message costs is shared out. */
struct sz_tariff {
  float bytes_part;
  bool is_inside;
};

struct sz_moment {
  double date_s, ideal_s;
  double shares_s[SZ_SHARE_COUNT];
  double latencies, bandwidth_s; /* since its last join: see struct sz_way */
  double left_s;                 /* when it left the rank of that join, if `has_left` */
  uint32_t join;                 /* 0 in a moment that stands for nothing */
  int straggler;                 /* the rank that computed last, on the ideal network */
  struct sz_tariff tariff;       /* of the last message that it met */
  bool has_left;
};

void sz_moments_open(void);
void sz_moments_close(void);

struct sz_moment sz_first_moment(int rank, double date_s);

static inline void sz_moment_add(struct sz_moment *moment, enum sz_share_kind share,
                                 double time_s) {
  moment->date_s += time_s;
  moment->shares_s[share] += time_s;
  if (share <= SZ_SHARE_STORAGE)
    moment->ideal_s += time_s;
  if (share == SZ_SHARE_BANDWIDTH || share == SZ_SHARE_UPLINK)
    moment->bandwidth_s += time_s;
}

/* Both move it on to that date, unless it is later already. The second goes by its tariff. */
static inline void sz_moment_pass(struct sz_moment *moment, enum sz_share_kind share,
                                  double date_s) {
  if (date_s > moment->date_s)
    sz_moment_add(moment, share, date_s - moment->date_s);
}

static inline void sz_moment_pay(struct sz_moment *moment, double date_s) {
  bool is_inside = moment->tariff.is_inside;
  sz_moment_pass(moment, is_inside ? SZ_SHARE_INSIDE_BANDWIDTH : SZ_SHARE_BANDWIDTH,
                 moment->date_s + moment->tariff.bytes_part * (date_s - moment->date_s));
  sz_moment_pass(moment, is_inside ? SZ_SHARE_INSIDE_LATENCY : SZ_SHARE_LATENCY, date_s);
}

/* What follows on `rank` needs both. The moment keeps its tariff. */
void sz_moment_join(struct sz_moment *moment, const struct sz_moment *other, int rank);

#endif
