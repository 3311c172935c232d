#include "core/provenance.h"

#include "core/simulated.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if SZ_SIMULATED
#include <xbt/config.h>
#endif

enum { FORMAT_VERSION = 1 };

static bool is_transport_variable(const char *entry) {
  /* Open MPI's other OMPI_MCA variables describe the job, and hold its keys. */
  static const char *const patterns[] = {"UCX_*",         "MPIR_CVAR_*",    "MPICH_*",
                                         "I_MPI_*",       "FI_*",           "PSM2_*",
                                         "MV2_*",         "OMPI_MCA_btl*",  "OMPI_MCA_pml*",
                                         "OMPI_MCA_mtl*", "OMPI_MCA_coll*", "OMPI_MCA_mpi_*"};
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    if (fnmatch(patterns[i], entry, 0) == 0)
      return true;
  return false;
}

static void record_words(struct sz_metadata *metadata, const char *key, char **words, int count,
                         bool (*keeps)(const char *)) {
  char *line = NULL;
  size_t length = 0;
  FILE *text = open_memstream(&line, &length);
  for (int i = 0; i < count; i++)
    if (!keeps || keeps(words[i]))
      fprintf(text, "%s%s", ftell(text) ? " " : "", words[i]);
  fclose(text);
  sz_metadata_set(metadata, key, "%s", line);
  free(line);
}

static void record_software(struct sz_metadata *metadata) {
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  int count = 0;
  MPI_Get_library_version(library, &count);
  library[strcspn(library, "\n")] = '\0';
  sz_metadata_set(metadata, "MPI-Library", "%s", library);
  for (count = 0; environ[count];)
    count++;
  record_words(metadata, "Transport-Variables", environ, count, is_transport_variable);
  sz_metadata_set(metadata, "Simulated", SZ_SIMULATED ? "yes" : "no");
#if SZ_SIMULATED
  if (sg_cfg_get_boolean("smpi/simulate-computation"))
    sz_metadata_warn(metadata, "this machine's CPU time leaks into the simulated samples: pass "
                               "--cfg=smpi/simulate-computation:no to smpirun");
#endif
}

static void record_places(struct sz_metadata *metadata, const struct sz_world *world) {
  char *hosts = sz_world_hosts(world);
  char *pinning = sz_world_pinning(world);
  sz_metadata_set(metadata, "Hosts", "%s", hosts);
  sz_metadata_set(metadata, "Pinning", "%s", pinning);
  free(hosts);
  free(pinning);
}

void sz_provenance_record(struct sz_run *run, int argc, char **argv) {
  struct sz_metadata *metadata = &run->metadata;
  char started[32];
  time_t now = time(NULL);
  strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
  sz_metadata_set(metadata, "Format-Version", "%d", FORMAT_VERSION);
  sz_metadata_set(metadata, "Source", "smpi-zoo %s", SZ_VERSION);
  record_words(metadata, "Command", argv, argc, NULL);
  sz_metadata_set(metadata, "Started", "%s", started);
  sz_metadata_set(metadata, "Seed", "%lu", run->options.seed);
  sz_metadata_set(metadata, "Budget-Seconds", "%g", run->options.budget_s);
  record_places(metadata, &run->world);
  record_software(metadata);
  sz_metadata_set(metadata, "Timer", "%s", run->clock.name);
  sz_metadata_set(metadata, "Timer-Resolution-Seconds", "%.3g", run->clock.resolution_s);
  sz_metadata_set(metadata, "Timer-Cost-Seconds", "%.6g", run->clock.cost_s);
}
