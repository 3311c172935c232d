#include "node/cores.h"

#include "common/fail.h"
#include "core/machine.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CACHES = 8, LINE_BYTES = 256 };

static int first_thread(const cpu_set_t *threads) {
  int thread = 0;
  while (!CPU_ISSET((size_t)thread, threads))
    thread++;
  return thread;
}

/* A kernel without NUMA has one domain. */
static int domain_of(int thread) {
  char *pattern = sz_format("/sys/devices/system/cpu/cpu%d/node[0-9]*", thread);
  glob_t found = {0};
  int domain = 0;
  if (glob(pattern, 0, NULL, &found) == 0)
    domain = (int)strtol(found.gl_pathv[0] + strcspn(pattern, "["), NULL, 10);
  globfree(&found);
  free(pattern);
  return domain;
}

static int domain_sizes[CPU_SETSIZE];

static int by_domain(const void *one, const void *other) {
  const struct sz_node_core *first = one;
  const struct sz_node_core *second = other;
  if (first->domain == second->domain)
    return first_thread(&first->threads) - first_thread(&second->threads);
  int fuller = domain_sizes[second->domain] - domain_sizes[first->domain];
  return fuller ? fuller : first->domain - second->domain;
}

struct sz_node_cores *sz_node_cores_read(void) {
  cpu_set_t allowed = sz_cores_of_job();
  struct sz_machine *machine = sz_machine_read();
  struct sz_core *offered = sz_allocate(CPU_SETSIZE, sizeof *offered);
  struct sz_node_cores *node = sz_allocate(1, sizeof *node);
  node->count = sz_machine_offer(machine, &allowed, offered);
  if (node->count == 0)
    sz_fail("the kernel describes none of the cores that this job may use");
  memset(domain_sizes, 0, sizeof domain_sizes);
  for (int i = 0; i < node->count; i++) {
    int domain = domain_of(first_thread(&offered[i].threads)) % CPU_SETSIZE;
    node->cores[i] = (struct sz_node_core){offered[i].threads, domain};
    domain_sizes[domain]++;
  }
  qsort(node->cores, (size_t)node->count, sizeof *node->cores, by_domain);
  node->per_domain = domain_sizes[node->cores[0].domain];
  free(offered);
  free(machine);
  return node;
}

/* Leaves the line empty if there is no such cache. */
static void read_cache(int thread, int cache, const char *name, char line[LINE_BYTES]) {
  char *path = sz_format("/sys/devices/system/cpu/cpu%d/cache/index%d/%s", thread, cache, name);
  FILE *file = fopen(path, "re");
  if (!file || !fgets(line, LINE_BYTES, file))
    *line = '\0';
  if (file)
    fclose(file);
  free(path);
}

double sz_node_cache_bytes(const struct sz_node_cores *node, int count) {
  double bytes = 0;
  for (int cache = 0; cache < MOST_CACHES; cache++) {
    cpu_set_t counted; /* by the first thread that shares it */
    CPU_ZERO(&counted);
    for (int i = 0; i < count; i++) {
      int thread = first_thread(&node->cores[i].threads);
      char line[LINE_BYTES];
      read_cache(thread, cache, "type", line);
      if (!*line || strncmp(line, "Instruction", strlen("Instruction")) == 0)
        continue;
      read_cache(thread, cache, "shared_cpu_list", line);
      size_t owner = strtoul(line, NULL, 10);
      read_cache(thread, cache, "size", line);
      bytes += CPU_ISSET(owner, &counted) ? 0 : 1024 * strtod(line, NULL);
      CPU_SET(owner, &counted);
    }
  }
  return bytes;
}
