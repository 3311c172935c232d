/* A collective call as a request: its schedule takes the time, and its meeting carries the values.
 * A blocking call is such a request that is waited for at once. */
#ifndef SZ_COLLECTIVE_H
#define SZ_COLLECTIVE_H

#include "collectives/call.h"
#include "protocols/requests.h"

/* For a resolved call. The request is not started, and needs none of the call's arrays or handles.
 */
struct sz_request *sz_collective_new(const struct sz_call *call);

#endif
