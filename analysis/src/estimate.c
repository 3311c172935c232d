#include "estimate.h"

#include "common/fail.h"
#include "common/network/costs.h"
#include "common/network/sharing.h"
#include "heap.h"

#include <stdlib.h>

struct message {
  struct rank *from, *to;
  double bytes;
  struct sz_costs costs;
  enum sz_mode mode;
  int crossings; /* links that it has yet to get through */
  double left_s, flight_s, earliest_s;
  double work_from_s;
  bool is_matched, has_landed;
  struct message *next;
};

/* The messages on a link share its rate equally. `served` is the bytes that each has had. */
struct link {
  struct sz_heap messages;
  double served, served_at_s, due_s;
};

struct node {
  struct sz_node_queues queues;
  struct link out, in;
};

struct rank {
  int number, node;
  struct sz_schedule schedule;
  int next_step, round_from;
  int open; /* the round's messages that are not done */
  bool is_waiting;
  double ready_s;         /* its own clock, which may be ahead */
  double free_s;          /* of its processor */
  struct rank *last_peer; /* messages to one peer leave one after the other */
  double left_s;
  struct message *unexpected; /* the newest first */
  struct message *landed;     /* while it was sending; the newest first */
};

enum event { RESUME, SERVE, LAND };

struct run {
  struct sz_heap events;
  struct rank *ranks;
  struct node *nodes;
  double nic_bytes_per_s, now_s;
  struct sz_estimate estimate;
};

static void resume_at(struct run *run, struct rank *rank, double date_s) {
  sz_heap_push(&run->events, (struct sz_entry){fmax(date_s, run->now_s), rank, RESUME});
}

static void end_message(struct run *run, struct rank *rank, double date_s) {
  rank->ready_s = fmax(rank->ready_s, date_s);
  if (--rank->open == 0 && rank->is_waiting)
    resume_at(run, rank, rank->ready_s);
}

static double receiving_s(const struct message *message) {
  return message->mode == SZ_EAGER ? message->costs.recv_s : 0;
}

static void take_in(struct run *run, struct message *message) {
  struct rank *rank = message->to;
  if (!rank->is_waiting) {
    message->next = rank->landed;
    rank->landed = message;
    return;
  }
  rank->free_s = fmax(rank->free_s, message->work_from_s) + receiving_s(message);
  end_message(run, rank, rank->free_s);
  free(message);
}

static void take_off(struct run *run, struct message *message) {
  double left_s = fmax(message->left_s, run->now_s);
  double landing_s = fmax(left_s + message->flight_s, message->earliest_s);
  message->work_from_s += landing_s;
  sz_heap_push(&run->events, (struct sz_entry){landing_s, message, LAND});
  if (message->mode == SZ_SYNCHRONOUS)
    end_message(run, message->from, landing_s + message->costs.send_s - message->costs.one_way_s);
}

static void bring_up_to_date(const struct run *run, struct link *link) {
  if (link->messages.count > 0)
    link->served += (run->now_s - link->served_at_s) * run->nic_bytes_per_s / link->messages.count;
  link->served_at_s = run->now_s;
}

static void foresee_next(struct run *run, struct link *link) {
  double left_bytes = fmax(link->messages.entries[0].key - link->served, 0);
  link->due_s = run->now_s + left_bytes * link->messages.count / run->nic_bytes_per_s;
  sz_heap_push(&run->events, (struct sz_entry){link->due_s, link, SERVE});
}

static void enter_link(struct run *run, struct link *link, struct message *message, double bytes) {
  bring_up_to_date(run, link);
  sz_heap_push(&link->messages, (struct sz_entry){link->served + bytes, message, 0});
  message->crossings++;
  foresee_next(run, link);
}

static void serve(struct run *run, struct link *link) {
  if (link->due_s != run->now_s || link->messages.count == 0)
    return; /* another message has joined since this was foreseen */
  bring_up_to_date(run, link);
  struct message *message = sz_heap_pop(&link->messages).subject;
  if (link->messages.count > 0)
    foresee_next(run, link);
  if (--message->crossings == 0)
    take_off(run, message);
}

static void transmit(struct run *run, struct message *message) {
  const struct sz_costs *costs = &message->costs;
  struct node *from = &run->nodes[message->from->node], *to = &run->nodes[message->to->node];
  struct sz_load load = {0, costs->per_byte_s};
  if (from != to)
    load = sz_link_load(message->bytes, costs->per_byte_s, sz_parameters->between.bytes_per_s);
  double spare_s = costs->one_way_s - load.alone_s - receiving_s(message);
  double hold_s = sz_node_hold_s(message->from->node, message->to->node, message->bytes);
  struct rank *sender = message->from;
  double from_s = sender->last_peer == message->to ? fmax(run->now_s, sender->left_s) : run->now_s;
  sender->last_peer = message->to;
  sender->left_s = message->left_s = from_s + load.alone_s;
  message->flight_s = fmax(spare_s, 0);
  message->work_from_s = fmin(spare_s, 0);
  message->earliest_s =
      sz_node_earliest_s(&from->queues, &to->queues, run->now_s, hold_s, message->flight_s);
  if (load.bytes == 0) {
    take_off(run, message);
    return;
  }
  enter_link(run, &from->out, message, load.bytes);
  enter_link(run, &to->in, message, load.bytes);
}

/* Only an eager message leaves before its receive is posted. */
static void match(struct run *run, struct message *message) {
  message->is_matched = true;
  if (message->mode != SZ_EAGER)
    transmit(run, message);
  else if (message->has_landed)
    take_in(run, message);
}

/* A receive is marked as posted and unmatched by a negative size. */
static void post_receive(struct run *run, struct rank *rank, struct sz_step *step) {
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
  match(run, message);
}

static void offer(struct run *run, struct message *message) {
  struct rank *rank = message->to;
  for (int i = rank->round_from; i < rank->next_step; i++) {
    struct sz_step *step = &rank->schedule.steps[i];
    if (step->bytes < 0 && step->peer == message->from->number) {
      step->bytes = 0;
      match(run, message);
      return;
    }
  }
  message->next = rank->unexpected;
  rank->unexpected = message;
}

/* Returns the sender's time in the call. */
static double start_send(struct run *run, struct rank *rank, const struct sz_step *step) {
  struct message *message = sz_allocate(1, sizeof *message);
  struct rank *to = &run->ranks[step->peer];
  enum sz_path path = sz_path_between(rank->node, to->node);
  double bytes = ceil(step->bytes);
  struct sz_costs costs = sz_path_costs(path, bytes, 1);
  *message = (struct message){rank, to, bytes, costs, .mode = sz_path_mode(path, bytes)};
  run->estimate.messages++;
  rank->open += message->mode == SZ_SYNCHRONOUS;
  if (message->mode == SZ_EAGER) {
    message->costs = sz_eager_costs(path, costs);
    transmit(run, message);
  }
  offer(run, message);
  return costs.isend_s;
}

static void await_round(struct run *run, struct rank *rank) {
  struct message *oldest = NULL;
  for (struct message *message; (message = rank->landed); oldest = message) {
    rank->landed = message->next;
    message->next = oldest;
  }
  rank->is_waiting = true;
  if (rank->open == 0)
    resume_at(run, rank, rank->ready_s);
  for (struct message *message; (message = oldest);) {
    oldest = message->next;
    take_in(run, message);
  }
}

static void resume(struct run *run, struct rank *rank) {
  if (rank->is_waiting)
    rank->round_from = rank->next_step;
  rank->is_waiting = false;
  double own_s = run->now_s;
  while (rank->next_step < rank->schedule.count) {
    struct sz_step *step = &rank->schedule.steps[rank->next_step];
    if (sz_step_is_message(step) && own_s > run->now_s) {
      resume_at(run, rank, own_s);
      return;
    }
    rank->next_step++;
    if (step->kind == SZ_STEP_RECEIVE)
      post_receive(run, rank, step);
    else
      own_s += step->kind == SZ_STEP_SEND ? start_send(run, rank, step) : sz_step_work_s(step);
    if (step->ends_round) {
      rank->free_s = own_s;
      rank->ready_s = fmax(rank->ready_s, own_s);
      await_round(run, rank);
      return;
    }
  }
  run->estimate.time_s = fmax(run->estimate.time_s, own_s);
}

static void land(struct run *run, struct message *message) {
  message->has_landed = true;
  if (message->is_matched)
    take_in(run, message);
}

static void emit_all(struct run *run, struct sz_method method, int size, int ranks_per_node,
                     double bytes) {
  int *node_of = sz_allocate(5 * (size_t)size + 1, sizeof *node_of);
  for (int number = 0; number < size; number++)
    node_of[number] = number / ranks_per_node;
  struct sz_nodes nodes = sz_group_by_node(node_of, size, node_of + size);
  for (int number = 0; number < size; number++) {
    struct sz_team all = {.size = size, .me = number, .bytes = bytes};
    run->ranks[number] =
        (struct rank){number, node_of[number], .schedule = sz_emit(method, all, &nodes)};
    resume_at(run, &run->ranks[number], 0);
  }
  free(node_of);
}

struct sz_estimate sz_estimate(struct sz_method method, int nodes, int ranks_per_node, double bytes,
                               double nic_bytes_per_s) {
  int size = nodes * ranks_per_node;
  struct run run = {.ranks = sz_allocate((size_t)size, sizeof *run.ranks),
                    .nodes = sz_allocate((size_t)nodes, sizeof *run.nodes),
                    .nic_bytes_per_s = nic_bytes_per_s};
  emit_all(&run, method, size, ranks_per_node, bytes);
  while (run.events.count > 0) {
    struct sz_entry event = sz_heap_pop(&run.events);
    run.now_s = event.key;
    if (event.kind == RESUME)
      resume(&run, event.subject);
    else if (event.kind == SERVE)
      serve(&run, event.subject);
    else
      land(&run, event.subject);
  }
  for (struct rank *rank = run.ranks; rank < run.ranks + size; rank++) {
    if (rank->is_waiting || rank->unexpected)
      sz_fail("the schedules of %s do not fit together", method.algorithm->title);
    free(rank->schedule.steps);
  }
  for (struct node *node = run.nodes; node < run.nodes + nodes; node++) {
    free(node->out.messages.entries);
    free(node->in.messages.entries);
  }
  free(run.events.entries);
  free(run.nodes);
  free(run.ranks);
  return run.estimate;
}
