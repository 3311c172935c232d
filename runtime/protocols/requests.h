/* A send or a receive, from its arguments to its status. */
#ifndef SZ_REQUESTS_H
#define SZ_REQUESTS_H

#include "protocols/matching.h"

enum sz_kind { SZ_RECEIVE, SZ_SEND, SZ_SYNCHRONOUS_SEND, SZ_BUFFERED_SEND };

struct sz_transfer {
  enum sz_kind kind;
  const void *data;
  int count;
  MPI_Datatype type;
  int peer, tag;
  MPI_Comm comm;
  bool is_collective;
};

struct sz_request;

/* A request that stands for more than one message, such as a collective's. It ends by
 * sz_end_finish. `deliver` may be called more than once; `free` frees the request too. */
struct sz_compound {
  void (*start)(struct sz_request *request);
  void (*deliver)(const struct sz_request *request);
  void (*free)(struct sz_request *request);
};

struct sz_request {
  const struct sz_compound *compound; /* NULL for a send or a receive */
  struct sz_end end;
  struct sz_transfer transfer;
  struct sz_rank *peer; /* NULL for MPI_ANY_SOURCE and MPI_PROC_NULL */
  double cost_factor;   /* a collective's correction, on a message's times and bytes */
  double contention;    /* where above 1, the part of it that stands for unseen switches */
  double posted_s;
  struct sz_moment *strand; /* that of its collective; NULL for its rank's own */
  double packing_s;         /* what a send still owes when it is done */
  int file_bytes;           /* what the status of a read or a write reports */
  bool is_persistent, is_active, is_cancelled;
  struct sz_message *probed;  /* what a matched probe has taken for this receive */
  struct sz_request *partner; /* of a swap, until its send is done */
  bool awaits_partner, is_freed;
  struct sz_request *next_abandoned;
};

void sz_requests_open(void);

/* False if SimGrid would refuse the arguments. */
bool sz_transfer_is_sound(const struct sz_transfer *transfer);

struct sz_request *sz_request_new(const struct sz_transfer *transfer);

/* An active request without a message, for a window or a file. It ends by sz_end_finish. */
struct sz_request *sz_request_pending(void);

void sz_request_start(struct sz_request *request, bool is_blocking);

/* For two that have started: frees the send, and keeps the receive from ending before it. */
void sz_request_couple(struct sz_request *receive, struct sz_request *send);

/* Does the calling rank's jobs, as a test does. */
void sz_requests_progress(void);

/* Does one job; or waits until something happens, and says that it was `request` it waited for. */
void sz_requests_step(const struct sz_request *request);

/* The same for a wait without a request. `peer` may be NULL. */
void sz_await(const struct sz_rank *peer);

void sz_request_wait(struct sz_request *request);

/* Waits until the calling rank's buffered sends have left its attached buffer. */
void sz_requests_wait_buffered(void);

/* For a request that is done: both give its data and its status, and return MPI's error code.
 * Concluding also ends it. */
int sz_request_deliver(const struct sz_request *request, MPI_Status *status);
int sz_request_conclude(struct sz_request *request, MPI_Status *status);

/* Like the two above it leaves MPI_ERROR alone, which only calls on several requests set. */
void sz_message_status(const struct sz_message *message, MPI_Status *status);

/* A request that is still active goes on, and is freed when it is done. */
void sz_request_free(struct sz_request *request);

#endif
