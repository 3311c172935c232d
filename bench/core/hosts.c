#include "core/hosts.h"

#include "common/fail.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Only the order of first appearance counts, since the benchmark renumbers its ranks by it. */
struct hosts {
  char *text;
  const char **names;
  int count;
  int ranks;
};

/* "node1" is "node1.site", but "10.0.0.1" is not "10.0.0.2". */
static bool is_same(const char *one, const char *other) {
  size_t length = strlen(one) < strlen(other) ? strlen(one) : strlen(other);
  return strncasecmp(one, other, length) == 0 && strchr(".", one[length]) &&
         strchr(".", other[length]);
}

static bool holds(const struct hosts *hosts, const char *name) {
  for (int i = 0; i < hosts->count; i++)
    if (is_same(hosts->names[i], name))
      return true;
  return false;
}

static struct hosts read_hosts(const char *list) {
  struct hosts hosts = {.text = sz_format("%s", list),
                        .names = sz_allocate(strlen(list), sizeof(char *))};
  char *rest = hosts.text;
  for (const char *name; (name = strtok_r(rest, ", ", &rest)); hosts.ranks++)
    if (!holds(&hosts, name))
      hosts.names[hosts.count++] = name;
  return hosts;
}

static void free_hosts(struct hosts *hosts) {
  free(hosts->text);
  free(hosts->names);
}

char *sz_missed_host(const char *asked_list, const char *reported_list) {
  struct hosts asked = read_hosts(asked_list);
  struct hosts reported = read_hosts(reported_list);
  char *missed = NULL;
  for (int i = 0; i < asked.count && i < reported.ranks && !missed; i++)
    if (i >= reported.count ||
        (!is_same(reported.names[i], asked.names[i]) && holds(&asked, reported.names[i])))
      missed = sz_format("%s", asked.names[i]);
  free_hosts(&asked);
  free_hosts(&reported);
  return missed;
}
