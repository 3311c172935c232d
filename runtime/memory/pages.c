#include "memory/pages.h"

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

static struct count { double resident_bytes, cleared_bytes; } at_start;

static double field_bytes(const char *text, const char *name) {
  const char *line = strstr(text, name);
  return line ? 1024 * (double)strtoll(line + strlen(name), NULL, 10) : NAN;
}

static struct count count_pages(void) {
  char text[2048] = "";
  int file = open("/proc/self/smaps_rollup", O_RDONLY | O_CLOEXEC);
  (void)!read(file, text, sizeof text - 1);
  close(file);
  double resident_bytes = field_bytes(text, "Rss:");
  return (struct count){resident_bytes, resident_bytes - field_bytes(text, "Referenced:")};
}

/* The sample's place in its block is scattered, so that no stride of the program misses them all.
 */
static void clear_sample(uintptr_t from, uintptr_t to) {
  uintptr_t sample_bytes = SAMPLED_PAGES * (uintptr_t)getpagesize();
  uintptr_t samples = BLOCK_PAGES / SAMPLED_PAGES;
  for (uintptr_t block = from / sample_bytes / samples; block * samples * sample_bytes < to;
       block++) {
    uintptr_t place = (uintptr_t)((block * UINT64_C(0x9E3779B97F4A7C15)) >> 32) * samples >> 32;
    uintptr_t start = (block * samples + place) * sample_bytes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (start >= from && start + sample_bytes <= to &&
        madvise((void *)start, sample_bytes, MADV_COLD))
      return; /* locked, or a device's */
  }
}

/* A line of /proc/self/maps starts as "7f00-7f20 rw-p". */
static void clear_mapping(const char *line, double largest_bytes) {
  char *rest = NULL;
  uintptr_t from = strtoull(line, &rest, 16);
  uintptr_t to = strtoull(rest + 1, &rest, 16);
  if (rest[2] == 'w' && (double)(to - from) <= largest_bytes)
    clear_sample(from, to);
}

void sz_pages_forget(void) {
  double largest_bytes = RESERVED_FACTOR * sz_pages_growth().peak_bytes;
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
}

bool sz_pages_prepare(void) {
  if (madvise(NULL, 0, MADV_COLD) != 0)
    return false;
  sz_pages_forget();
  at_start = count_pages();
  return at_start.cleared_bytes > 0;
}

/* New pages were touched too, and those that were freed only left the sample. */
double sz_pages_touched_bytes(void) {
  struct count now = count_pages();
  return (at_start.cleared_bytes - now.cleared_bytes) * BLOCK_PAGES / SAMPLED_PAGES +
         now.resident_bytes - at_start.resident_bytes;
}

struct sz_pages_growth sz_pages_growth(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (struct sz_pages_growth){1024 * (double)usage.ru_maxrss, (double)usage.ru_minflt};
}
