#include "core/provenance.h"

#include "common/fail.h"
#include "common/simulated.h"
#include "core/binding.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#if SZ_SIMULATED
#include <xbt/config.h>
#endif

enum { FORMAT_VERSION = 1 };

/* `smpi-zoo sbatch` lists there, with spaces, the variables that its campaign varies. */
static bool is_setting(const char *entry) {
  const char *names = getenv("SMPI_ZOO_SETTINGS");
  size_t length = strcspn(entry, "=");
  for (const char *name = names; name && *name; name += strspn(name, " ")) {
    if (strcspn(name, " ") == length && strncmp(name, entry, length) == 0)
      return true;
    name += strcspn(name, " ");
  }
  return false;
}

static bool is_transport_variable(const char *entry) {
  /* Launchers set these for each launch: they would make equal settings look different. */
  static const char *const of_launch[] = {"*_INTERFACE_HOSTNAME=*", "OMPI_MCA_mpi_oversubscribe=*",
                                          "I_MPI_INFO_*",           "I_MPI_PIN_MAPPING=*",
                                          "I_MPI_HYDRA_*",          "*_UUID=*"};
  for (size_t i = 0; i < sizeof of_launch / sizeof *of_launch; i++)
    if (fnmatch(of_launch[i], entry, 0) == 0)
      return false;
  /* Open MPI's other OMPI_MCA variables describe the job, and hold its keys. */
  static const char *const patterns[] = {
      "UCX_*",         "MPIR_CVAR_*",   "MPICH_*",        "I_MPI_*",       "FI_*",  "PSM2_*",
      "MV2_*",         "MVP_*",         "PSM3_*",         "HCOLL_*",       "UCC_*", "OMPI_MCA_btl*",
      "OMPI_MCA_pml*", "OMPI_MCA_mtl*", "OMPI_MCA_coll*", "OMPI_MCA_mpi_*"};
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
    if (fnmatch(patterns[i], entry, 0) == 0)
      return true;
  return is_setting(entry);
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

static int compare_words(const void *one, const void *other) {
  return strcmp(*(char *const *)one, *(char *const *)other);
}

/* Sorted, so that runs with the same settings have the same line. */
static void record_variables(struct sz_metadata *metadata) {
  size_t count = 0;
  while (environ[count])
    count++;
  char **entries = memcpy(sz_allocate(count, sizeof *entries), environ, count * sizeof *entries);
  qsort(entries, count, sizeof *entries, compare_words);
  record_words(metadata, "Transport-Variables", entries, (int)count, is_transport_variable);
  free(entries);
}

static void record_software(struct sz_metadata *metadata) {
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  int count = 0;
  MPI_Get_library_version(library, &count);
  library[strcspn(library, "\n")] = '\0';
  sz_metadata_set(metadata, "MPI-Library", "%s", library);
  record_variables(metadata);
  sz_metadata_set(metadata, "Simulated", SZ_SIMULATED ? "yes" : "no");
#if SZ_SIMULATED
  if (sg_cfg_get_boolean("smpi/simulate-computation"))
    sz_metadata_warn(metadata, "computing_simulated",
                     "this machine's CPU time leaks into the simulated samples: pass "
                     "--cfg=smpi/simulate-computation:no to smpirun");
#endif
}

static void record_hardware(struct sz_metadata *metadata, const struct sz_place *place) {
  const struct sz_hardware *hardware = &place->hardware;
  sz_metadata_set(metadata, "Binding", "%s", SZ_BINDING_NAMES[place->binding]);
  sz_metadata_set(metadata, "Sockets", "%d", hardware->sockets);
  if (hardware->numa_domains)
    sz_metadata_set(metadata, "NUMA-Domains", "%d", hardware->numa_domains);
  if (*hardware->nic && place->binding == SZ_OWN_CORE)
    sz_metadata_set(metadata, "Bound-Near", "%s", hardware->nic);
}

static void record_places(struct sz_metadata *metadata, const struct sz_world *world) {
  char *hosts = sz_world_hosts(world);
  char *pinning = sz_world_pinning(world);
  sz_metadata_set(metadata, "Hosts", "%s", hosts);
  sz_metadata_set(metadata, "Pinning", "%s", pinning);
  free(hosts);
  free(pinning);
  if (!SZ_SIMULATED)
    record_hardware(metadata, &world->places[0]);
  struct utsname system;
  if (uname(&system) == 0)
    sz_metadata_set(metadata, "System", "%s %s %s", system.sysname, system.release, system.machine);
  if (getenv("SLURM_JOB_ID"))
    sz_metadata_set(metadata, "Slurm-Job", "%s", getenv("SLURM_JOB_ID"));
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
