#include "network/loads.h"

#include "accounting/folder.h"
#include "common/fail.h"
#include "common/parameters.h"
#include "kernel/kernel.h"

#include <math.h>

enum { PERIODS = 512, NO_NODE = -1 };

struct watched_link {
  struct sz_link link;
  const char *name;
  bool has_route;
  int nodes[2];   /* those that are an end of all its routes */
  double *busy_s; /* for each period */
  double bytes;
  struct watched_link *next;
};

static struct watched_link *links;

/* It doubles whenever the run outgrows the periods. */
static double period_s = 1e-9;

static bool is_uplink(const struct sz_link *link) {
  const int *nodes = ((const struct watched_link *)link)->nodes;
  return nodes[0] == NO_NODE && nodes[1] == NO_NODE;
}

static void write_loads(void) {
  FILE *file = sz_open_table("links", "name,is_uplink,bytes_per_s,bytes,period_s");
  FILE *log = sz_open_log("links");
  for (const struct watched_link *link = links; link; link = link->next) {
    if (link->bytes == 0)
      continue;
    fputc('"', file);
    for (const char *letter = link->name; *letter; letter++)
      fprintf(file, *letter == '"' ? "\"%c" : "%c", *letter);
    fprintf(file, "\",%d,%.9g,%.0f,%.15g\n", is_uplink(&link->link),
            sz_link_bytes_per_s(&link->link), link->bytes, period_s);
    sz_log_record(log, link->busy_s, PERIODS * sizeof *link->busy_s);
  }
  sz_close_file(log);
  sz_close_file(file);
}

static void ignore(void) {}

struct sz_link *sz_loads_new_link(struct sz_link link, const char *name) {
  struct watched_link *made = sz_allocate(1, sizeof *made);
  *made = (struct watched_link){.link = link, .name = name, .next = links};
  if (sz_parameters->explanation.is_given) {
    made->busy_s = sz_allocate(PERIODS, sizeof *made->busy_s);
    if (!links)
      sz_kernel_on_end(ignore, write_loads);
  }
  links = made;
  return &made->link;
}

void sz_loads_new_route(const struct sz_route *route, const struct sz_rank *from,
                        const struct sz_rank *to) {
  for (int i = 0; i < route->shared_count; i++) {
    struct watched_link *link = (struct watched_link *)route->hops[i].link;
    for (int end = 0; end < 2; end++)
      if (!link->has_route)
        link->nodes[end] = end ? to->node : from->node;
      else if (link->nodes[end] != from->node && link->nodes[end] != to->node)
        link->nodes[end] = NO_NODE;
    link->has_route = true;
  }
}

static void double_periods(void) {
  for (struct watched_link *link = links; link; link = link->next)
    for (size_t i = 0; i < PERIODS; i++)
      link->busy_s[i] = i < PERIODS / 2 ? link->busy_s[2 * i] + link->busy_s[2 * i + 1] : 0;
  period_s *= 2;
}

void sz_loads_add(const struct sz_route *route, double bytes, double from_s, double to_s) {
  if (!sz_parameters->explanation.is_given || bytes == 0)
    return;
  from_s = fmax(from_s, 0);
  while (to_s >= PERIODS * period_s)
    double_periods();
  int first = (int)(from_s / period_s), last = (int)(to_s / period_s);
  for (int i = 0; i < route->shared_count; i++) {
    struct watched_link *link = (struct watched_link *)route->hops[i].link;
    double busy_s = bytes / sz_link_bytes_per_s(&link->link);
    link->bytes += bytes;
    for (int period = first; period <= last && period < PERIODS; period++) {
      double within_s = fmin(to_s, (period + 1) * period_s) - fmax(from_s, period * period_s);
      link->busy_s[period] += first == last ? busy_s : busy_s * within_s / (to_s - from_s);
    }
  }
}

double sz_loads_uplink_part(const struct sz_route *route, double bytes, double from_s) {
  double own_s = from_s;
  bool has_uplink = false;
  for (int i = 0; i < route->hop_count; i++) {
    const struct sz_link *link = route->hops[i].link;
    if (i >= route->shared_count)
      own_s = fmax(own_s, from_s + bytes / sz_link_bytes_per_s(link));
    else if (is_uplink(link))
      has_uplink = true;
    else
      own_s = fmax(own_s, link->busy_until_s);
  }
  double now_s = sz_engine.now_s();
  return has_uplink && now_s > own_s ? (now_s - own_s) / (now_s - from_s) : 0;
}

double sz_loads_uplink_backlog_s(const struct sz_route *route, double waiting_s) {
  double backlogs_s[2] = {0, 0}; /* on the nodes' own links, and on uplinks */
  for (int i = 0; i < route->shared_count && waiting_s > 0; i++) {
    const struct sz_link *link = route->hops[i].link;
    double backlog_s = (link->flows ? link->busy_until_s : link->paid_until_s) - sz_engine.now_s();
    if (backlog_s > backlogs_s[is_uplink(link)])
      backlogs_s[is_uplink(link)] = backlog_s;
  }
  return backlogs_s[1] > backlogs_s[0] ? waiting_s * (1 - backlogs_s[0] / backlogs_s[1]) : 0;
}
