#include "network/delays.h"

#include "network/latency.h"

/* An RTS, a CTS and the data. What a message takes beyond them is due to its bytes. */
static const double MOST_CROSSINGS = 3;

static double empty_message_s(bool is_inside) {
  static double known_s[2];
  if (known_s[is_inside] == 0)
    known_s[is_inside] = sz_path_costs(sz_path_between(0, !is_inside), 0, 1).one_way_s;
  return known_s[is_inside];
}

struct sz_tariff sz_tariff_of(const struct sz_rank *from, const struct sz_rank *to,
                              const struct sz_costs *costs, double factor) {
  bool is_inside = from->node == to->node;
  double fixed_s = costs->one_way_s - costs->per_byte_s;
  double most_s = MOST_CROSSINGS * factor * empty_message_s(is_inside);
  fixed_s = fixed_s < 0 ? 0 : fixed_s < most_s ? fixed_s : most_s;
  return (struct sz_tariff){costs->one_way_s > 0 ? (float)(1 - fixed_s / costs->one_way_s) : 0,
                            is_inside};
}

void sz_delays_account(struct sz_moment *moment, struct sz_passage passage) {
  bool is_inside = moment->tariff.is_inside;
  sz_moment_pay(moment, passage.sent_s);
  if (!moment->has_left)
    moment->left_s = moment->date_s;
  moment->has_left = true;
  sz_moment_pass(moment, SZ_SHARE_UPLINK, passage.sent_s + passage.uplink_s);
  sz_moment_pass(moment, is_inside ? SZ_SHARE_INSIDE_BANDWIDTH : SZ_SHARE_BANDWIDTH,
                 passage.sent_s + passage.on_links_s);
  double crossed_s =
      moment->date_s + empty_message_s(is_inside) + sz_latency_added_s(passage.route);
  sz_moment_pass(moment, is_inside ? SZ_SHARE_INSIDE_LATENCY : SZ_SHARE_LATENCY,
                 crossed_s < passage.landing_s ? crossed_s : passage.landing_s);
  sz_moment_pay(moment, passage.landing_s);
  double route_s = sz_parameters->explanation.route_s;
  if (!is_inside && !passage.is_instant)
    moment->latencies += route_s > 0 ? passage.route->latency_s / route_s : 1;
}
