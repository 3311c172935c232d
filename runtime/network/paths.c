#include "network/paths.h"

#include <math.h>
#include <stddef.h>

static struct {
  struct sz_curves curves;
  double detached_from_bytes, synchronous_from_bytes;
} paths[SZ_PATH_COUNT];

static const char *const PATH_NAMES[] = {[SZ_BETWEEN] = "between", [SZ_INSIDE] = "inside"};

const struct sz_table *sz_path_table(enum sz_path path, const char *name) {
  return sz_parameters("%s.%s", PATH_NAMES[path], name);
}

double sz_path_parameter(enum sz_path path, const char *name, double if_absent) {
  const struct sz_table *table = sz_path_table(path, name);
  return table ? table->numbers[0] : if_absent;
}

struct sz_curves sz_path_curves(const char *prefix, enum sz_path path) {
  return (struct sz_curves){
      .pingpong = sz_parameters("%s%s.pingpong", prefix, PATH_NAMES[path]),
      .send = sz_parameters("%s%s.send", prefix, PATH_NAMES[path]),
      .isend = sz_parameters("%s%s.isend", prefix, PATH_NAMES[path]),
      .recv = sz_parameters("%s%s.recv", prefix, PATH_NAMES[path]),
  };
}

void sz_paths_open(void) {
  for (enum sz_path path = 0; path < SZ_PATH_COUNT; path++) {
    paths[path].curves = sz_path_curves("", path);
    paths[path].detached_from_bytes = sz_path_parameter(path, "detached_from_bytes", INFINITY);
    paths[path].synchronous_from_bytes =
        sz_path_parameter(path, "synchronous_from_bytes", INFINITY);
  }
}

bool sz_paths_are_on(void) { return paths[SZ_BETWEEN].curves.pingpong != NULL; }

enum sz_path sz_path_of(const struct sz_rank *from, const struct sz_rank *to) {
  return from->node == to->node && paths[SZ_INSIDE].curves.pingpong ? SZ_INSIDE : SZ_BETWEEN;
}

enum sz_mode sz_path_mode(enum sz_path path, double bytes) {
  if (bytes >= paths[path].synchronous_from_bytes)
    return SZ_SYNCHRONOUS;
  return bytes >= paths[path].detached_from_bytes ? SZ_DETACHED : SZ_EAGER;
}

struct sz_costs sz_path_costs(enum sz_path path, double bytes, double factor) {
  return sz_curves_costs(&paths[path].curves, bytes, factor);
}

struct sz_costs sz_curves_costs(const struct sz_curves *curves, double bytes, double factor) {
  const struct sz_table *pingpong = curves->pingpong;
  double one_way_s = sz_curve_s(pingpong, bytes);
  double per_byte_s = fmin(sz_cell(pingpong, sz_row_at(pingpong, bytes), 2) * bytes, one_way_s);
  return (struct sz_costs){
      .one_way_s = factor * one_way_s,
      .per_byte_s = factor * per_byte_s,
      .send_s = factor * sz_curve_s(curves->send, bytes),
      .isend_s = factor * sz_curve_s(curves->isend, bytes),
      .recv_s = factor * sz_curve_s(curves->recv, bytes),
  };
}
