/* Mechanism `bursts`: a shaped link has a token bucket, which fills at the link's rate while it is
 * idle, and lets that many bytes through at once. Without a measured one, the bucket holds nothing.
 *
 * A link's `paid_until_s` is the date from which its bucket has been filling. It lies ahead while
 * frames wait their turn there. */
#ifndef SZ_TOKEN_BUCKET_H
#define SZ_TOKEN_BUCKET_H

#include "common/network/links.h"

/* Up to an Ethernet frame, a packet cannot be split, so it takes its turn with others like it. */
enum { SZ_LARGEST_FRAME_BYTES = 1500 };

bool sz_bucket_is_on(const struct sz_route *route);

/* The bytes of a lone message that a full bucket leaves to the link's rate. */
double sz_bucket_excess_bytes(const struct sz_route *route, double bytes);

/* What a message takes beyond its bytes passes while it waits for tokens. This is what remains of
 * its flight after its last byte. */
double sz_bucket_flight_s(double flight_s, double added_latency_s);

/* Lets a packet onto the route, which it loads with `link_bytes`. Returns the bytes that must go as
 * a flow; or else 0, and sets when it has passed the links. */
double sz_bucket_admit(const struct sz_route *route, double bytes, double link_bytes,
                       double *left_s);

/* When the frames that wait on the route have passed. */
double sz_bucket_paid_s(const struct sz_route *route);

/* A flow has used up all the tokens that came while it ran. */
void sz_bucket_end_flow(const struct sz_route *route);

#endif
