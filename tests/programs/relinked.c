/* Three parts that stand for SimGrid, for the runtime, and for a program that SMPI loads. */
int PMPI_Ask(void), MPI_Ask(void);

#if defined(SIMGRID)
__attribute__((INLINING)) int PMPI_Ask(void) {
  static volatile int answer = 1;
  return answer;
}
int MPI_Ask(void) { return PMPI_Ask(); }

#elif defined(PROGRAM)
int ask(void) { return 100 * MPI_Ask() + PMPI_Ask(); }

#else
#include "runtime/kernel/relink.h"

#include <dlfcn.h>
#include <stdio.h>

int PMPI_Ask(void) { return 10 + SZ_SIMGRID(PMPI_Ask)(); }

int main(int argc, char **argv) {
  sz_relink(dlsym(RTLD_NEXT, "MPI_Ask"));
  int (*ask)(void) = dlsym(dlopen(argv[argc - 1], RTLD_LAZY | RTLD_DEEPBIND), "ask");
  printf("%d\n", ask());
  return 0;
}
#endif
