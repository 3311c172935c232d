/* What a rank leaves behind: a record of counters and, on request, a trace of events. Both files
 * are mapped into the rank, so they are up to date however it ends. */
#ifndef SZ_SPY_RECORD_H
#define SZ_SPY_RECORD_H

#include "common/trace.h"
#include "common/usage.h"

#include <time.h>

/* How the watcher tells the spied processes where and what to log. */
#define SZ_RECORDS_VARIABLE "SMPI_ZOO_SPY_RECORDS"
#define SZ_FAREWELLS_VARIABLE "SMPI_ZOO_SPY_FAREWELLS"
#define SZ_TRACE_VARIABLE "SMPI_ZOO_SPY_TRACE_BYTES"
#define SZ_BEHIND_VARIABLE "SMPI_ZOO_SPY_BEHIND"
#define SZ_LIVE_VARIABLE "SMPI_ZOO_SPY_LIVE"
#define SZ_FOLD_VARIABLE "SMPI_ZOO_SPY_FOLD"
/* How a program that was linked with the library puts itself under the watcher. */
#define SZ_OUTPUT_VARIABLE "SMPI_ZOO_SPY_OUTPUT"
#define SZ_PROGRAM_VARIABLE "SMPI_ZOO_SPY_PROGRAM"

enum {
  SZ_RECORD_VERSION = SZ_TRACE_VERSION,
  SZ_CALL_ROOM = 512, /* so that a new call needs no new version */
  SZ_SIZE_BINS = 168, /* four to each power of two, up to 8 TB */
  SZ_LOAD_POINTS = 512,
  SZ_PEERS_AT_ONCE = 64,
};
_Static_assert((int)SZ_CALL_COUNT <= SZ_CALL_ROOM, "a record has a counter for each call");

enum sz_trace_state { SZ_TRACE_NONE, SZ_TRACE_WHOLE, SZ_TRACE_CUT };
enum sz_traffic { SZ_POINT_TO_POINT, SZ_COLLECTIVES, SZ_TRAFFIC_KINDS };

struct sz_counter {
  int64_t count;
  int64_t bytes;
  int64_t time_ns;
};

struct sz_size_bin {
  struct sz_counter counter;
  int64_t smallest_bytes;
  int64_t largest_bytes;
};

struct sz_peer {
  struct sz_counter sent;
  struct sz_counter received;
};

/* A record lists only the ranks that it has met, or a log would grow with the square of its ranks.
 */
struct sz_met_peer {
  int64_t rank;
  struct sz_peer counters; /* zero in the unused entries of the file's last step */
};

/* Totals since MPI_Init returned. */
struct sz_load {
  int64_t time_ns;
  int64_t messages;
  int64_t bytes;
  int64_t collective_bytes;
  int64_t mpi_ns; /* of the thread that has most */
};

struct sz_record {
  int32_t version; /* written last */
  int32_t ranks;
  int32_t trace_state;
  int32_t load_count;
  int64_t origin_epoch_ns; /* when MPI_Init returned; all other times count from there */
  int64_t events;
  int64_t unlogged; /* operations with a peer outside the world, or that found no memory */
  union {
    int64_t between_groups; /* before version 3: collectives on intercommunicators */
    int64_t wildcards;      /* since: messages that were received or probed from any source */
  };
  struct sz_load total;
  struct sz_load load[SZ_LOAD_POINTS];
  struct sz_counter calls[SZ_CALL_ROOM];
  struct sz_size_bin sizes[SZ_TRAFFIC_KINDS][SZ_SIZE_BINS];
  struct sz_usage usage;
  struct sz_met_peer peers[];
};

static inline size_t sz_record_bytes(int peers) {
  return sizeof(struct sz_record) + (size_t)peers * sizeof(struct sz_met_peer);
}

static inline int64_t sz_clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
