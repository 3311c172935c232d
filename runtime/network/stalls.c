#include "network/stalls.h"

#include "common/parameters.h"

double sz_stalls_delay_s(enum sz_path path, double bytes) {
  return sz_path(path)->stalls.is_given ? sz_curve_s(&sz_path(path)->stalls.delay, bytes) : 0;
}
