/* Mechanism: eager messages wait in a buffer until their receiver is inside MPI. A send that finds
 * it full is not done before there is room. */
#ifndef SZ_EAGER_BUFFER_H
#define SZ_EAGER_BUFFER_H

#include "protocols/matching.h"

/* Finishes the message's send, at once or later. */
void sz_eager_buffer_fill(struct sz_message *message);

/* Call it as each of those messages arrives. */
void sz_eager_buffer_arrive(const struct sz_message *message);

#endif
