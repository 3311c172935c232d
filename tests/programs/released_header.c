/* Plants a different truth in each of the spy's figures, and prints them as CSV. The test forces
 * one version of the header in with -include, whose guard then hides the one below. */
#include "../released/smpi-zoo-spy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STACK_BYTES = 4000000, RESERVED_BYTES = 500000000, TOUCHED_BYTES = 50000000, GUARD = 1234 };

char *volatile memory;

int main(void) {
  char stack[STACK_BYTES];
  memory = stack;
  memset(memory, 1, STACK_BYTES);
  memory = malloc(RESERVED_BYTES);
  memset(memory, 1, TOUCHED_BYTES);
  free(memory);
  usleep(200000);
  struct {
    struct smpi_zoo_figures figures;
    double guard;
  } space = {.guard = GUARD};
  struct smpi_zoo_figures *got = &space.figures;
  int status = smpi_zoo_usage(got);
  puts("size,status,overran,wall_s,cpu_s,mpi_s,virtual_max_bytes,rss_max_bytes,stack_max_bytes,"
       "virtual_bytes,rss_bytes");
  printf("%zu,%d,%d,%f,%f,%f,%f,%f,%f,%f,%f\n", sizeof *got, status, space.guard != GUARD,
         got->wall_s, got->cpu_s, got->mpi_s, got->virtual_max_bytes, got->rss_max_bytes,
         got->stack_max_bytes, got->virtual_bytes, got->rss_bytes);
}
