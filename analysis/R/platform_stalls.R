# The mechanism `stalls`. They were counted on the zoo's path, for messages up to a size; a larger
# one stalls as long as that.
stalls_mechanism <- function(model) {
  if (length(model$stalls)) {
    path_tables(model, function(path) {
      delay <- scaled_curve(path$curves$pingpong, stall_slowdown(model$stalls) - 1)
      largest <- new_curve(0, curve_time(delay, STALLS_BELOW_BYTES), 0)
      list(stalls.delay = joined_curve(delay, largest, STALLS_BELOW_BYTES))
    }, c("between", if (is_one_node(model)) "inside"))
  }
}
