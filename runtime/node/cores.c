#include "node/cores.h"

#include "accounting/watchdog.h"
#include "common/fail.h"
#include "common/parameters.h"
#include "kernel/kernel.h"
#include "node/variation.h"

#include <simgrid/actor.h>
#include <simgrid/exec.h>
#include <simgrid/host.h>
#include <stdlib.h>

/* Longer computing takes a turn of the simulator, and follows a host's profile of speeds too. */
static const double LONGEST_DELAY_S = 50e-6;

static double simulator_flops_per_s;

/* Otherwise nobody could tell an execution from a delay, which costs no turn of the simulator. */
static bool does_load_matter;
static bool is_watched;

static bool are_cores_short(void) {
  double *wanted = sz_allocate((size_t)sz_node_count, sizeof *wanted);
  bool are_short = false;
  for (const struct sz_rank *rank = sz_ranks; rank < sz_ranks + sz_rank_count; rank++) {
    wanted[rank->node] += sz_parameters->threads.cores;
    are_short = are_short || wanted[rank->node] > sg_host_core_count(rank->host);
  }
  free(wanted);
  return are_short;
}

void sz_cores_open(void) {
  simulator_flops_per_s = sz_kernel_simulator_flops_per_s();
  is_watched = sz_kernel_watches_hosts();
  does_load_matter = is_watched || are_cores_short();
}

double sz_cores_scale(const struct sz_rank *rank) {
  return simulator_flops_per_s / sg_host_get_speed(rank->host);
}

/* One execution for each core: what SimGrid's own threaded one means differs between versions. */
static void execute(const struct sz_rank *rank, double time_s, double cores) {
  double flops_per_s = sg_host_get_speed(rank->host);
  sg_exec_t beside = NULL;
  if (cores > 1.001) {
    double rate = flops_per_s * fmin(cores - 1, 1);
    beside = sg_actor_exec_init(time_s * rate);
    sg_exec_set_bound(beside, rate);
    sg_exec_start(beside);
    execute(rank, time_s, cores - 1);
    sg_exec_wait(beside);
  } else {
    smpi_execute_flops(time_s * flops_per_s);
  }
}

void sz_cores_load(struct sz_rank *rank, double time_s, double cores) {
  if (time_s > 0 && (does_load_matter || time_s > LONGEST_DELAY_S))
    execute(rank, time_s, does_load_matter ? cores : 1);
  else
    rank->owed_s += time_s;
}

void smpi_zoo_load_core(double time_s) {
  struct sz_rank *rank = sz_self();
  time_s *= sz_variation_factor(rank, time_s);
  sz_watchdog_calm();
  if (is_watched) {
    execute(rank, time_s, 1);
    return;
  }
  rank->owed_s += time_s;
  if (time_s > LONGEST_DELAY_S)
    sz_rank_settle(rank);
}
