/* The timed parts of the costs experiment. Both ranks of a pair call each, and the leader gets the
 * seconds. None relies on buffering. */
#ifndef SZ_PROBES_H
#define SZ_PROBES_H

#include "zoo/pilot.h"

struct sz_probing {
  struct sz_pair pair;
  struct sz_pilot pilot;
  double away_s;
};

/* One of several exchanges in a row. */
double sz_probe_exchange(const struct sz_probing *probing, int bytes);

/* A send right behind another; a receive among several that are all late. */
double sz_probe_next_send(const struct sz_probing *probing, int bytes);
double sz_probe_next_recv(const struct sz_probing *probing, int bytes);

/* One way, of bytes that the receiver has seen before; of bytes that were just written. */
double sz_probe_clean(const struct sz_probing *probing, int bytes);
double sz_probe_fresh(const struct sz_probing *probing, int bytes);

/* A blocking call whose peer has started its side, and then stays out of MPI for away_s. */
double sz_probe_sender_away(const struct sz_probing *probing, int bytes);
double sz_probe_receiver_away(const struct sz_probing *probing, int bytes);

/* The time inside MPI of a side that polls only now and then. */
double sz_probe_polled_send(const struct sz_probing *probing, int bytes);
double sz_probe_polled_recv(const struct sz_probing *probing, int bytes);

/* A message and a short answer: on a link that has rested; right after another such message. */
double sz_probe_rested(const struct sz_probing *probing, int bytes);
double sz_probe_drained(const struct sz_probing *probing, int bytes);

#endif
