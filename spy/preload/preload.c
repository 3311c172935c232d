#include "spy/preload/preload.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct sz_hooks sz_hooks;
sz_function sz_other_tool[SZ_CALL_COUNT];

char *sz_installed_path(const char *name) {
  Dl_info place;
  char *own = dladdr(&sz_hooks, &place) ? realpath(place.dli_fname, NULL) : NULL;
  char *path = NULL;
  if (own && asprintf(&path, "%.*s/smpi-zoo/spy/%s", (int)(strrchr(own, '/') - own), own, name) < 0)
    path = NULL;
  free(own);
  return path;
}
