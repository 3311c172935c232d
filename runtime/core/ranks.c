#include "core/ranks.h"

#include "common/fail.h"
#include "kernel/events.h"

#include <math.h>
#include <mpi.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>

struct sz_rank *sz_ranks;
int sz_rank_count;
int sz_node_count;

/* SMPI starts the ranks in order, before any other actor. */
static aid_t first_pid;

static struct sz_rank *acted_for;

static const struct sz_rank **first_ranks; /* of each node */

const struct sz_rank *sz_rank_on(const_sg_host_t host) {
  for (int node = sz_node_count - 1; node >= 0; node--)
    if (first_ranks[node]->host == host)
      return first_ranks[node];
  return NULL;
}

static int node_of(const struct sz_rank *rank) {
  const struct sz_rank *first = sz_rank_on(rank->host);
  if (first)
    return first->node;
  first_ranks[sz_node_count] = rank;
  return sz_node_count++;
}

void sz_ranks_open(void) {
  int own = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &own);
  PMPI_Comm_size(MPI_COMM_WORLD, &sz_rank_count);
  first_pid = sg_actor_self_get_pid() - own;
  sz_ranks = sz_allocate((size_t)sz_rank_count, sizeof *sz_ranks);
  first_ranks = sz_allocate((size_t)sz_rank_count, sizeof(struct sz_rank *));
  for (int number = 0; number < sz_rank_count; number++) {
    sg_actor_t actor = sg_actor_by_pid(first_pid + number);
    if (!actor)
      sz_fail("rank %d ended before MPI_Init", number);
    struct sz_rank *rank = &sz_ranks[number];
    *rank = (struct sz_rank){.number = number, .host = sg_actor_get_host(actor)};
    rank->node = node_of(rank);
  }
}

void sz_rank_open(struct sz_rank *rank) { rank->actor = sz_kernel_actor(); }

void sz_act_for(struct sz_rank *rank) { acted_for = rank; }

struct sz_rank *sz_self(void) {
  if (acted_for)
    return acted_for;
  aid_t number = sz_ranks ? sg_actor_self_get_pid() - first_pid : -1;
  return number >= 0 && number < sz_rank_count ? &sz_ranks[number] : NULL;
}

double sz_rank_now(const struct sz_rank *rank) { return simgrid_get_clock() + rank->owed_s; }

/* SimGrid's own precision. Less is not worth a turn of the simulator. */
static const double CLOCK_STEP_S = 1e-9;

bool sz_rank_owes(const struct sz_rank *rank) { return rank->owed_s >= CLOCK_STEP_S; }

bool sz_rank_settle(struct sz_rank *rank) {
  double owed_s = rank->owed_s;
  if (!sz_rank_owes(rank) || acted_for)
    return false;
  rank->owed_s = 0;
  sz_kernel_at(simgrid_get_clock() + owed_s, sz_kernel_resume, rank->actor);
  sz_kernel_pause();
  return true;
}

bool sz_rank_wait(struct sz_rank *rank) {
  bool owed = sz_rank_owes(rank);
  rank->waits_from_s = owed ? sz_rank_now(rank) : -INFINITY;
  rank->owed_s = owed ? 0 : rank->owed_s;
  rank->is_waiting = true;
  sz_kernel_pause();
  return simgrid_get_clock() <= rank->waits_from_s + CLOCK_STEP_S;
}

void sz_rank_wake(struct sz_rank *rank) {
  if (!rank->is_waiting)
    return;
  rank->is_waiting = false;
  if (rank->waits_from_s > simgrid_get_clock())
    sz_kernel_at(rank->waits_from_s, sz_kernel_resume, rank->actor);
  else
    sz_kernel_resume(rank->actor);
}
