#include "core/run.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/binding.h"
#include "core/messages.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if SZ_SIMULATED
/* SimGrid skips the copy of a message between buffers of this kind. */
static char *new_buffer(int bytes) { return SMPI_SHARED_MALLOC((size_t)bytes); }

static void free_buffer(char *buffer) {
  if (buffer)
    SMPI_SHARED_FREE(buffer);
}
#else
static char *new_buffer(int bytes) {
  return memset(sz_allocate((size_t)bytes, 1), 'z', (size_t)bytes);
}

static void free_buffer(char *buffer) { free(buffer); }
#endif

/* The switch test doubles what jumbo has to measure. */
static double default_budget_s(const struct sz_world *world) {
  int nodes[4];
  return sz_world_nodes(world, nodes, 4) == 4 ? 50 : 30;
}

void sz_run_open(struct sz_run *run) {
  sz_world_arrange(&run->world);
  sz_bind_ranks(&run->world, !run->options.keeps_binding);
  run->ends_early = run->options.budget_s == 0;
  if (run->ends_early)
    run->options.budget_s = default_budget_s(&run->world);
  if (!run->options.has_seed)
    run->options.seed = ((unsigned long)time(NULL) * 65599 + (unsigned long)getpid()) % 1000000000;
  MPI_Bcast(&run->options.seed, 1, MPI_UNSIGNED_LONG, 0, sz_comm);
  sz_clock_start();
  run->clock = sz_clock_check();
}

void sz_run_close(struct sz_run *run) {
  sz_metadata_free(&run->metadata);
  free_buffer(run->outgoing);
  free_buffer(run->incoming);
}

void sz_run_reserve(struct sz_run *run, int bytes) {
  if (bytes <= run->buffer_bytes)
    return;
  free_buffer(run->outgoing);
  free_buffer(run->incoming);
  run->outgoing = new_buffer(bytes);
  run->incoming = new_buffer(bytes);
  run->buffer_bytes = bytes;
}

gsl_rng *sz_run_generator(const struct sz_run *run, const char *name) {
  unsigned long seed = run->options.seed;
  for (const char *letter = name; *letter; letter++)
    seed = seed * 31 + (unsigned char)*letter;
  gsl_rng *generator = gsl_rng_alloc(gsl_rng_mt19937);
  gsl_rng_set(generator, seed & 0xffffffff);
  return generator;
}
