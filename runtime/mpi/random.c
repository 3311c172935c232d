/* The C library serves all ranks, but under MPI each has its own random numbers. */
#include "common/fail.h"
#include "kernel/relink.h"

#include <simgrid/actor.h>
#include <stdint.h>
#include <stdlib.h>

/* That of a process that has chosen none. */
enum { STATE_BYTES = 128 };

struct generators {
  struct random_data random;
  char state[STATE_BYTES];
  struct drand48_data drand48;
};

/* A rank's threads use the generators of the rank that last used one itself. */
static struct generators *own(void) {
  static struct generators **of_actor;
  static long capacity, actor;
  if (sg_actor_self())
    actor = sg_actor_self_get_pid();
  if (!of_actor || actor >= capacity) {
    struct generators **grown = sz_allocate(2 * (size_t)actor + 1, sizeof(void *));
    for (long i = 0; of_actor && i < capacity; i++)
      grown[i] = of_actor[i];
    free(of_actor);
    of_actor = grown;
    capacity = 2 * actor + 1;
  }
  if (!of_actor[actor]) {
    of_actor[actor] = sz_allocate(1, sizeof(struct generators));
    initstate_r(1, of_actor[actor]->state, STATE_BYTES, &of_actor[actor]->random);
  }
  return of_actor[actor];
}

static void own_srandom(unsigned seed) { srandom_r(seed, &own()->random); }

static long own_random(void) {
  int32_t number = 0;
  random_r(&own()->random, &number);
  return number;
}

static int own_rand(void) { return (int)own_random(); }

static void own_srand48(long seed) { srand48_r(seed, &own()->drand48); }

#define OWN_RAND48(type, function)                                                                 \
  static type own_##function(void) {                                                               \
    type number = 0;                                                                               \
    function##_r(&own()->drand48, &number);                                                        \
    return number;                                                                                 \
  }

OWN_RAND48(double, drand48)
OWN_RAND48(long, lrand48)
OWN_RAND48(long, mrand48)

__attribute__((constructor)) static void relink_generators(void) {
  sz_relink_symbol("srand", own_srandom);
  sz_relink_symbol("srandom", own_srandom);
  sz_relink_symbol("rand", own_rand);
  sz_relink_symbol("random", own_random);
  sz_relink_symbol("srand48", own_srand48);
  sz_relink_symbol("drand48", own_drand48);
  sz_relink_symbol("lrand48", own_lrand48);
  sz_relink_symbol("mrand48", own_mrand48);
}
