/* One series: a few empty round trips that tie the two clocks, then (send S; sleep T)*. */
#ifndef SZ_SERIES_H
#define SZ_SERIES_H

#include "capture/connections.h"
#include "zoo/operations.h"

enum { SZ_SERIES_MOST_MESSAGES = 256, SZ_SERIES_EXCHANGES = 12 };

enum sz_series_kind {
  SZ_GRID,
  SZ_TIMEOUT_LADDER,
  SZ_BUFFER_LADDER,
  SZ_LATE_RECEIVES,
  SZ_SERIES_KIND_COUNT
};

struct sz_series_order {
  enum sz_series_kind kind;
  int card; /* its number among those of its kind */
  int size_bytes;
  int messages; /* 0 ends the turn */
  double sleep_latencies;
  double sleep_s;
  double longest_s; /* the sender stops early after this long, and lowers `messages` */
};

struct sz_span {
  double start_s;
  double end_s;
};

/* What one rank saw, on its own clock. */
struct sz_series_times {
  struct sz_span
      exchanges[SZ_SERIES_EXCHANGES]; /* rank 0: its round trip; rank 1: its turnaround */
  struct sz_span calls[SZ_SERIES_MOST_MESSAGES];
};

struct sz_series {
  struct sz_series_order order;
  struct sz_series_times sender;
  struct sz_series_times receiver;
  double exchange_sent_s[SZ_SERIES_EXCHANGES]; /* when each exchange's send returned */
  double end_s;                                /* of the last sleep */
  long long stream_from_bytes;                 /* its place in the TCP stream; -1 without one */
  long long stream_to_bytes;
};

/* Both ranks call it with the same order. The leader gets the rest. `connection` may be NULL. */
void sz_series_take(struct sz_series *series, const struct sz_pair *pair,
                    const struct sz_connection *connection);

#endif
