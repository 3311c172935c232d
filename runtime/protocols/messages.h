/* What a collective is made of. Its messages never match the program's own, and arrive in the order
 * of sending. All ranks share the runtime's globals, and one runs at a time, until it waits. */
#ifndef SZ_MESSAGES_H
#define SZ_MESSAGES_H

#include "protocols/communicators.h"
#include "protocols/payload.h"

struct sz_request;

/* False if SMPI serves all messages: before MPI_Init, or where the runtime has no curves. */
bool sz_messages_are_ours(void);

/* A NULL buffer stands for data that nobody reads: the message takes its time, and moves nothing.
 */
struct sz_request *sz_start_send(const void *data, int count, MPI_Datatype type, int to,
                                 MPI_Comm comm, double factor);
struct sz_request *sz_start_receive(void *data, int count, MPI_Datatype type, int from,
                                    MPI_Comm comm);

/* Waits for the requests, and frees them. */
void sz_finish(struct sz_request *const *requests, int count);

/* Keeps the calling rank's processor busy inside MPI. */
void sz_spend(double duration_s);

#endif
