#include "spy/watcher/environment.h"

#include "spy/record.h"
#include "spy/watcher/text.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static const char LIBRARY[] = "libsmpi-zoo-spy.so";

static const char *const FORWARDED[] = {"LD_PRELOAD",      "ASAN_OPTIONS",   SZ_RECORDS_VARIABLE,
                                        SZ_TRACE_VARIABLE, SZ_LIVE_VARIABLE, SZ_FOLD_VARIABLE,
                                        "OMP_WAIT_POLICY"};

static void set(const char *name, char *value) {
  setenv(name, value, 1);
  free(value);
}

static void prepend(const char *name, const char *value, char separator) {
  const char *before = getenv(name);
  set(name,
      before && *before ? sz_format("%s%c%s", value, separator, before) : sz_format("%s", value));
}

/* Returns whether the library is found through LD_LIBRARY_PATH. */
static bool preload(void) {
  char *own = realpath("/proc/self/exe", NULL);
  const char *folder = own ? dirname(dirname(dirname(own))) : ".";
  bool has_space = strchr(folder, ' '); /* which LD_PRELOAD takes for a separator */
  char *path = sz_format("%s/%s", folder, LIBRARY);
  if (has_space)
    prepend("LD_LIBRARY_PATH", folder, ':');
  prepend("LD_PRELOAD", has_space ? LIBRARY : path, ':');
  free(path);
  free(own);
  return has_space;
}

static void print_exports(FILE *file, const void *needs_path) {
  for (size_t i = 0; i < sizeof FORWARDED / sizeof *FORWARDED; i++)
    if (getenv(FORWARDED[i]))
      fprintf(file, "-x %s\n", FORWARDED[i]);
  if (*(const bool *)needs_path)
    fputs("-x LD_LIBRARY_PATH\n", file);
}

/* Open MPI gives remote ranks only the variables that it is told to. Its list for that cannot be
 * mixed with the user's -x, but a file of options can. */
static void tell_open_mpi(const struct sz_launch *launch, bool needs_path) {
  char *name = sz_format("%s.exports", launch->own);
  char *path = sz_launch_path(launch, "exports");
  if (!getenv("OMPI_MCA_mca_base_env_list") && !strpbrk(path, ",: \t\"'") &&
      sz_replace_file(launch->records, name, print_exports, &needs_path))
    prepend("OMPI_MCA_mca_base_envar_file_prefix", path, ',');
  free(path);
  free(name);
}

void sz_environment_set(const struct sz_launch *launch, long long trace_bytes, bool is_live) {
  bool needs_path = preload();
  /* AddressSanitizer would end a program in which another library comes before its own. */
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0", ':');
  setenv(SZ_RECORDS_VARIABLE, launch->records, 1);
  set(SZ_FAREWELLS_VARIABLE, sz_launch_path(launch, "fifo"));
  set(SZ_TRACE_VARIABLE, sz_format("%lld", trace_bytes));
  if (is_live)
    setenv(SZ_LIVE_VARIABLE, "1", 1);
  if (launch->rank == SZ_NO_RANK)
    tell_open_mpi(launch, needs_path);
  else
    setenv(SZ_BEHIND_VARIABLE, "1", 1);
}

void sz_environment_fold(void) {
  static const char *const settings[][2] = {
      {SZ_FOLD_VARIABLE, "1"},
      {"SLURM_OVERCOMMIT", "1"},
      {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
      {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"}, /* from Open MPI 5 on */
      {"OMP_WAIT_POLICY", "passive"}, /* or a thread's spinning would count as its work */
  };
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
    setenv(settings[i][0], settings[i][1], 0);
}
