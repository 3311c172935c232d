/* What a rank leaves behind: a record of counters and, on request, a trace of events. Both files
 * are mapped into the rank, so they are up to date however it ends. */
#ifndef SZ_SPY_RECORD_H
#define SZ_SPY_RECORD_H

#include "common/usage.h"
#include "spy/calls.h"

#include <time.h>

/* How the watcher tells the spied processes where and what to log. */
#define SZ_RECORDS_VARIABLE "SMPI_ZOO_SPY_RECORDS"
#define SZ_FAREWELLS_VARIABLE "SMPI_ZOO_SPY_FAREWELLS"
#define SZ_TRACE_VARIABLE "SMPI_ZOO_SPY_TRACE_BYTES"
#define SZ_BEHIND_VARIABLE "SMPI_ZOO_SPY_BEHIND"
#define SZ_LIVE_VARIABLE "SMPI_ZOO_SPY_LIVE"
/* How a program that was linked with the library puts itself under the watcher. */
#define SZ_OUTPUT_VARIABLE "SMPI_ZOO_SPY_OUTPUT"
#define SZ_PROGRAM_VARIABLE "SMPI_ZOO_SPY_PROGRAM"

enum {
  SZ_RECORD_VERSION = 2, /* 1 ended in a struct sz_peer for every rank of the world */
  SZ_SIZE_CLASSES = 168, /* four to an octave, up to 8 TB */
  SZ_LOAD_POINTS = 512,
  SZ_PEERS_AT_ONCE = 64,
  SZ_NO_PEER = -1,
};

enum sz_trace_state { SZ_TRACE_NONE, SZ_TRACE_WHOLE, SZ_TRACE_CUT };
enum sz_traffic { SZ_POINT_TO_POINT, SZ_COLLECTIVES, SZ_TRAFFIC_KINDS };

struct sz_counter {
  int64_t count;
  int64_t bytes;
  int64_t time_ns;
};

struct sz_size_class {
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
  int64_t unlogged;       /* operations with a peer outside the world, or that found no memory */
  int64_t between_groups; /* collectives on intercommunicators */
  struct sz_load total;
  struct sz_load load[SZ_LOAD_POINTS];
  struct sz_counter calls[SZ_CALL_COUNT];
  struct sz_size_class sizes[SZ_TRAFFIC_KINDS][SZ_SIZE_CLASSES];
  struct sz_usage usage;
  struct sz_met_peer peers[];
};

static inline size_t sz_record_bytes(int peers) {
  return sizeof(struct sz_record) + (size_t)peers * sizeof(struct sz_met_peer);
}

enum sz_action {
  SZ_OTHER,        /* a call that moved nothing that we know of */
  SZ_SEND,         /* with a request number it has only started; MPI_Sendrecv has none */
  SZ_POST_RECEIVE, /* peer, tag and bytes are those of the SZ_RECEIVE with its request number */
  SZ_RECEIVE,
  SZ_SEND_DONE,
  SZ_COLLECTIVE, /* peer is the root in its communicator, tag the shape, bytes one block */
  SZ_COLLECTIVE_DONE,
  SZ_BLOCK_OUT, /* after a collective with uneven blocks: the bytes for `peer` of its communicator
                 */
  SZ_BLOCK_IN,
  SZ_CANCELLED,
  SZ_RELEASED, /* a request that was freed before it was seen to end */
  SZ_PROBE,
  SZ_POLLS, /* calls in a row that found nothing: tag is their number, bytes their nanoseconds */
  SZ_CREATE,
  SZ_MEMBER, /* after SZ_CREATE, in the communicator's order */
  SZ_FREE,
};

enum sz_shape {
  SZ_BARRIER,
  SZ_BCAST,
  SZ_REDUCE,
  SZ_ALLREDUCE,
  SZ_SCAN,
  SZ_GATHER,
  SZ_SCATTER,
  SZ_ALLGATHER,
  SZ_ALLTOALL,
  SZ_GATHERV,
  SZ_SCATTERV,
  SZ_ALLGATHERV,
  SZ_ALLTOALLV,
  SZ_REDUCE_SCATTER,
};

enum sz_event_flag {
  SZ_SAME_CALL = 1, /* as the event before */
  SZ_SYNCHRONOUS = 2,
  SZ_BUFFERED = 4,
  SZ_ANY_SOURCE = 8,
  SZ_ENDS_WAIT = 16, /* on SZ_POLLS: the next call found what they were looking for */
};

enum { SZ_WORLD_COMMUNICATOR = 0, SZ_SELF_COMMUNICATOR = 1 };

struct sz_event {
  int64_t start_ns;
  int64_t end_ns;
  int64_t bytes;
  int32_t peer; /* a world rank */
  int32_t tag;
  uint32_t communicator; /* the same number on each of its members */
  uint32_t request;      /* from 1 in each rank; 0 in a blocking call */
  uint16_t call;
  uint16_t thread;
  uint16_t action;
  uint16_t flags;
};

static inline int64_t sz_clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
