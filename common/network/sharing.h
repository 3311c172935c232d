/* Mechanism: the ranks of a node share its memory, and the rate at which its NIC takes messages.
 * Each is a queue in which a message holds its place for a measured time. */
#ifndef SZ_COMMON_SHARING_H
#define SZ_COMMON_SHARING_H

/* When each of a node's queues is next free. */
struct sz_node_queues {
  double memory_s, outgoing_s, incoming_s;
};

/* For how long a message holds what it shares. */
double sz_node_hold_s(int from_node, int to_node, double bytes);

/* Queues a packet that is sent at `now_s`, and returns the date before which it cannot land. */
double sz_node_earliest_s(struct sz_node_queues *from, struct sz_node_queues *to, double now_s,
                          double hold_s, double flight_s);

#endif
