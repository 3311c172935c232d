/* The memory and the caches of rank 0's node, and how equal work varies on its cores. */
#include "common/fail.h"
#include "common/simulated.h"
#include "core/campaign.h"
#include "core/experiment.h"
#include "node/together.h"
#include "node/triad.h"
#include "speed/kernel.h"

#include <math.h>
#include <stdlib.h>

enum {
  MOST_CELLS = 96,
  MOST_PASSES = 32,
  SMALLEST_SET_BYTES = 96 << 10,
  LEAST_STREAMED_BYTES = 8 << 20, /* by each core in one sample */
  WARMING_SWEEPS = 2,
  WORK_SAMPLES = 4, /* in a pass */
};

static const double WORK_S = 1e-3;

struct cell {
  int cores;
  size_t bytes; /* of each core */
  bool is_uncached;
};

struct node {
  struct sz_node_cores *cores;
  struct cell cells[MOST_CELLS];
  int cell_count;
  double *arrays[CPU_SETSIZE];
  double durations_s[CPU_SETSIZE];
  int kernels; /* that take about WORK_S */
  int next_cell, passes;
  struct sz_table triads, work;
};

/* Powers of two up to a whole domain, then of whole domains up to the node. */
static int next_count(const struct sz_node_cores *cores, int count) {
  int limit = count < cores->per_domain ? cores->per_domain : cores->count;
  return count == cores->count ? 0 : 2 * count < limit ? 2 * count : limit;
}

/* The uncached cells come first, so that the shortest budget has them. A full domain also halves
 * its working set down to the smallest, and so does one core, which shows the caches. */
static void plan_cells(struct node *node) {
  const struct sz_node_cores *cores = node->cores;
  for (int count = 1; count; count = next_count(cores, count)) {
    int sharing = count < cores->per_domain ? count : cores->per_domain;
    size_t bytes = sz_triad_uncached_bytes(sz_node_cache_bytes(cores, sharing)) / (size_t)sharing;
    node->cells[node->cell_count++] = (struct cell){count, bytes, true};
  }
  for (int i = node->cell_count - 1; i >= 0; i--) {
    struct cell cell = node->cells[i];
    if (cell.cores == 1 || cell.cores == cores->per_domain)
      for (size_t bytes = cell.bytes / 2; bytes >= SMALLEST_SET_BYTES; bytes /= 2)
        node->cells[node->cell_count++] = (struct cell){cell.cores, bytes, false};
  }
}

static void allocate_arrays(const void *subject, int core) {
  struct node *node = (struct node *)subject;
  size_t bytes = 0;
  for (int i = 0; i < node->cell_count; i++)
    if (node->cells[i].cores > core && node->cells[i].bytes > bytes)
      bytes = node->cells[i].bytes;
  node->arrays[core] = sz_triad_allocate(bytes);
}

static void open_node(struct sz_task *task) {
  if (task->run->world.rank != 0 || SZ_SIMULATED)
    return;
  struct node *node = task->state = sz_allocate(1, sizeof *node);
  const struct sz_node_cores *cores = node->cores = sz_node_cores_read();
  plan_cells(node);
  sz_node_time(cores, cores->count, (struct sz_node_work){NULL, allocate_arrays, node},
               node->durations_s);
  for (double end = sz_now() + WORK_S; sz_now() < end; node->kernels++)
    sz_kernel_time();
  const char *folder = task->run->options.output;
  sz_table_open(&node->triads, folder, "node", "cores,working_set_bytes,sweeps,start_s,duration_s");
  sz_table_open(&node->work, folder, "variation", "core,start_s,duration_s");
  sz_metadata_set(&task->metadata, "Cores-Measured", "%d", cores->count);
  sz_metadata_set(&task->metadata, "Cores-Per-Domain", "%d", cores->per_domain);
  sz_metadata_set(&task->metadata, "Domain-Cache-Bytes", "%.0f",
                  sz_node_cache_bytes(cores, cores->per_domain));
}

static int sweeps_of(const struct cell *cell) {
  return (int)ceil(LEAST_STREAMED_BYTES / (double)cell->bytes);
}

static void warm_caches(const void *subject, int core) {
  const struct node *node = subject;
  const struct cell *cell = &node->cells[node->next_cell];
  sz_triad_sweep(node->arrays[core], cell->bytes, cell->is_uncached ? 1 : WARMING_SWEEPS);
}

static void stream(const void *subject, int core) {
  const struct node *node = subject;
  const struct cell *cell = &node->cells[node->next_cell];
  sz_triad_sweep(node->arrays[core], cell->bytes, sweeps_of(cell));
}

/* As in STREAM, the slowest core counts. */
static void measure_triad(struct node *node) {
  const struct cell *cell = &node->cells[node->next_cell];
  double start = sz_now();
  sz_node_time(node->cores, cell->cores, (struct sz_node_work){warm_caches, stream, node},
               node->durations_s);
  double slowest_s = 0;
  for (int i = 0; i < cell->cores; i++)
    slowest_s = fmax(slowest_s, node->durations_s[i]);
  fprintf(node->triads.file, "%d,%zu,%d,%.6f,%.6e\n", cell->cores, cell->bytes, sweeps_of(cell),
          start, slowest_s);
}

static void compute(const void *subject, int core) {
  (void)core;
  for (int i = 0; i < ((const struct node *)subject)->kernels; i++)
    sz_kernel_time();
}

static void measure_work(struct node *node) {
  double start = sz_now();
  sz_node_time(node->cores, node->cores->count, (struct sz_node_work){compute, compute, node},
               node->durations_s);
  for (int i = 0; i < node->cores->count; i++)
    fprintf(node->work.file, "%d,%.6f,%.6e\n", i, start, node->durations_s[i]);
}

/* The other ranks sleep meanwhile, in their wait for the next turn. */
static bool take_node_turn(struct sz_task *task, double turn_s, double left_s) {
  (void)left_s;
  struct node *node = task->state;
  if (!node)
    return false;
  double end = sz_now() + turn_s;
  do {
    measure_triad(node);
    if (node->next_cell * WORK_SAMPLES % node->cell_count < WORK_SAMPLES)
      measure_work(node);
    node->next_cell = (node->next_cell + 1) % node->cell_count;
    node->passes += node->next_cell == 0;
  } while (sz_now() < end);
  sz_table_flush(&node->triads);
  sz_table_flush(&node->work);
  return node->passes < MOST_PASSES;
}

static void close_node(struct sz_task *task) {
  struct node *node = task->state;
  if (!node)
    return;
  sz_table_finish(&node->triads, &task->metadata, "Samples");
  sz_table_finish(&node->work, &task->metadata, "Samples-variation");
  for (int i = 0; i < node->cores->count; i++)
    free(node->arrays[i]);
  free(node->cores);
  free(node);
}

/* A simulation would time the simulating machine. */
static bool joins(const struct sz_run *run) {
  return sz_joins_zoo(run) && !SZ_SIMULATED && run->options.busy_cores == 0;
}

static char *check_node(const struct sz_options *options) {
  return sz_options_name(options, "node") && options->busy_cores != 0
             ? sz_format("--only node needs all the cores, which --busy-cores takes")
             : NULL;
}

const struct sz_experiment SZ_NODE = {
    .name = "node",
    .weight = 0.3,
    .open = open_node,
    .take_turn = take_node_turn,
    .close = close_node,
    .joins = joins,
    .check = check_node,
};
