/* A trace: one rank's calls, as a file of events in the order in which the calls returned. The time
 * between calls is computing. Stored traces number the values below in this order, so a new one
 * goes at the end. */
#ifndef SZ_TRACE_H
#define SZ_TRACE_H

#include "common/mpi_calls.h"

#include <stdbool.h>
#include <stdint.h>

enum {
  SZ_TRACE_VERSION = 3,
  SZ_NO_PEER = -1,
  SZ_ANY_TAG = -1,
  SZ_WORLD_COMMUNICATOR = 0,
  SZ_SELF_COMMUNICATOR = 1,
};

/* X(action, its name in tables). An event with a request number has only started, and a later one
 * with the same number ends it. */
// clang-format off
#define SZ_ACTIONS(X) \
  X(LOCAL, "other") /* a call that involved no other rank */ \
  X(SEND, "send") /* in MPI_Sendrecv it has no request, and the RECEIVE follows */ \
  X(POST_RECEIVE, "post-receive") /* peer, tag and bytes are those of its end */ \
  X(RECEIVE, "receive") /* without a peer if the library did not say who sent it */ \
  X(SEND_DONE, "send-done") \
  X(COLLECTIVE, "collective") /* tag is the pattern, bytes one block, peer the root's rank in the \
                                 communicator or, between groups, in the world */ \
  X(COLLECTIVE_DONE, "collective-done") \
  X(BLOCK_OUT, "block-out") /* of an uneven collective, for this peer of its communicator */ \
  X(BLOCK_IN, "block-in") \
  X(CANCELLED, "cancelled") \
  X(RELEASED, "released") /* a request that was freed before it was seen to end */ \
  X(PROBE, "probe") \
  X(POLLS, "polls") /* calls in a row that found nothing: tag is their number, bytes their ns */ \
  X(CREATE, "create") \
  X(MEMBER, "member") /* of the group in a CREATE, WIN_POST or WIN_START, in its order */ \
  X(FREE, "free") \
  X(BEGIN, "begin") /* the first event from version 3 on: tag is the version */ \
  X(UNKNOWN, "not-understood") /* only the call's duration is known */ \
  X(DONE, "done") /* of a request that is no message and no collective */ \
  X(RECEIVE_RELEASED, "receive-released") /* peer, tag and bytes are as they were posted */ \
  X(SHAPE_OUT, "shape-out") /* the data of the event before are blocks of `bytes`, `tag` apart */ \
  X(SHAPE_IN, "shape-in") /* the same where they arrive, or in a window */ \
  X(DERIVE, "derive") /* all ranks of the communicator meet to make others; a CREATE may follow */ \
  X(REMOTE_MEMBER, "remote-member") /* after the members of an intercommunicator */ \
  X(DETACH, "detach") /* waits for the buffered sends */ \
  /* From here on, tag is the rank's own number of a window, and peer a rank of that window. */ \
  X(PUT, "put") X(GET, "get") X(ACCUMULATE, "accumulate") X(GET_ACCUMULATE, "get-accumulate") \
  X(FETCH_AND_OP, "fetch-and-op") X(COMPARE_AND_SWAP, "compare-and-swap") \
  X(WIN_CREATE, "win-create") X(WIN_FREE, "win-free") X(WIN_FENCE, "win-fence") \
  X(WIN_POST, "win-post") X(WIN_START, "win-start") X(WIN_COMPLETE, "win-complete") \
  X(WIN_WAIT, "win-wait") \
  /* Without a peer, these are for all ranks. */ \
  X(WIN_LOCK, "win-lock") X(WIN_UNLOCK, "win-unlock") X(WIN_FLUSH, "win-flush") \
  X(WIN_FLUSH_LOCAL, "win-flush-local")
// clang-format on

#define SZ_ACTION_NUMBER(action, name) SZ_EVENT_##action,
enum sz_action { SZ_ACTIONS(SZ_ACTION_NUMBER) SZ_ACTION_COUNT };

enum sz_traced_pattern {
  SZ_TRACED_BARRIER,
  SZ_TRACED_BCAST,
  SZ_TRACED_REDUCE,
  SZ_TRACED_ALLREDUCE,
  SZ_TRACED_SCAN,
  SZ_TRACED_GATHER,
  SZ_TRACED_SCATTER,
  SZ_TRACED_ALLGATHER,
  SZ_TRACED_ALLTOALL,
  SZ_TRACED_GATHERV, /* from here on, blocks follow */
  SZ_TRACED_SCATTERV,
  SZ_TRACED_ALLGATHERV,
  SZ_TRACED_ALLTOALLV,
  SZ_TRACED_REDUCE_SCATTER,
  SZ_TRACED_NEIGHBOURS, /* with a block for each neighbour, even an empty one */
};

enum sz_event_flag {
  SZ_FLAG_SAME_CALL = 1, /* as the event before */
  SZ_FLAG_SYNCHRONOUS = 2,
  SZ_FLAG_BUFFERED = 4,
  SZ_FLAG_ANY_SOURCE = 8,
  SZ_FLAG_ENDS_WAIT = 16,      /* on POLLS: the next call found what they were looking for */
  SZ_FLAG_BETWEEN_GROUPS = 32, /* on a COLLECTIVE with a root, whose group takes no other part */
  SZ_FLAG_EXCLUSIVE = 64,
  SZ_FLAG_NO_CHECK = 128,
  SZ_FLAG_NO_PRECEDE = 256,
  SZ_FLAG_NO_SUCCEED = 512,
  SZ_FLAG_NO_OP = 1024,
  SZ_FLAG_SHARED_MEMORY = 2048,
  /* Only a simulation knows these. */
  SZ_FLAG_FRESH = 4096, /* on a SEND: its bytes had changed since they were last sent */
  SZ_FLAG_CLEAN = 8192,
  SZ_FLAG_SIMULATED = 16384, /* on a DERIVE */
};

struct sz_event {
  int64_t start_ns;
  int64_t end_ns;
  int64_t bytes;
  int32_t peer; /* a world rank, unless the action says otherwise */
  int32_t tag;
  uint32_t communicator; /* the same number on each of its members */
  uint32_t request;      /* from 1 in each rank; 0 in a blocking call */
  uint16_t call;
  uint16_t thread;
  uint16_t action;
  uint16_t flags;
};

/* Whether a log of this version holds more of the call than its duration. */
static inline bool sz_is_understood(enum sz_mpi_call call, int version) {
  return SZ_CALLS[call].kind < SZ_KIND_FILE && (version >= 3 || call < SZ_MPI_Neighbor_allgather);
}

#endif
