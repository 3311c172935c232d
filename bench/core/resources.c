#include "core/resources.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "common/usage.h"
#include "core/campaign.h"
#include "core/messages.h"

#include <stdlib.h>

static void write_tables(const struct sz_usage *usages, int ranks, const char *folder) {
  struct sz_table resources;
  struct sz_table threads;
  sz_table_open(&resources, folder, "resources", SZ_RESOURCES_HEADER);
  sz_table_open(&threads, folder, "threads", SZ_THREADS_HEADER);
  for (const struct sz_usage *usage = usages; usage < usages + ranks; usage++) {
    sz_print_resources(resources.file, usage);
    fputc('\n', resources.file);
    for (int i = 0; i < usage->process.thread_count; i++) {
      sz_print_thread(threads.file, &usage->process, &usage->threads[i]);
      fputc('\n', threads.file);
    }
  }
  sz_table_close(&resources);
  sz_table_close(&threads);
}

void sz_resources_save(const struct sz_world *world, const char *folder) {
  if (SZ_SIMULATED)
    return;
  struct sz_usage *own = sz_allocate(1, sizeof *own);
  struct sz_usage *all = sz_allocate(world->rank == 0 ? (size_t)world->size : 1, sizeof *all);
  sz_process_open(&own->process, SZ_SELF);
  sz_usage_sample(own, SZ_SELF);
  own->process.rank = world->rank;
  own->process.ending = SZ_MEASURED;
  MPI_Gather(own, sizeof *own, MPI_BYTE, all, sizeof *own, MPI_BYTE, 0, sz_comm);
  if (world->rank == 0)
    write_tables(all, world->size, folder);
  free(all);
  free(own);
}
