# Options whose effect depends on the route. On an example's, the user's links are unknown.
route_findings <- function(route, effective, is_example) {
  doubt <- function(code, name, ...) {
    found <- finding(code, "doubt", is_default = !name %in% effective$name, ...)
    at_option(found, effective, name)
  }
  number <- function(name, default) simgrid_number(setting_value(effective, name, default))
  window_bytes <- number("network/TCP-gamma", DEFAULT_WINDOW_BYTES)
  cap <- window_bytes / (2 * route$latency_s)
  bandwidth <- route$bandwidth_bytes_per_s
  precision_s <- number("surf/precision", NA)
  c(
    if (is_example && !setting_value(effective, "network/crosstraffic") %in% SWITCH_OFF) {
      doubt("possible_crosstraffic", "network/crosstraffic")
    } else if (route$crosstraffic_slowdown > 0.005) {
      doubt("crosstraffic", "network/crosstraffic", slowdown = route$crosstraffic_slowdown)
    },
    if (is.finite(bandwidth) && isTRUE(cap > 0 && cap < 0.995 * bandwidth)) {
      doubt("window", "network/TCP-gamma", size_bytes = window_bytes, cap = cap, rate = bandwidth)
    },
    if (route$latency_s > 0 && isTRUE(precision_s > route$latency_s / 10)) {
      doubt("coarse_precision", "surf/precision", time_s = precision_s, latency_s = route$latency_s)
    }
  )
}
