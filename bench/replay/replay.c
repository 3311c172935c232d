#include "replay/replay.h"

#include "common/fail.h"
#include "core/messages.h"
#include "jumbo/flows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ELEPHANTS_PER_PHASE = 6, INTERVALS = 5, INTERVAL_TICKS = CLOCKS_PER_SEC / 500 };

struct listed_flow {
  int phase; /* 0 past the end of the file */
  struct sz_flow flow;
  int elephant_bytes;
};

static enum sz_traffic traffic_named(const char *name) {
  for (enum sz_traffic traffic = 0; SZ_TRAFFIC_NAMES[traffic]; traffic++)
    if (strcmp(name, SZ_TRAFFIC_NAMES[traffic]) == 0)
      return traffic;
  sz_fail("there is no traffic called %s", name);
}

static struct listed_flow read_flow(FILE *file) {
  char line[128];
  if (!fgets(line, sizeof line, file))
    return (struct listed_flow){0};
  char *rest = line;
  struct listed_flow listed = {.phase = (int)strtol(strsep(&rest, " "), NULL, 10)};
  listed.flow.traffic = traffic_named(strsep(&rest, " "));
  listed.flow.source = (int)strtol(rest, &rest, 10);
  listed.flow.destination = (int)strtol(rest, &rest, 10);
  listed.flow.pacing = strtod(rest, &rest);
  listed.elephant_bytes = (int)strtol(rest, &rest, 10);
  return listed;
}

static int own_flow(const struct sz_phase *phase, int rank) {
  for (int i = 0; i < phase->flow_count; i++)
    if (phase->flows[i].source == rank || phase->flows[i].destination == rank)
      return i;
  return -1;
}

/* A phase is as long as this platform needs, which may be a thousand times what was measured. */
static double slowest_elephant_s(const struct sz_run *run, const struct sz_flow *flow, int bytes) {
  MPI_Barrier(sz_comm);
  double start = sz_now();
  if (flow && flow->source == run->world.rank)
    sz_send(run->outgoing, bytes, flow->destination, SZ_TAG_PAYLOAD);
  else if (flow)
    sz_receive(run->incoming, bytes, flow->source, SZ_TAG_PAYLOAD);
  double slowest_s = sz_now() - start;
  MPI_Allreduce(MPI_IN_PLACE, &slowest_s, 1, MPI_DOUBLE, MPI_MAX, sz_comm);
  return slowest_s;
}

static void run_phase(struct sz_run *run, const struct sz_phase *phase, int number,
                      struct sz_flow_setting *setting, struct sz_flow_log *log) {
  int index = own_flow(phase, run->world.rank);
  const struct sz_flow *flow = index < 0 ? NULL : &phase->flows[index];
  sz_run_reserve(run, setting->elephant_bytes);
  double elephant_s = slowest_elephant_s(run, flow, setting->elephant_bytes);
  run->s_per_byte = elephant_s / setting->elephant_bytes;
  setting->length_s = ELEPHANTS_PER_PHASE * elephant_s;
  if (!flow)
    return;
  sz_flow_run(flow, setting, log);
  for (int i = 0; i < log->count && run->world.rank == sz_flow_logger(flow); i++)
    printf("%d,%d,%d,%.9e,%.9e,%.9e\n", number, index + 1, log->samples[i].size_bytes,
           log->samples[i].pause_s, log->samples[i].start_s, log->samples[i].duration_s);
}

void sz_replay_flows(struct sz_run *run, const char *path) {
  FILE *file = fopen(path, "r");
  if (!file)
    sz_fail("cannot read %s", path);
  if (run->world.rank == 0)
    puts("phase,flow,size_bytes,pause_s,start_s,duration_s");
  struct sz_flow_log *log = sz_allocate(1, sizeof *log);
  struct sz_flow_setting setting = {.run = run, .generator = sz_run_generator(run, "replay")};
  for (struct listed_flow next = read_flow(file); next.phase;) {
    int number = next.phase;
    struct sz_phase phase = {0};
    setting.elephant_bytes = next.elephant_bytes;
    for (; next.phase == number && phase.flow_count < SZ_MOST_PAIRS; next = read_flow(file))
      phase.flows[phase.flow_count++] = next.flow;
    gsl_rng_set(setting.generator, 1); /* so that the probes of all phases have the same sizes */
    run_phase(run, &phase, number, &setting, log);
  }
  gsl_rng_free(setting.generator);
  free(log);
  fclose(file);
}

/* smpicc leaves clock() as it is, so that one reads this machine's processor time. */
void sz_replay_computing(struct sz_run *run, const char *path) {
  (void)path;
  if (run->world.rank == 0)
    puts("rank,real_s,simulated_s");
  /* In turns, since the ranks may share a host of one core. */
  for (int rank = 0; rank < run->world.size; rank++) {
    MPI_Barrier(sz_comm);
    for (int i = 0; i < INTERVALS && rank == run->world.rank; i++) {
      double start = sz_now();
      for (clock_t end = clock() + INTERVAL_TICKS; clock() < end;)
        continue;
      printf("%d,%.6e,%.6e\n", rank, (double)INTERVAL_TICKS / CLOCKS_PER_SEC, sz_now() - start);
    }
  }
}

void smpi_zoo_compute(double alone_s, double traffic_bytes) __attribute__((weak));

void sz_replay_triads(struct sz_run *run, const char *path) {
  FILE *file = fopen(path, "r");
  if (!file || !smpi_zoo_compute)
    sz_fail("cannot replay %s, which needs the runtime", path);
  if (run->world.rank == 0)
    puts("duration_s");
  for (char line[128]; fgets(line, sizeof line, file);) {
    char *rest = line;
    long cores = strtol(rest, &rest, 10);
    double alone_s = strtod(rest, &rest);
    MPI_Barrier(sz_comm);
    double start = sz_now();
    if (run->world.rank < cores)
      smpi_zoo_compute(alone_s, strtod(rest, NULL));
    double slowest_s = sz_now() - start;
    MPI_Allreduce(MPI_IN_PLACE, &slowest_s, 1, MPI_DOUBLE, MPI_MAX, sz_comm);
    if (run->world.rank == 0)
      printf("%.9e\n", slowest_s);
  }
  fclose(file);
}
