/* Which algorithm a call takes, and with which correction. */
#ifndef SZ_CHOICE_H
#define SZ_CHOICE_H

#include "collectives/operations.h"

/* `bytes` is the whole vector, or one rank's block. The answer comes from the table
 * collectives.OPERATION if there is one, and else from the rules of the campaign's library. */
struct sz_method sz_choose(enum sz_operation operation, double bytes, int ranks, int nodes);

#endif
