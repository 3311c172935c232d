#include "network/wire.h"

#include "accounting/watchdog.h"
#include "common/fail.h"
#include "common/network/flight.h"
#include "common/network/flows.h"
#include "common/network/token_bucket.h"
#include "kernel/kernel.h"
#include "memory/contention.h"
#include "network/delays.h"
#include "network/latency.h"
#include "network/loads.h"
#include "network/node_types.h"
#include "network/queues.h"
#include "network/sharing.h"
#include "network/stalls.h"

#include <math.h>
#include <simgrid/engine.h>

struct queue {
  struct sz_packet *first, *last;
};

struct lane {
  struct sz_route *route;
  struct queue waiting; /* the first one is leaving */
  struct queue flying;
  double landing_s;               /* of the last one that has left */
  double free_s;                  /* inside a node, when the last one has left */
  double flow_from_s, flow_bytes; /* of the one that is leaving */
  double uplink_part;             /* of the last flow: see loads.h */
  double *drifts;                 /* see queues.h */
};

struct connection {
  struct lane lanes[2]; /* the second is for bulk data */
};

static struct connection ***connections;
static struct sz_node_queues *nodes;

void sz_wire_open(void) {
  connections = sz_allocate((size_t)sz_rank_count, sizeof *connections);
  nodes = sz_allocate((size_t)sz_node_count, sizeof *nodes);
  sz_routes_open();
}

static void push(struct queue *queue, struct sz_packet *packet) {
  packet->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = packet;
  queue->last = packet;
}

static struct sz_packet *pop(struct queue *queue) {
  struct sz_packet *packet = queue->first;
  queue->first = packet->next;
  return packet;
}

static struct lane *lane_of(const struct sz_packet *packet) {
  struct connection ***own = &connections[packet->from->number];
  if (!*own)
    *own = sz_allocate((size_t)sz_rank_count, sizeof(struct connection *));
  struct connection **connection = &(*own)[packet->to->number];
  if (!*connection) {
    *connection = sz_allocate(1, sizeof **connection);
    for (int i = 0; i < 2; i++)
      (*connection)->lanes[i].route = sz_route(packet->from, packet->to);
  }
  bool is_apart = !sz_queues_hold_handshakes(sz_path_of(packet->from, packet->to));
  return &(*connection)->lanes[packet->is_bulk && is_apart];
}

/* Timers of one date fire in any order, so each takes the lane's oldest packet. */
static void land(void *subject) {
  struct lane *lane = subject;
  struct sz_packet *packet = pop(&lane->flying);
  packet->work_from_s = simgrid_get_clock() - packet->overlap_s;
  sz_watchdog_packets(-1);
  packet->arrive(packet);
}

static void take_off(struct lane *lane, double from_s, double left_s) {
  struct sz_packet *packet = pop(&lane->waiting);
  push(&lane->flying, packet);
  double queued_s = packet->is_instant ? 0 : sz_queues_delay_s(lane->route);
  bool joins = packet->bytes == 0 && sz_queues_join_data(left_s - packet->sent_s);
  double landing_s = fmax(left_s + (joins ? 0 : packet->flight_s), packet->earliest_s) + queued_s;
  lane->landing_s = fmax(lane->landing_s, landing_s);
  /* So far it has waited for its lane's flows, and from now on for what else is on the links. */
  double past_s = simgrid_get_clock() - packet->sent_s;
  double ahead_s = left_s - simgrid_get_clock() + queued_s;
  double uplink_s = lane->uplink_part * past_s + sz_loads_uplink_backlog_s(lane->route, ahead_s);
  sz_loads_add(lane->route, packet->link_bytes, from_s, left_s);
  sz_delays_account(packet->moment,
                    (struct sz_passage){lane->route, packet->sent_s, lane->landing_s,
                                        past_s + ahead_s, uplink_s, packet->is_instant});
  sz_kernel_at(lane->landing_s, land, lane);
}

static void drain(struct lane *lane);

static void end_flow(void *subject) {
  struct lane *lane = subject;
  sz_bucket_end_flow(lane->route);
  lane->uplink_part = sz_loads_uplink_part(lane->route, lane->flow_bytes, lane->flow_from_s);
  take_off(lane, lane->flow_from_s, simgrid_get_clock());
  drain(lane);
}

/* Sends what waits, until a packet needs a flow. */
static void drain(struct lane *lane) {
  struct sz_route *route = lane->route;
  while (lane->waiting.first) {
    const struct sz_packet *packet = lane->waiting.first;
    if (route->from == route->to &&
        (route->shared_count == 0 || sz_parameters->sharing.memory.count > 0)) {
      /* With no link to share, a flow would only slow the simulation. */
      lane->free_s = fmax(lane->free_s, simgrid_get_clock()) + packet->per_byte_s;
      take_off(lane, lane->free_s - packet->per_byte_s, lane->free_s);
      continue;
    }
    double left_s = 0;
    double bytes = sz_bucket_admit(route, packet->bytes, packet->link_bytes, &left_s);
    if (bytes > 0) {
      lane->flow_from_s = simgrid_get_clock();
      lane->flow_bytes = bytes;
      sz_queues_start_flow(route, bytes);
      sz_flow_start(route, bytes, sz_bucket_paid_s(route), end_flow, lane);
      return;
    }
    take_off(lane, simgrid_get_clock(), left_s);
  }
}

/* Between nodes the wire is paid first. Inside a node the curves hold on any loopback. */
static double time_on_links_s(struct sz_packet *packet, const struct sz_route *route) {
  if (route->from == route->to) {
    packet->link_bytes = packet->per_byte_s > 0 ? packet->per_byte_s * route->bytes_per_s : 0;
    return packet->per_byte_s;
  }
  const struct sz_node_types_row *type = sz_node_type_between(route->from, route->to);
  double bytes_per_s = type ? type->bandwidth_bytes_per_s : sz_parameters->between.bytes_per_s;
  double slower = fmin(bytes_per_s, route->bytes_per_s);
  packet->link_bytes = sz_link_load(packet->bytes, packet->per_byte_s, slower).bytes;
  return sz_link_load(packet->bytes, packet->per_byte_s, bytes_per_s).alone_s;
}

double sz_wire_corrected_bytes(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                               double factor) {
  return bytes + fmax(factor - 1, 0) * sz_bucket_excess_bytes(sz_route(from, to), bytes);
}

double sz_wire_shared_s(const struct sz_rank *from, const struct sz_rank *to, double bytes) {
  const struct sz_route *route = sz_route(from, to);
  double bytes_per_s = INFINITY;
  for (int i = 0; i < route->shared_count; i++)
    bytes_per_s = fmin(bytes_per_s, sz_link_bytes_per_s(route->hops[i].link));
  return sz_bucket_excess_bytes(route, bytes) / bytes_per_s;
}

double sz_wire_spare_s(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                       double total_s) {
  struct sz_packet bare = {.bytes = bytes};
  return fmax(total_s - time_on_links_s(&bare, sz_route(from, to)), 0);
}

static double slip_s(const struct sz_packet *bulk, struct lane *lane) {
  struct sz_packet answer = {.from = bulk->to, .to = bulk->from, .is_bulk = true};
  struct lane *back = lane_of(&answer);
  if (!back->waiting.first || !back->waiting.first->is_bulk)
    return 0;
  double late_s =
      sz_queues_slip_s(bulk->from < bulk->to ? &lane->drifts : &back->drifts, bulk->bytes);
  /* The early rank has such data to work on too, before it can send again. */
  return late_s > 0 ? late_s + fmax(bulk->work_s - bulk->overlap_s, 0) : 0;
}

void sz_wire_load(const struct sz_rank *from, const struct sz_rank *to, double bytes) {
  struct sz_route *route = sz_route(from, to);
  if (bytes > SZ_LARGEST_FRAME_BYTES && route->shared_count > 0)
    sz_flow_start(route, bytes, sz_bucket_paid_s(route), NULL, NULL);
}

void sz_wire_send(struct sz_packet *packet) {
  struct lane *lane = lane_of(packet);
  double on_links_s = time_on_links_s(packet, lane->route);
  struct sz_flight flight =
      sz_flight_plan((struct sz_departure){.route = lane->route,
                                           .from = &nodes[packet->from->node],
                                           .to = &nodes[packet->to->node],
                                           .load = {packet->link_bytes, on_links_s},
                                           .transit_s = packet->total_s - packet->work_s,
                                           .added_latency_s = sz_latency_added_s(lane->route),
                                           .hold_s = packet->hold_s,
                                           .is_instant = packet->is_instant});
  packet->flight_s = flight.duration_s;
  packet->overlap_s = flight.overlap_s;
  packet->earliest_s = flight.earliest_s;
  if (packet->is_bulk && !packet->stays_in_step && lane->route->from != lane->route->to)
    packet->flight_s += slip_s(packet, lane);
  if (!packet->is_instant)
    packet->flight_s += sz_stalls_delay_s(sz_path_of(packet->from, packet->to), packet->bytes);
  packet->flight_s += sz_contention_copy_s(packet->from, packet->to, packet->bytes);
  packet->sent_s = simgrid_get_clock();
  sz_watchdog_packets(1);
  push(&lane->waiting, packet);
  if (lane->waiting.first == packet)
    drain(lane);
}
