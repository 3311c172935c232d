#include "common/network/flows.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <stdlib.h>

/* Dates that differ by less than this part differ by rounding alone. */
static const double ROUNDING = 1e-14;

/* With so few busy routes a pass costs little, and the shortcut would save nothing. */
enum { FEW_ROUTES = 16 };

struct flow {
  struct sz_heap_entry end; /* by its route's moved_bytes */
  struct sz_route *route;
  double bytes;
  sz_event_handler *when_done;
  void *subject;
};

static struct sz_heap busy_routes;
static double sharing_s = INFINITY; /* when rates are next shared out */
static double timer_s = INFINITY;

static void catch_up(struct sz_route *route) {
  double now_s = sz_engine.now_s();
  if (route->flows.count)
    route->moved_bytes +=
        (now_s - route->moved_at_s) * route->used_bytes_per_s / (double)route->flows.count;
  else
    route->moved_bytes = 0;
  route->moved_at_s = now_s;
}

/* The route must have caught up. */
static void set_rate(struct sz_route *route, double bytes_per_s) {
  for (int i = 0; i < route->hop_count; i++)
    route->hops[i].link->used_bytes_per_s += bytes_per_s - route->used_bytes_per_s;
  route->used_bytes_per_s = bytes_per_s;
  const struct flow *next = sz_heap_first(&route->flows);
  if (!next) {
    sz_heap_remove(&busy_routes, &route->end);
    return;
  }
  double left_bytes = fmax(next->end.key - route->moved_bytes, 0) * (double)route->flows.count;
  double left_s = left_bytes > 0 ? left_bytes / bytes_per_s : 0;
  sz_heap_set(&busy_routes, &route->end, route->moved_at_s + left_s);
}

static double unused_bytes_per_s(const struct sz_link *link) {
  double flows = link->is_per_flow ? link->flows : 1;
  return fmax(flows * sz_link_bytes_per_s(link) - link->used_bytes_per_s, 0);
}

/* Takes back every rate, and lists the links with the routes that cross them. */
static void list_links(struct sz_heap *links) {
  for (size_t place = 1; place <= busy_routes.count; place++) {
    struct sz_route *route = (struct sz_route *)busy_routes.entries[place];
    catch_up(route);
    route->used_bytes_per_s = 0;
    for (struct sz_hop *hop = route->hops; hop < route->hops + route->hop_count; hop++) {
      struct sz_link *link = hop->link;
      if (!link->share.place) {
        link->used_bytes_per_s = 0;
        link->unserved_flows = 0;
        link->hops = NULL;
        sz_heap_set(links, &link->share, 0);
      }
      link->unserved_flows += (int)route->flows.count;
      hop->next = link->hops;
      link->hops = hop;
    }
  }
}

/* Progressive filling: the link with the smallest share decides the rate of all its flows. Shares
 * only grow meanwhile, so one is brought up to date when it comes first. */
static void share_out(void) {
  static struct sz_heap links;
  list_links(&links);
  for (struct sz_link *link; (link = sz_heap_first(&links));) {
    double share = link->unserved_flows ? unused_bytes_per_s(link) / link->unserved_flows : 0;
    if (share > link->share.key) {
      sz_heap_set(&links, &link->share, share);
      continue;
    }
    sz_heap_remove(&links, &link->share);
    for (const struct sz_hop *hop = link->hops; hop && share > 0; hop = hop->next) {
      struct sz_route *route = hop->route;
      if (route->used_bytes_per_s > 0)
        continue;
      for (int i = 0; i < route->hop_count; i++)
        route->hops[i].link->unserved_flows -= (int)route->flows.count;
      set_rate(route, share * (double)route->flows.count);
    }
  }
}

/* A flow has just started on the route, or is about to leave it. */
static void adjust(struct sz_route *route, const struct flow *flow, int others) {
  double unused = INFINITY, narrowest = INFINITY, duration_s = 0;
  bool has_rivals = false;
  for (int i = 0; i < route->hop_count; i++) {
    const struct sz_link *link = route->hops[i].link;
    double flows = link->is_per_flow ? 1 : link->flows;
    unused = fmin(unused, unused_bytes_per_s(link));
    narrowest = fmin(narrowest, sz_link_bytes_per_s(link));
    duration_s = fmax(duration_s, flow->bytes * flows / sz_link_bytes_per_s(link));
    has_rivals |= link->flows > others + 1;
  }
  double most = route->flows.count ? (double)route->flows.count * narrowest : 0;
  set_rate(route, fmin(route->used_bytes_per_s + unused, most));
  double tolerance = busy_routes.count > FEW_ROUTES ? sz_parameters->shortcut.tolerance : 0;
  if (has_rivals)
    sharing_s = fmin(sharing_s, sz_engine.now_s() + tolerance * duration_s);
}

static void hold_links(const struct sz_route *route, int change) {
  for (int i = 0; i < route->hop_count; i++)
    route->hops[i].link->flows += change;
}

static void end_flow(struct sz_route *route) {
  struct flow *flow = sz_heap_first(&route->flows);
  catch_up(route);
  sz_heap_remove(&route->flows, &flow->end);
  adjust(route, flow, (int)route->flows.count);
  hold_links(route, -1);
  if (flow->when_done)
    flow->when_done(flow->subject);
  free(flow);
}

static void set_timer(void);

static void on_timer(void *unused) {
  (void)unused;
  double now_s = sz_engine.now_s() * (1 + ROUNDING);
  if (timer_s > now_s)
    return; /* an earlier one took its place */
  while (busy_routes.count && busy_routes.entries[1]->key <= now_s)
    end_flow(sz_heap_first(&busy_routes));
  if (sharing_s <= now_s) {
    sharing_s = INFINITY;
    share_out();
  }
  timer_s = INFINITY;
  set_timer();
}

static void set_timer(void) {
  const struct sz_route *next = sz_heap_first(&busy_routes);
  double date_s = fmin(sharing_s, next ? next->end.key : INFINITY);
  if (date_s >= timer_s)
    return;
  timer_s = fmax(date_s, sz_engine.now_s());
  sz_engine.at(timer_s, on_timer, NULL);
}

static void move(void *subject) {
  struct flow *flow = subject;
  struct sz_route *route = flow->route;
  catch_up(route);
  sz_heap_set(&route->flows, &flow->end, route->moved_bytes + flow->bytes);
  adjust(route, flow, (int)route->flows.count - 1);
  set_timer();
}

void sz_flow_start(struct sz_route *route, double bytes, double from_s, sz_event_handler *when_done,
                   void *subject) {
  struct flow *flow = sz_allocate(1, sizeof *flow);
  *flow = (struct flow){.route = route, .bytes = bytes, .when_done = when_done, .subject = subject};
  hold_links(route, 1);
  if (from_s > sz_engine.now_s())
    sz_engine.at(from_s, move, flow);
  else
    move(flow);
}

bool sz_flows_cross(const struct sz_route *route) {
  for (int i = 0; i < route->shared_count; i++)
    if (route->hops[i].link->flows)
      return true;
  return false;
}

void sz_flows_share_anew(void) {
  sharing_s = sz_engine.now_s();
  set_timer();
}
