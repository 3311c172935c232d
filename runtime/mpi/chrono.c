#include "mpi/chrono.h"

#include "kernel/relink.h"

#include <math.h>
#include <mpi.h>
#include <simgrid/actor.h>
#include <stdbool.h>
#include <stdint.h>

static int64_t (*real_steady_ns)(void), (*real_system_ns)(void);
static int64_t started_ns;

static bool is_rank(void) { return sg_actor_self() && sg_actor_self_get_pid() > 0; }

/* A program's own threads run in real time. */
static int64_t steady_ns(void) {
  return is_rank() ? llround(1e9 * PMPI_Wtime()) : real_steady_ns();
}

static int64_t system_ns(void) { return is_rank() ? started_ns + steady_ns() : real_system_ns(); }

void sz_chrono_relink(void) {
  real_steady_ns = sz_relink_symbol("_ZNSt6chrono3_V212steady_clock3nowEv", steady_ns);
  real_system_ns = sz_relink_symbol("_ZNSt6chrono3_V212system_clock3nowEv", system_ns);
  started_ns = real_system_ns();
}
