#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/event.h"
#include "core/hosts.h"
#include "core/machine.h"
#include "core/messages.h"
#include "core/provenance.h"
#include "core/resources.h"
#include "core/run.h"
#include "core/stop.h"
#include "costs/costs.h"
#include "experiments.h"
#include "fullnode/replay.h"
#include "node/triad.h"
#include "replay/replay.h"
#include "schedule.h"
#include "speed/kernel.h"
#include "transfers/transfers.h"
#include "transport/locked_memory.h"
#include "transport/transport.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DONE = 0, FAILED = 1, WRONG_USAGE = 2 };

static int complain(char *problem, int status) {
  if (!problem)
    return DONE;
  fprintf(stderr, "smpi-zoo-bench: %s\n", problem);
  free(problem);
  return status;
}

/* MPICH over UCX and TCP hangs at random in MPI_Finalize. It was never seen to hang once every
 * pair of ranks had exchanged a message and then stayed out of MPI for a moment. */
static void settle_connections(const struct sz_world *world) {
  if (SZ_SIMULATED)
    return;
  for (int step = 1; step < world->size; step++) {
    char sent = 0;
    char received = 0;
    MPI_Sendrecv(&sent, 1, MPI_BYTE, (world->rank + step) % world->size, SZ_TAG_SIGNAL, &received,
                 1, MPI_BYTE, (world->rank + world->size - step) % world->size, SZ_TAG_SIGNAL,
                 sz_comm, MPI_STATUS_IGNORE);
  }
  sz_sleep(0.1);
}

static char *missed_host(const struct sz_run *run, const char *hosts) {
  return run->options.rank_hosts ? sz_missed_host(run->options.rank_hosts, hosts) : NULL;
}

/* Returns NULL, or a message that the caller frees. */
static char *check_hosts(const struct sz_run *run) {
  char *hosts = sz_world_hosts(&run->world);
  char *missed = missed_host(run, hosts);
  char *problem =
      missed ? sz_format("the launcher missed %s: it put the ranks on %.200s", missed, hosts)
             : NULL;
  free(missed);
  free(hosts);
  return problem;
}

static int measure(struct sz_run *run, int argc, char **argv) {
  if (run->world.size == 1)
    return complain(sz_world_explain_single_rank(), FAILED);
  int status = DONE;
  if (run->world.rank == 0)
    status = complain(check_hosts(run), FAILED);
  if (run->world.rank == 0 && status == DONE)
    status = complain(sz_campaign_create(run->options.output), FAILED);
  MPI_Bcast(&status, 1, MPI_INT, 0, sz_comm);
  if (status != DONE)
    return status;
  sz_stop_listen();
  sz_run_open(run);
  if (run->world.rank == 0)
    sz_provenance_record(run, argc, argv);
  sz_transport_record(run);
  sz_schedule_run(run);
  sz_resources_save(&run->world, run->options.output);
  sz_run_close(run);
  if (run->world.rank != 0 || SZ_SIMULATED)
    return DONE;
  /* After this, the command need not wait long for MPI_Finalize. */
  sz_event("end stopped_by=%s", sz_stop_signal() ? sz_stop_signal() : "");
  return sz_stop_signal() ? FAILED : DONE;
}

static void leave(struct sz_world *world) {
  settle_connections(world);
  sz_world_close(world);
  MPI_Finalize();
}

/* Shows whether a launcher makes one world of its ranks, and where it puts them. */
static int probe(const struct sz_run *run) {
  if (run->world.rank != 0)
    return DONE;
  char *hosts = sz_world_hosts(&run->world);
  printf("world of %d: %s\n", run->world.size, hosts);
  fflush(stdout);
  char *missed = missed_host(run, hosts);
  sz_event("world ranks=%d missed=%s", run->world.size, missed ? missed : "");
  free(missed);
  free(hosts);
  return complain(check_hosts(run), FAILED);
}

static void print_cores(void) {
  cpu_set_t allowed;
  char kernel[40];
  sched_getaffinity(0, sizeof allowed, &allowed);
  sz_read_kernel_id(kernel, "unknown");
  sz_event("cores count=%d kernel=%s", sz_count_cores(&allowed), kernel);
}

/* What `validate` runs inside SimGrid. Each may take a file, and prints its samples as CSV. */
static const struct replay {
  const char *flag;
  void (*run)(struct sz_run *run, const char *path);
} REPLAYS[] = {
    {"--replay-flows", sz_replay_flows},         {"--replay-costs", sz_costs_replay},
    {"--replay-transfers", sz_transfers_replay}, {"--replay-computing", sz_replay_computing},
    {"--replay-triads", sz_replay_triads},
};

static int replay(const struct replay *chosen, int argc, char **argv) {
  struct sz_run run = {0};
  MPI_Init(&argc, &argv);
  sz_world_open(&run.world);
  sz_run_open(&run);
  chosen->run(&run, argv[2]);
  MPI_Barrier(sz_comm);
  if (run.world.rank == 0)
    puts("done"); /* a deadlock ends with status 0 too */
  sz_run_close(&run);
  leave(&run.world);
  return DONE;
}

static int replay_full_nodes(int argc, char **argv) {
  struct sz_world world;
  MPI_Init(&argc, &argv);
  sz_world_open(&world);
  sz_fullnode_replay(&world, argv[2]);
  leave(&world);
  return DONE;
}

int main(int argc, char **argv) {
  for (size_t i = 0; SZ_SIMULATED && argc > 1 && i < sizeof REPLAYS / sizeof *REPLAYS; i++)
    if (strcmp(argv[1], REPLAYS[i].flag) == 0)
      return replay(&REPLAYS[i], argc, argv);
  if (SZ_SIMULATED && argc == 3 && strcmp(argv[1], "--replay-full-nodes") == 0)
    return replay_full_nodes(argc, argv);
  struct sz_run run = {0};
  char *problem = sz_options_parse(&run.options, argc, argv);
  if (!problem)
    problem = sz_experiments_check(&run.options);
  if (problem)
    return complain(problem, WRONG_USAGE);
  if (run.options.wants_help) {
    sz_options_print_usage();
    return DONE;
  }
  if (run.options.wants_option_list) {
    sz_options_print_list();
    return DONE;
  }
  if (run.options.wants_speed) {
    sz_kernel_print_speed();
    return DONE;
  }
  if (run.options.wants_rdma) {
    sz_locked_memory_tell();
    return DONE;
  }
  if (run.options.wants_triad) {
    sz_triad_print_rate();
    return DONE;
  }
  if (run.options.wants_cores) {
    print_cores();
    return DONE;
  }
  if (run.options.wants_dry_run)
    return complain(sz_campaign_check(run.options.output), FAILED);

  if (!SZ_SIMULATED)
    sz_locked_memory_tell();
  MPI_Init(&argc, &argv);
  sz_world_open(&run.world);
  int status = run.options.wants_probe ? probe(&run) : measure(&run, argc, argv);
  leave(&run.world);
  return status;
}
