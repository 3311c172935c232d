/* Outside the timed messages the ranks strictly take turns. Under Nagle's algorithm, a second small
 * message in one direction would wait tens of milliseconds for an acknowledgement. */
#include "ping/series.h"

#include "common/simulated.h"
#include "core/clock.h"
#include "core/messages.h"

#include <math.h>
#include <stddef.h>

enum { MORE, LAST };

/* The reading that ends the sleep starts the next send, so the two differ by the sleep alone. */
static double sleep_from(double start_s, double sleep_s) {
  if (SZ_SIMULATED) {
    sz_pause(sleep_s);
    return sz_now();
  }
  double now = start_s;
  while (now < start_s + sleep_s) {
    sz_relax();
    now = sz_now();
  }
  return now;
}

static int times_bytes(const struct sz_series *series) {
  return (int)offsetof(struct sz_series_times, calls) +
         series->order.messages * (int)sizeof(struct sz_span);
}

/* Whether a message's first byte can say that it is the last. SimGrid copies no payload. */
static bool can_stop_early(const struct sz_series_order *order) {
  return order->size_bytes > 0 && !SZ_SIMULATED;
}

static void lead(struct sz_series *series, const struct sz_pair *pair,
                 const struct sz_connection *connection) {
  struct sz_series_order *order = &series->order;
  sz_await_signal(pair->peer);
  for (int i = 0; i < SZ_SERIES_EXCHANGES; i++) {
    series->sender.exchanges[i].start_s = sz_now();
    sz_signal(pair->peer);
    series->exchange_sent_s[i] = sz_now();
    sz_await_signal(pair->peer);
    series->sender.exchanges[i].end_s = sz_now();
  }
  series->stream_from_bytes = connection ? sz_connection_written_bytes(connection) : -1;
  double now = sz_now();
  double deadline = can_stop_early(order) ? now + order->longest_s : INFINITY;
  pair->outgoing[0] = MORE;
  for (int i = 0; i < order->messages; i++) {
    struct sz_span *call = &series->sender.calls[i];
    if (now > deadline) {
      pair->outgoing[0] = LAST;
      order->messages = i + 1;
    }
    call->start_s = now;
    sz_send(pair->outgoing, order->size_bytes, pair->peer, SZ_TAG_PAYLOAD);
    call->end_s = sz_now();
    now = sleep_from(call->end_s, order->sleep_s);
  }
  series->end_s = now;
  /* Nothing is sent until all have arrived: what is held back leaves by its own timer. */
  sz_await_signal(pair->peer);
  series->stream_to_bytes = connection ? sz_connection_written_bytes(connection) : -1;
  sz_signal(pair->peer);
  sz_receive(&series->receiver, times_bytes(series), pair->peer, SZ_TAG_ORDER);
}

static void follow(struct sz_series *series, const struct sz_pair *pair) {
  sz_signal(pair->peer);
  for (int i = 0; i < SZ_SERIES_EXCHANGES; i++) {
    sz_await_signal(pair->peer);
    series->receiver.exchanges[i].start_s = sz_now();
    series->receiver.exchanges[i].end_s = sz_now();
    sz_signal(pair->peer);
  }
  double now = sz_now();
  for (int i = 0; i < series->order.messages; i++) {
    struct sz_span *call = &series->receiver.calls[i];
    /* Every other receive waits for its message, and so keeps the late ones in step. */
    if (series->order.kind == SZ_LATE_RECEIVES && i % 2)
      now = sleep_from(now, 1.5 * series->order.sleep_s);
    call->start_s = now;
    sz_receive(pair->incoming, series->order.size_bytes, pair->peer, SZ_TAG_PAYLOAD);
    now = call->end_s = sz_now();
    if (can_stop_early(&series->order) && pair->incoming[0] == LAST)
      series->order.messages = i + 1;
  }
  sz_signal(pair->peer);
  sz_await_signal(pair->peer);
  sz_send(&series->receiver, times_bytes(series), pair->peer, SZ_TAG_ORDER);
}

void sz_series_take(struct sz_series *series, const struct sz_pair *pair,
                    const struct sz_connection *connection) {
  if (pair->leads)
    lead(series, pair, connection);
  else
    follow(series, pair);
}
