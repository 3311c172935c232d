/* Takes full-node samples again under the runtime, to calibrate the collectives and to validate. */
#ifndef SZ_FULLNODE_REPLAY_H
#define SZ_FULLNODE_REPLAY_H

#include "core/world.h"

/* Collective. The plan has lines of `operation nodes ranks_per_node bytes notice_s`, layout by
 * layout; a notice of 0 asks for one call on a rested network. Prints the time of each
 * one's step. */
void sz_fullnode_replay(const struct sz_world *world, const char *plan);

#endif
