#include "network/paths.h"

#include <math.h>

bool sz_paths_are_on(void) { return sz_parameters->between.pingpong.count > 0; }

enum sz_path sz_path_of(const struct sz_rank *from, const struct sz_rank *to) {
  return from->node == to->node && sz_parameters->inside.pingpong.count ? SZ_INSIDE : SZ_BETWEEN;
}

enum sz_mode sz_path_mode(enum sz_path path, double bytes) {
  if (bytes >= sz_path(path)->synchronous_from_bytes)
    return SZ_SYNCHRONOUS;
  return bytes >= sz_path(path)->detached_from_bytes ? SZ_DETACHED : SZ_EAGER;
}

struct sz_costs sz_path_costs(enum sz_path path, double bytes, double factor) {
  return sz_curves_costs(sz_path(path), bytes, factor);
}

struct sz_costs sz_curves_costs(const struct sz_path_parameters *curves, double bytes,
                                double factor) {
  const struct sz_curve *pingpong = &curves->pingpong;
  double one_way_s = sz_curve_s(pingpong, bytes);
  double per_byte_s = fmin(sz_curve_piece(pingpong, bytes)->slope_s_per_byte * bytes, one_way_s);
  return (struct sz_costs){
      .one_way_s = factor * one_way_s,
      .per_byte_s = factor * per_byte_s,
      .send_s = factor * sz_curve_s(&curves->send, bytes),
      .isend_s = factor * sz_curve_s(&curves->isend, bytes),
      .recv_s = factor * sz_curve_s(&curves->recv, bytes),
  };
}
