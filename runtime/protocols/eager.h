/* Below the eager limit, a message leaves at once, and its sender goes on. What it costs each
 * processor depends on its company: it may be alone, follow another, or cross one that goes the
 * other way. */
#ifndef SZ_EAGER_H
#define SZ_EAGER_H

#include "protocols/matching.h"

void sz_eager_open(void);

void sz_eager_send(struct sz_message *message, bool is_blocking);

#endif
