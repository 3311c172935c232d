#include "network/sharing.h"

#include "common/fail.h"
#include "common/parameters.h"

#include <math.h>
#include <simgrid/engine.h>

/* When each queue is next free. */
static struct node { double memory_s, outgoing_s, incoming_s; } * nodes;

void sz_sharing_open(void) { nodes = sz_allocate((size_t)sz_node_count, sizeof *nodes); }

bool sz_sharing_has_memory(void) { return sz_parameters->sharing.memory.count > 0; }

double sz_sharing_hold_s(const struct sz_rank *from, const struct sz_rank *to, double bytes) {
  return from->node == to->node ? sz_curve_s(&sz_parameters->sharing.memory, bytes)
                                : sz_parameters->sharing.card_message_s;
}

/* Returns when the packet's turn begins. */
static double join(double *free_s, double hold_s) {
  double turn_s = fmax(*free_s, simgrid_get_clock());
  *free_s = turn_s + hold_s;
  return turn_s;
}

/* A packet flies once the cards have taken it, but is copied through memory during its turn. */
double sz_sharing_earliest_s(const struct sz_rank *from, const struct sz_rank *to, double hold_s,
                             double flight_s) {
  if (hold_s <= 0)
    return 0;
  if (from->node == to->node)
    return join(&nodes[from->node].memory_s, hold_s) + hold_s;
  return flight_s + fmax(join(&nodes[from->node].outgoing_s, hold_s),
                         join(&nodes[to->node].incoming_s, hold_s));
}
