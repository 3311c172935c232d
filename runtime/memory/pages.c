#include "memory/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef MADV_COLD
#define MADV_COLD 20
#endif

/* Setting an accessed bit again takes longer than streaming the page. So only a sample of the bits
 * is cleared, or the probe would halve the rate that it measures. */
enum { SAMPLED_PAGES = 2, BLOCK_PAGES = 32 };

/* A mapping that is so much larger than the process is mostly reserved, and would take too long. */
static const double RESERVED_FACTOR = 16;

static double forgotten_at_bytes;

static double referenced_bytes(void) {
  char text[2048] = "";
  int file = open("/proc/self/smaps_rollup", O_RDONLY | O_CLOEXEC);
  (void)!read(file, text, sizeof text - 1);
  close(file);
  const char *line = strstr(text, "Referenced:");
  return line ? 1024 * (double)strtoll(line + strlen("Referenced:"), NULL, 10) : NAN;
}

/* The sample's place in its block is scattered, so that no stride of the program misses them all. */
static bool clear_sample(uintptr_t from, uintptr_t to) {
  uintptr_t sample_bytes = SAMPLED_PAGES * (uintptr_t)getpagesize();
  uintptr_t samples = BLOCK_PAGES / SAMPLED_PAGES;
  for (uintptr_t block = from / sample_bytes / samples; block * samples * sample_bytes < to;
       block++) {
    uintptr_t place = (uintptr_t)((block * UINT64_C(0x9E3779B97F4A7C15)) >> 32) * samples >> 32;
    uintptr_t start = (block * samples + place) * sample_bytes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (start >= from && start + sample_bytes <= to && madvise((void *)start, sample_bytes, MADV_COLD))
      return false;
  }
  return true;
}

/* A line of /proc/self/maps starts as "7f00-7f20 rw-p". */
static bool clear_mapping(const char *line, double largest_bytes) {
  char *rest = NULL;
  uintptr_t from = strtoull(line, &rest, 16);
  uintptr_t to = strtoull(rest + 1, &rest, 16);
  return rest[2] == 'w' && (double)(to - from) <= largest_bytes && clear_sample(from, to);
}

bool sz_pages_forget(void) {
  if (madvise(NULL, 0, MADV_COLD) != 0)
    return false;
  double largest_bytes = RESERVED_FACTOR * sz_pages_peak_bytes();
  int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  char text[4096];
  char line[48] = "";
  size_t length = 0;
  for (ssize_t count = 0; (count = read(file, text, sizeof text)) > 0;)
    for (ssize_t i = 0; i < count; i++)
      if (text[i] == '\n') {
        clear_mapping(line, largest_bytes);
        length = 0;
      } else if (length < sizeof line - 1) {
        line[length++] = text[i];
      }
  close(file);
  forgotten_at_bytes = referenced_bytes();
  return file >= 0 && !isnan(forgotten_at_bytes);
}

double sz_pages_touched_bytes(void) {
  return (referenced_bytes() - forgotten_at_bytes) * BLOCK_PAGES / SAMPLED_PAGES;
}

double sz_pages_peak_bytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * (double)usage.ru_maxrss;
}
