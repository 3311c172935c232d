/* Gives each rank a core of its own, so that the kernel neither moves it nor puts it beside
 * another. Ranks that share a kernel choose together, whatever their hosts' names. */
#ifndef SZ_BINDING_H
#define SZ_BINDING_H

#include "core/machine.h"
#include "core/world.h"

/* "given", "crowded" and "own-core". */
extern const char *const SZ_BINDING_NAMES[];

/* Completes the places of one machine's ranks, lowest rank first, and narrows their cores. */
void sz_binding_plan(const struct sz_machine *machine, struct sz_place *const *places, int count,
                     bool may_bind);

/* Collective, once the world is arranged. */
void sz_bind_ranks(struct sz_world *world, bool may_bind);

/* Moves the calling thread, or ends the run. */
void sz_move_to(const cpu_set_t *cores);

#endif
