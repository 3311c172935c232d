#include "common/network/costs.h"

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

struct sz_costs sz_eager_costs(enum sz_path path, struct sz_costs costs) {
  if (sz_path(path)->processor.overlaps)
    return costs;
  double room_s = costs.one_way_s;
  costs.send_s = fmin(costs.send_s, fmax(room_s / 2, room_s - costs.recv_s));
  costs.recv_s = fmin(costs.recv_s, room_s - costs.send_s);
  return costs;
}

struct sz_load sz_link_load(double bytes, double per_byte_s, double bytes_per_s) {
  double burst_bytes = sz_parameters->bursts.bytes;
  if (burst_bytes == 0 && sz_parameters->sharing.is_paced != 0)
    bytes = fmax(bytes, per_byte_s * bytes_per_s);
  return (struct sz_load){bytes, fmax(bytes - burst_bytes, 0) / bytes_per_s};
}
