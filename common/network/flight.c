#include "common/network/flight.h"

#include "common/network/token_bucket.h"

#include <math.h>

struct sz_flight sz_flight_plan(struct sz_departure departure) {
  double now_s = sz_engine.now_s();
  double spare_s = departure.transit_s + departure.added_latency_s - departure.load.alone_s;
  struct sz_flight flight = {.duration_s = departure.is_instant ? 0 : fmax(spare_s, 0),
                             .overlap_s = fmax(-spare_s, 0)};
  flight.earliest_s =
      sz_node_earliest_s(departure.from, departure.to, now_s, departure.hold_s, flight.duration_s);
  if (departure.route && sz_bucket_is_on(departure.route)) {
    double lone_s =
        fmin(departure.load.alone_s, departure.load.bytes / departure.route->bytes_per_s);
    flight.earliest_s = fmax(flight.earliest_s, now_s + lone_s + flight.duration_s);
    flight.duration_s = sz_bucket_flight_s(flight.duration_s, departure.added_latency_s);
  }
  return flight;
}
