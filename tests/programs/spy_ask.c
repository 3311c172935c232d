/* Asks for its own figures before and after it touches 50 MB. */
#include "../../spy/smpi-zoo-spy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *volatile memory;

int main(void) {
  struct smpi_zoo_figures before, after;
  smpi_zoo_usage(&before);
  memory = malloc(50000000);
  memset(memory, 1, 50000000);
  free(memory);
  smpi_zoo_usage(&after);
  printf("%.0f %.0f\n", after.rss_max_bytes - before.rss_max_bytes, after.rss_bytes);
}
