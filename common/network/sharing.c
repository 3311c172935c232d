#include "common/network/sharing.h"

#include "common/parameters.h"

double sz_node_hold_s(int from_node, int to_node, double bytes) {
  return from_node == to_node ? sz_curve_s(&sz_parameters->sharing.memory, bytes)
                              : sz_parameters->sharing.nic_message_s;
}

/* Returns when the packet's turn begins. */
static double join(double *free_s, double now_s, double hold_s) {
  double turn_s = fmax(*free_s, now_s);
  *free_s = turn_s + hold_s;
  return turn_s;
}

/* A packet flies once the NICs have taken it, but is copied through memory during its turn. */
double sz_node_earliest_s(struct sz_node_queues *from, struct sz_node_queues *to, double now_s,
                          double hold_s, double flight_s) {
  if (hold_s <= 0)
    return 0;
  if (from == to)
    return join(&from->memory_s, now_s, hold_s) + hold_s;
  return flight_s +
         fmax(join(&from->outgoing_s, now_s, hold_s), join(&to->incoming_s, now_s, hold_s));
}
