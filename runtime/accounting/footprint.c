#include "accounting/footprint.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CALLS_PER_LOOK = 4096 };

static double peak_pages;

/* The kernel's own peak counts a folded page once for each rank that maps it. */
static void look(void) {
  char line[128];
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file)
    return;
  if (fgets(line, sizeof line, file)) {
    char *next = line;
    strtod(next, &next);
    double resident = strtod(next, &next);
    peak_pages = fmax(peak_pages, resident - strtod(next, NULL));
  }
  fclose(file);
}

void sz_footprint_watch(void) {
  static unsigned long calls;
  calls++;
  if (calls % CALLS_PER_LOOK == 0 || (calls & (calls - 1)) == 0)
    look();
}

double sz_footprint_peak_bytes(void) { return peak_pages * (double)sysconf(_SC_PAGESIZE); }

double sz_footprint_machine_bytes(void) {
  return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}
