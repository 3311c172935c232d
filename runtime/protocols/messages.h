/* What MPI's entry points ask of the protocols, beside their requests. */
#ifndef SZ_MESSAGES_H
#define SZ_MESSAGES_H

#include "protocols/communicators.h"
#include "protocols/payload.h"

/* False if SMPI serves all messages: before MPI_Init, or where the runtime has no curves. */
bool sz_messages_are_ours(void);

/* Keeps the calling rank's processor busy inside MPI. */
void sz_spend(double duration_s);

#endif
