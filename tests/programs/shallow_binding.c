/* Preloaded before the address sanitizer, which refuses the RTLD_DEEPBIND of SMPI. */
#include <dlfcn.h>

void *dlopen(const char *path, int flags) {
  void *(*next)(const char *, int) = (void *(*)(const char *, int))dlsym(RTLD_NEXT, "dlopen");
  return next(path, flags & ~RTLD_DEEPBIND);
}
