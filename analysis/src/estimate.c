#include "estimate.h"

#include "common/fail.h"
#include "common/network/costs.h"
#include "common/network/flight.h"
#include "common/network/flows.h"
#include "common/network/sharing.h"
#include "common/network/token_bucket.h"

#include <stdlib.h>

struct message {
  struct rank *from, *to;
  double bytes;
  struct sz_costs costs;
  enum sz_mode mode;
  struct sz_route *route; /* NULL inside a node */
  struct sz_load load;
  struct sz_flight flight;
  double work_from_s;
  bool is_matched, has_landed;
  struct message *behind; /* to the same peer, and waits for this one to leave */
  struct message *next;
};

struct node {
  struct sz_node_queues queues;
  struct sz_link out, in;
  double out_bytes, in_bytes;
};

/* A route with its hops, and the limit of each flow. */
struct route {
  struct sz_route *route;
  struct sz_link flow_limit;
};

struct rank {
  int number, node;
  struct sz_schedule schedule;
  int next_step, round_from;
  int open; /* the round's messages that are not done */
  bool is_waiting;
  double ready_s;             /* its own clock, which may be ahead */
  double free_s;              /* of its processor */
  struct message *leaving;    /* its latest message between nodes, until that has left */
  struct message *unexpected; /* the newest first */
  struct message *landed;     /* while it was sending; the newest first */
};

struct event {
  struct sz_heap_entry date;
  sz_event_handler *handler;
  void *subject;
};

static struct {
  struct sz_heap events;
  double now_s;
  int node_count;
  struct rank *ranks;
  struct node *nodes;
  struct route *routes;
  struct sz_estimate estimate;
} run;

static double now_s(void) { return run.now_s; }

static void at(double date_s, sz_event_handler *handler, void *subject) {
  struct event *event = sz_allocate(1, sizeof *event);
  *event = (struct event){.handler = handler, .subject = subject};
  sz_heap_set(&run.events, &event->date, fmax(date_s, run.now_s));
}

static sz_event_handler resume, land, depart;

static void end_message(struct rank *rank, double date_s) {
  rank->ready_s = fmax(rank->ready_s, date_s);
  if (--rank->open == 0 && rank->is_waiting)
    at(rank->ready_s, resume, rank);
}

static double receiving_s(const struct message *message) {
  return message->mode == SZ_EAGER ? message->costs.recv_s : 0;
}

static void take_in(struct message *message) {
  struct rank *rank = message->to;
  if (!rank->is_waiting) {
    message->next = rank->landed;
    rank->landed = message;
    return;
  }
  rank->free_s = fmax(rank->free_s, message->work_from_s) + receiving_s(message);
  end_message(rank, rank->free_s);
  free(message);
}

static void take_off(struct message *message, double left_s) {
  double landing_s = fmax(left_s + message->flight.duration_s, message->flight.earliest_s);
  message->work_from_s = landing_s - message->flight.overlap_s;
  at(landing_s, land, message);
  if (message->from->leaving == message)
    message->from->leaving = NULL;
  if (message->behind)
    at(run.now_s, depart, message->behind);
  if (message->mode == SZ_SYNCHRONOUS)
    end_message(message->from, landing_s + message->costs.send_s - message->costs.one_way_s);
}

static void end_flow(void *subject) {
  struct message *message = subject;
  sz_bucket_end_flow(message->route);
  take_off(message, run.now_s);
}

static void depart(void *subject) {
  struct message *message = subject;
  double left_s = 0;
  double bytes = sz_bucket_admit(message->route, message->bytes, message->load.bytes, &left_s);
  if (bytes > 0)
    sz_flow_start(message->route, bytes, sz_bucket_paid_s(message->route), end_flow, message);
  else
    take_off(message, left_s);
}

static struct sz_route *route_between(int from, int to) {
  struct route *known = &run.routes[(size_t)from * (size_t)run.node_count + (size_t)to];
  if (!known->route) {
    known->route = sz_allocate(1, sizeof *known->route + 3 * sizeof *known->route->hops);
    *known->route =
        (struct sz_route){.from = &run.nodes[from], .to = &run.nodes[to], .bytes_per_s = INFINITY};
    known->flow_limit = sz_link_of(NULL, sz_parameters->between.bytes_per_s, true);
    sz_route_add(known->route, &run.nodes[from].out);
    sz_route_add(known->route, &run.nodes[to].in);
    sz_route_add(known->route, &known->flow_limit);
  }
  return known->route;
}

static void transmit(struct message *message) {
  const struct sz_costs *costs = &message->costs;
  int from = message->from->node, to = message->to->node;
  message->load = from == to ? (struct sz_load){0, costs->per_byte_s}
                             : sz_link_load(message->bytes, costs->per_byte_s,
                                            sz_parameters->between.bytes_per_s);
  message->route = from == to ? NULL : route_between(from, to);
  message->flight =
      sz_flight_plan((struct sz_departure){.route = message->route,
                                           .from = &run.nodes[from].queues,
                                           .to = &run.nodes[to].queues,
                                           .load = message->load,
                                           .transit_s = costs->one_way_s - receiving_s(message),
                                           .hold_s = sz_node_hold_s(from, to, message->bytes)});
  if (from == to) {
    take_off(message, run.now_s + message->load.alone_s);
    return;
  }
  run.nodes[from].out_bytes += message->bytes;
  run.nodes[to].in_bytes += message->bytes;
  run.estimate.link_bytes =
      fmax(run.estimate.link_bytes, fmax(run.nodes[from].out_bytes, run.nodes[to].in_bytes));
  struct message *ahead = message->from->leaving;
  message->from->leaving = message;
  if (ahead && ahead->to == message->to)
    ahead->behind = message;
  else
    depart(message);
}

/* Only an eager message leaves before its receive is posted. */
static void match(struct message *message) {
  message->is_matched = true;
  if (message->mode != SZ_EAGER)
    transmit(message);
  else if (message->has_landed)
    take_in(message);
}

/* A receive is marked as posted and unmatched by a negative size. */
static void post_receive(struct rank *rank, struct sz_step *step) {
  struct message **oldest = NULL;
  for (struct message **place = &rank->unexpected; *place; place = &(*place)->next)
    oldest = (*place)->from->number == step->peer ? place : oldest;
  rank->open++;
  if (!oldest) {
    step->bytes = -1;
    return;
  }
  struct message *message = *oldest;
  *oldest = message->next;
  match(message);
}

static void offer(struct message *message) {
  struct rank *rank = message->to;
  for (int i = rank->round_from; i < rank->next_step; i++) {
    struct sz_step *step = &rank->schedule.steps[i];
    if (step->bytes < 0 && step->peer == message->from->number) {
      step->bytes = 0;
      match(message);
      return;
    }
  }
  message->next = rank->unexpected;
  rank->unexpected = message;
}

/* Returns the sender's time in the call. */
static double start_send(struct rank *rank, const struct sz_step *step) {
  struct message *message = sz_allocate(1, sizeof *message);
  struct rank *to = &run.ranks[step->peer];
  enum sz_path path = sz_path_between(rank->node, to->node);
  double bytes = ceil(step->bytes);
  struct sz_costs costs = sz_path_costs(path, bytes, 1);
  *message = (struct message){rank, to, bytes, costs, .mode = sz_path_mode(path, bytes)};
  run.estimate.messages++;
  rank->open += message->mode == SZ_SYNCHRONOUS;
  if (message->mode == SZ_EAGER) {
    message->costs = sz_eager_costs(path, costs);
    transmit(message);
  }
  offer(message);
  return costs.isend_s;
}

static void await_round(struct rank *rank) {
  struct message *oldest = NULL;
  for (struct message *message; (message = rank->landed); oldest = message) {
    rank->landed = message->next;
    message->next = oldest;
  }
  rank->is_waiting = true;
  if (rank->open == 0)
    at(rank->ready_s, resume, rank);
  for (struct message *message; (message = oldest);) {
    oldest = message->next;
    take_in(message);
  }
}

static void resume(void *subject) {
  struct rank *rank = subject;
  if (rank->is_waiting)
    rank->round_from = rank->next_step;
  rank->is_waiting = false;
  double own_s = run.now_s;
  while (rank->next_step < rank->schedule.count) {
    struct sz_step *step = &rank->schedule.steps[rank->next_step];
    if (sz_step_is_message(step) && own_s > run.now_s) {
      at(own_s, resume, rank);
      return;
    }
    rank->next_step++;
    if (step->kind == SZ_STEP_RECEIVE)
      post_receive(rank, step);
    else
      own_s += step->kind == SZ_STEP_SEND ? start_send(rank, step) : sz_step_work_s(step);
    if (step->ends_round) {
      rank->free_s = own_s;
      rank->ready_s = fmax(rank->ready_s, own_s);
      await_round(rank);
      return;
    }
  }
  run.estimate.time_s = fmax(run.estimate.time_s, own_s);
}

static void land(void *subject) {
  struct message *message = subject;
  message->has_landed = true;
  if (message->is_matched)
    take_in(message);
}

static void emit_all(struct sz_method method, int size, int ranks_per_node, double bytes) {
  int *node_of = sz_allocate(5 * (size_t)size + 1, sizeof *node_of);
  for (int number = 0; number < size; number++)
    node_of[number] = number / ranks_per_node;
  struct sz_nodes nodes = sz_group_by_node(node_of, size, node_of + size);
  for (int number = 0; number < size; number++) {
    struct sz_team all = {.size = size, .me = number, .bytes = bytes};
    run.ranks[number] =
        (struct rank){number, node_of[number], .schedule = sz_emit(method, all, &nodes)};
    at(0, resume, &run.ranks[number]);
  }
  free(node_of);
}

/* Returns whether every schedule has ended, and every message was received. */
static bool clear_up(int size) {
  bool have_ended = true;
  for (struct rank *rank = run.ranks; rank < run.ranks + size; rank++) {
    have_ended &= !rank->is_waiting && !rank->unexpected;
    free(rank->schedule.steps);
  }
  for (size_t i = 0; i < (size_t)run.node_count * (size_t)run.node_count; i++) {
    if (run.routes[i].route)
      free(run.routes[i].route->flows.entries);
    free(run.routes[i].route);
  }
  free(run.routes);
  free(run.nodes);
  free(run.ranks);
  return have_ended;
}

struct sz_estimate sz_estimate(struct sz_method method, int nodes, int ranks_per_node, double bytes,
                               double nic_bytes_per_s) {
  int size = nodes * ranks_per_node;
  sz_engine = (struct sz_engine){now_s, at, NULL};
  run.now_s = 0;
  run.estimate = (struct sz_estimate){0};
  run.node_count = nodes;
  run.ranks = sz_allocate((size_t)size, sizeof *run.ranks);
  run.nodes = sz_allocate((size_t)nodes, sizeof *run.nodes);
  run.routes = sz_allocate((size_t)nodes * (size_t)nodes, sizeof *run.routes);
  for (int node = 0; node < nodes; node++)
    run.nodes[node].out = run.nodes[node].in = sz_link_of(NULL, nic_bytes_per_s, false);
  emit_all(method, size, ranks_per_node, bytes);
  for (struct event *event; (event = sz_heap_first(&run.events)); free(event)) {
    sz_heap_remove(&run.events, &event->date);
    run.now_s = event->date.key;
    event->handler(event->subject);
  }
  if (!clear_up(size))
    sz_fail("the schedules of %s do not fit together", method.algorithm->title);
  return run.estimate;
}
