/* spy_dlopen LIBRARY own|whole: starts MPI as an interpreter does, from a library that it opens
 * with local symbols. It looks the functions up in the library's own handle, or in the whole
 * process. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

int main(int argc, char **argv) {
  void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
  if (!library)
    return 1;
  void *scope = strcmp(argv[2], "own") == 0 ? library : RTLD_DEFAULT;
  ((int (*)(int *, char ***))dlsym(scope, "MPI_Init"))(NULL, NULL);
  return ((int (*)(void))dlsym(scope, "MPI_Finalize"))();
}
