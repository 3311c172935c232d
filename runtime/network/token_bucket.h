/* Mechanism `bursts`: a shaped link has a token bucket, which fills at the link's rate while it is
 * idle, and lets that many bytes through at once. Without a measured one, the bucket holds nothing.
 *
 * A link's `paid_until_s` is the date from which its bucket has been filling. It lies ahead while
 * frames wait their turn there. */
#ifndef SZ_TOKEN_BUCKET_H
#define SZ_TOKEN_BUCKET_H

#include "network/routes.h"

bool sz_bucket_is_on(const struct sz_route *route);

/* The bytes of a lone message that a full bucket leaves to the link's rate. */
double sz_bucket_excess_bytes(const struct sz_route *route, double bytes);

/* What a message takes beyond its bytes passes while it waits for tokens. This is what remains of
 * its flight after its last byte. */
double sz_bucket_flight_s(const struct sz_route *route, double flight_s);

/* A frame takes its turn on links without flows. Returns when it has passed them. */
double sz_bucket_pass_s(const struct sz_route *route, double bytes);

/* Takes the tokens that these bytes can use, and returns the bytes that must go as a flow. */
double sz_bucket_take(const struct sz_route *route, double bytes);

/* When the frames that wait on the route have passed. */
double sz_bucket_paid_s(const struct sz_route *route);

/* A flow has used up all the tokens that came while it ran. */
void sz_bucket_end_flow(const struct sz_route *route);

#endif
