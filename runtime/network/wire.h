/* Carries packets between two ranks, in order, over the platform's links. */
#ifndef SZ_WIRE_H
#define SZ_WIRE_H

#include "accounting/moments.h"
#include "network/paths.h"

struct sz_packet {
  struct sz_rank *from, *to;
  double bytes;
  bool is_bulk;             /* the data of a rendezvous, which small packets may overtake */
  bool is_instant;          /* it only keeps its place in the order */
  bool stays_in_step;       /* it never slips: see queues.h */
  double total_s;           /* alone on the measured route, until the receiver has done its work */
  double per_byte_s;        /* the part of total_s that occupies the links */
  double work_s;            /* the receiver's */
  double hold_s;            /* see sharing.h */
  struct sz_moment *moment; /* of its message, with a tariff; the wire moves it to the landing */
  void (*arrive)(struct sz_packet *packet);

  /* Set on arrival. Where the wire leaves too little time for the work, the two overlap. */
  double work_from_s;

  /* The wire's own. */
  struct sz_packet *next;
  double link_bytes, sent_s, flight_s, overlap_s, earliest_s;
};

void sz_wire_open(void);

/* What a collective's correction makes of a message's bytes. It scales the time that they take, so
 * not those that a bucket lets through at once. It takes none away, or the call would beat a link.
 */
double sz_wire_corrected_bytes(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                               double factor);

/* How long these bytes take on the narrowest link that the route shares, beyond a bucket. */
double sz_wire_shared_s(const struct sz_rank *from, const struct sz_rank *to, double bytes);

/* What is left of `total_s` when these bytes have had their time on the measured route. */
double sz_wire_spare_s(const struct sz_rank *from, const struct sz_rank *to, double bytes,
                       double total_s);

/* Enters a message that SMPI carries by itself in the links' account. */
void sz_wire_load(const struct sz_rank *from, const struct sz_rank *to, double bytes);

/* The packet must live until it has arrived. */
void sz_wire_send(struct sz_packet *packet);

#endif
