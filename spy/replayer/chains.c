/* Over one TCP connection, a rank's answer to a request to send waits behind its own data. A rank
 * that is still in MPI when its peer starts the next exchange gives its answer too early, and the
 * two directions then take turns. SimGrid has no such queue, so the messages grow instead. */
#include "spy/replayer/replayer.h"

enum { SMALLEST_CHAINED_BYTES = 1 << 18 }; /* the smallest that jumbo measures */

/* Ranks leave an exchange about this share of its time apart. Longer work hides the difference. */
static const double SKEW_SHARE = 0.01;

static bool is_large(const struct sz_event *event, const struct sz_chains *chains) {
  return event->bytes >= SMALLEST_CHAINED_BYTES && event->peer != SZ_NO_PEER &&
         chains->nodes[event->peer] != chains->nodes[chains->rank];
}

static bool starts_receive(const struct sz_event *event) {
  return event->action == SZ_POST_RECEIVE || (event->action == SZ_RECEIVE && !event->request);
}

static bool waits(const struct sz_event *event) {
  bool moves = event->action == SZ_SEND || event->action == SZ_COLLECTIVE;
  return event->action == SZ_RECEIVE || event->action == SZ_SEND_DONE ||
         event->action == SZ_COLLECTIVE_DONE || (moves && !event->request);
}

/* A step is some calls that start transfers, then some that wait. A blocking call ends one. */
static struct sz_event *end_of_step(struct sz_event *event, const struct sz_event *end) {
  while (event < end && !waits(event))
    event++;
  bool is_blocking = event < end && !event->request;
  for (event += event < end; event < end; event++)
    if (!(event->flags & SZ_SAME_CALL) && (is_blocking || !waits(event) || !event->request))
      break;
  return event;
}

static bool receives_large_from(const struct sz_event *first, const struct sz_event *end,
                                int peer) {
  for (const struct sz_event *event = first; event < end; event++)
    if (starts_receive(event) && event->peer == peer && event->bytes >= SMALLEST_CHAINED_BYTES)
      return true;
  return false;
}

static void enlarge(struct sz_event *event, double factor) {
  event->bytes = (int64_t)((double)event->bytes * factor);
}

int64_t sz_slow_chains(struct sz_event *events, const struct sz_event *end,
                       const struct sz_chains *chains) {
  int64_t count = 0;
  bool follows_exchange = false;
  for (struct sz_event *first = events, *last; first < end && chains->slowdown > 1; first = last) {
    last = end_of_step(first, end);
    /* After a call of another kind it is a race, which is lost about every second time. */
    double slowdown = follows_exchange ? chains->slowdown : (1 + chains->slowdown) / 2;
    follows_exchange = false;
    for (struct sz_event *event = first; event < last; event++) {
      if (event->action != SZ_SEND || !is_large(event, chains) ||
          !receives_large_from(first, last, event->peer))
        continue;
      follows_exchange = true;
      double work_s = (double)(event->start_ns - (first > events ? first[-1].end_ns : 0)) * 1e-9;
      if (work_s < SKEW_SHARE * (double)event->bytes / chains->bytes_per_s) {
        enlarge(event, slowdown);
        count++;
      }
    }
    /* SimGrid charges for the size that is sent, so room to spare costs nothing. */
    for (struct sz_event *event = first; event < last; event++)
      if (starts_receive(event) && is_large(event, chains))
        enlarge(event, chains->slowdown);
  }
  return count;
}
