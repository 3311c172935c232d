# The mechanisms of the transfers experiment. Where one is absent, the runtime derives its costs
# from those of messages and copies, and counts their time as assumed.

transfers_mechanisms <- function() {
  as_measured <- function(feature) {
    function(model) path_tables(model, \(path) prefixed(feature, path[[feature]]))
  }
  c(
    Map(as_measured, c("window", "nonblocking", "neighbourhood", "packing", "eager_buffer")),
    buffered = buffered_mechanism
  )
}

# The model holds points, not a curve, which a faster network would scale.
buffered_mechanism <- function(model) {
  path_tables(model, function(path) {
    copies <- path$buffered$copies %||% return(NULL)
    list(buffered.copy = curve_between(c(0, copies$size_bytes), c(0, copies$time_s)))
  })
}
