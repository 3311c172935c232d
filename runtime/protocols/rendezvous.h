/* Mechanism: a large message waits for its receiver.
 *
 *     request ->    <- grant    body ->    <- receipt
 *
 * Each step is a packet of its own, and waits for its rank to be inside MPI if the library's does.
 * Without the mechanism the request and the grant take no time, as in SMPI. */
#ifndef SZ_HANDSHAKE_H
#define SZ_HANDSHAKE_H

#include "protocols/matching.h"

void sz_handshake_send(struct sz_message *message, bool is_blocking);

#endif
