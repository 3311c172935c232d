#include "spy/preload/preload.h"
#include "spy/record.h"
#include "spy/remark.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static Dl_info place_of(const void *address) {
  Dl_info place = {0};
  dladdr(address, &place);
  return place;
}

/* Not by RTLD_NEXT, which misses an MPI library that an interpreter opened for one module. */
static const char *find_mpi_library(void) {
  struct link_map *object = NULL;
  dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &object);
  for (; object; object = object->l_next) {
    void *handle = dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    const void *function = handle ? dlsym(handle, "PMPI_Comm_rank") : NULL;
    if (handle)
      dlclose(handle);
    if (function)
      return place_of(function).dli_fname;
  }
  return NULL;
}

static int is_named_mpi(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size;
  (void)unused;
  return strstr(object->dlpi_name, "libmpi") != NULL;
}

/* A program that takes MPI's functions from the library's own handle, by dlsym, passes us by. */
__attribute__((destructor)) static void check_bypass(void) {
  if (sz_hooks.real[SZ_MPI_Init] || !getenv(SZ_RECORDS_VARIABLE) ||
      !dl_iterate_phdr(is_named_mpi, NULL))
    return;
  const char *name = find_mpi_library();
  void *library = name ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *is_initialized = library ? dlsym(library, "PMPI_Initialized") : NULL;
  int has_started = 0;
  if (is_initialized)
    ((int (*)(int *))is_initialized)(&has_started);
  if (has_started)
    sz_remark_leave(SZ_BYPASSED, name);
}

static void find_real_calls(void *library) {
  for (int call = 0; call < SZ_CALL_COUNT; call++) {
    char profiled[64];
    snprintf(profiled, sizeof profiled, "P%s", SZ_CALLS[call].name);
    void *real = dlsym(library, profiled);
    void *next = dlsym(RTLD_NEXT, SZ_CALLS[call].name);
    if (!real)
      real = dlsym(RTLD_NEXT, profiled);
    sz_hooks.real[call] = sz_hooks.wrappers[call] = (sz_function)real;
    if (next && next != real && place_of(next).dli_fbase != place_of(real).dli_fbase)
      sz_other_tool[call] = (sz_function)next;
  }
}

static int is_recorder(const struct dirent *entry) {
  return fnmatch("recorder-*.so", entry->d_name, 0) == 0;
}

/* Each recorder needs symbols that only its own family of MPI libraries has, so only the right one
 * loads. */
static void *open_recorder(void) {
  char *folder = sz_installed_path("");
  struct dirent **entries = NULL;
  int count = folder ? scandir(folder, &entries, is_recorder, alphasort) : 0;
  void *recorder = NULL;
  for (int i = 0; i < count; i++) {
    char *path = recorder ? NULL : sz_installed_path(entries[i]->d_name);
    if (path)
      recorder = dlopen(path, RTLD_NOW);
    free(path);
    free(entries[i]);
  }
  free(entries);
  free(folder);
  return recorder;
}

void sz_load_recorder(void) {
  const char *name = find_mpi_library();
  void *library = name ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL) : NULL;
  find_real_calls(library ? library : RTLD_NEXT);
  if (!library || !getenv(SZ_RECORDS_VARIABLE))
    return;
  void *recorder = open_recorder();
  void *attach = recorder ? dlsym(recorder, "sz_recorder_attach") : NULL;
  if (!attach) {
    fprintf(stderr,
            "smpi-zoo spy: warning: messages are not logged, since this build does not know %s: "
            "build smpi-zoo with that library's MPICC\n",
            name);
    return;
  }
  sz_hooks.announce_abort = sz_announce_abort;
  ((void (*)(struct sz_hooks *))attach)(&sz_hooks);
  sz_send_farewell(SZ_UNSEEN_END);
}
