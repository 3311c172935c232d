/* Mechanism `handshake`: from the eager limit on, a message goes by rendezvous.
 *
 *     RTS ->    <- CTS    data ->    <- FIN
 *
 * Each step is a packet of its own, and waits for its rank to be inside MPI if the library's does.
 * Without the mechanism the RTS and the CTS take no time, as in SMPI. */
#ifndef SZ_RENDEZVOUS_H
#define SZ_RENDEZVOUS_H

#include "protocols/matching.h"

void sz_rendezvous_send(struct sz_message *message, bool is_blocking);

#endif
