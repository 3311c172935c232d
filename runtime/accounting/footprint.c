#include "accounting/footprint.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { CALLS_PER_LOOK = 256, FEWEST_WITNESSES = 4 };

/* The kernel would end the simulation without a word before all of the memory is taken. */
static const double USABLE_SHARE = 0.95;

/* The first ranks speak for the others once they have taken this share, and then only if all of
 * them together would be too large by this factor. */
static const double TELLING_SHARE = 0.125, CLEAR_EXCESS = 1.1;

static const double FIRST_NEWS_S = 10;

static double machine_bytes, resident_bytes, peak_bytes, needed_bytes;
static double opened_s, next_news_s;

/* A round ends when each rank has made a call. They run one at a time, so the memory that the first
 * ones take in a round tells what the others will. */
static long round_number = 1, *last_rounds;
static int witnesses;
static double round_from_bytes, half_way_bytes, earlier_per_rank_bytes;

static double coarse_clock_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool read_line(const char *path, char *line, int size) {
  FILE *file = fopen(path, "r");
  bool is_read = file && fgets(line, size, file);
  if (file)
    fclose(file);
  return is_read;
}

/* A group's limit may be that of a group above it. Without one, the file says "max". */
static double group_limit_bytes(const char *root, char *group, const char *name) {
  double least = INFINITY;
  for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
    char path[2 * PATH_MAX], line[32];
    *end = '\0';
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    if (read_line(path, line, sizeof line) && strtod(line, NULL) > 0)
      least = fmin(least, strtod(line, NULL));
  }
  return least;
}

static double control_group_bytes(void) {
  double least = INFINITY;
  char line[PATH_MAX];
  FILE *file = fopen("/proc/self/cgroup", "r");
  while (file && fgets(line, sizeof line, file)) {
    char *first_version = strstr(line, ":memory:");
    if (first_version)
      least =
          fmin(least, group_limit_bytes("/sys/fs/cgroup/memory", strchr(first_version + 1, ':') + 1,
                                        "memory.limit_in_bytes"));
    else if (strncmp(line, "0::", 3) == 0)
      least = fmin(least, group_limit_bytes("/sys/fs/cgroup", line + 3, "memory.max"));
  }
  if (file)
    fclose(file);
  return least;
}

void sz_footprint_open(void) {
  struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  machine_bytes = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                       fmin(control_group_bytes(), (double)limit.rlim_cur));
  last_rounds = sz_allocate((size_t)sz_rank_count, sizeof *last_rounds);
  opened_s = coarse_clock_s();
  next_news_s = sz_parameters->account && isatty(STDERR_FILENO) ? FIRST_NEWS_S : INFINITY;
}

/* At most once for each tick of the clock. The kernel's own peak counts a folded page once for each
 * rank that maps it. */
static void look(const struct sz_rank *rank) {
  static double looked_s;
  double now_s = coarse_clock_s();
  char line[128], *next = line;
  if (now_s == looked_s || !read_line("/proc/self/statm", line, sizeof line))
    return;
  looked_s = now_s;
  strtod(next, &next);
  double resident_pages = strtod(next, &next);
  resident_bytes = (resident_pages - strtod(next, NULL)) * (double)sysconf(_SC_PAGESIZE);
  peak_bytes = fmax(peak_bytes, resident_bytes);
  needed_bytes = fmax(needed_bytes, peak_bytes);
  if (now_s - opened_s >= next_news_s) {
    fprintf(stderr, "smpi-zoo: simulated %.3g s in %.0f s, with %.3g GB of memory\n",
            sz_rank_now(rank), now_s - opened_s, peak_bytes / 1e9);
    next_news_s = 2 * (now_s - opened_s);
  }
}

/* Each time that the witnesses have doubled. Two such groups must agree, so that a few large ranks
 * do not speak for all. */
static void project(void) {
  double per_rank_bytes = (resident_bytes - half_way_bytes) / ceil(witnesses / 2.0);
  double all_bytes = fmin(per_rank_bytes, earlier_per_rank_bytes) * sz_rank_count;
  if (witnesses >= FEWEST_WITNESSES && all_bytes > CLEAR_EXCESS * machine_bytes &&
      resident_bytes - round_from_bytes > TELLING_SHARE * machine_bytes)
    needed_bytes = fmax(needed_bytes, all_bytes);
  earlier_per_rank_bytes = per_rank_bytes;
  half_way_bytes = resident_bytes;
}

static void witness(const struct sz_rank *rank) {
  last_rounds[rank->number] = round_number;
  witnesses++;
  if ((witnesses & (witnesses - 1)) == 0) {
    look(rank);
    project();
  }
  if (witnesses == sz_rank_count) {
    look(rank);
    round_number++;
    witnesses = 0;
    round_from_bytes = half_way_bytes = resident_bytes;
  }
}

bool sz_footprint_watch(const struct sz_rank *rank) {
  static unsigned long calls;
  if (last_rounds[rank->number] != round_number)
    witness(rank);
  else if (++calls % CALLS_PER_LOOK == 0)
    look(rank);
  return needed_bytes < USABLE_SHARE * machine_bytes || !sz_parameters->watchdog.memory;
}

double sz_footprint_peak_bytes(void) { return peak_bytes; }

double sz_footprint_needed_bytes(void) { return needed_bytes; }

double sz_footprint_machine_bytes(void) { return machine_bytes; }
