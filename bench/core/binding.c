#include "core/binding.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/messages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *const SZ_BINDING_NAMES[] = {"given", "crowded", "own-core"};

/* Ranks that all may use the same cores were at most confined as a job, and not bound one by one.
 */
static bool have_same_cores(struct sz_place *const *places, int count) {
  for (int i = 1; i < count; i++)
    if (!CPU_EQUAL(&places[i]->cores, &places[0]->cores))
      return false;
  return true;
}

void sz_binding_plan(const struct sz_machine *machine, struct sz_place *const *places, int count,
                     bool may_bind) {
  struct sz_core *cores = sz_allocate(CPU_SETSIZE, sizeof *cores);
  int offered = sz_machine_offer(machine, &places[0]->cores, cores);
  enum sz_binding binding = count > offered ? SZ_OVERSUBSCRIBED : SZ_OWN_CORE;
  if (!may_bind || !have_same_cores(places, count))
    binding = SZ_GIVEN;
  for (int i = 0; i < count; i++) {
    places[i]->hardware = machine->hardware;
    places[i]->binding = binding;
    if (binding != SZ_OWN_CORE)
      continue;
    places[i]->cores = cores[i].threads;
    places[i]->socket = cores[i].socket;
    for (int other = 0; other < offered; other++)
      if (cores[other].socket != cores[i].socket)
        places[i]->far_core = cores[other].threads;
  }
  free(cores);
}

/* Only the first rank of a machine reads it, and leaves the places of all other machines zero. */
static struct sz_place *plan_own_machine(const struct sz_world *world, bool may_bind) {
  struct sz_place *planned = sz_allocate((size_t)world->size, sizeof *planned);
  for (int rank = 0; rank < world->rank; rank++)
    if (sz_world_share_machine(world, rank, world->rank))
      return planned;
  struct sz_place **local = sz_allocate((size_t)world->size, sizeof(struct sz_place *));
  int count = 0;
  for (int rank = world->rank; rank < world->size; rank++)
    if (sz_world_share_machine(world, rank, world->rank))
      local[count++] = memcpy(&planned[rank], &world->places[rank], sizeof *planned);
  struct sz_machine *machine = sz_machine_read();
  sz_binding_plan(machine, local, count, may_bind);
  free(machine);
  free(local);
  return planned;
}

void sz_bind_ranks(struct sz_world *world, bool may_bind) {
  if (SZ_SIMULATED)
    return;
  struct sz_place *planned = plan_own_machine(world, may_bind);
  MPI_Allreduce(planned, world->places, world->size * (int)sizeof *planned, MPI_BYTE, MPI_BOR,
                sz_comm);
  free(planned);
  if (world->places[world->rank].binding == SZ_OWN_CORE)
    sz_move_to(&world->places[world->rank].cores);
}

void sz_move_to(const cpu_set_t *cores) {
  if (sched_setaffinity(0, sizeof *cores, cores) != 0)
    sz_fail("cannot bind a rank to its core (%s): give --no-bind", strerror(errno));
}
