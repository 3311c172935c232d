# The two paths that a message can take: between nodes, and inside one.

scaled_curve <- function(curve, fixed, per_byte = fixed) {
  new_curve(curve$from_bytes, fixed * curve$intercept_s, per_byte * curve$slope_s_per_byte)
}

# `below` up to a size, and `above` from there.
joined_curve <- function(below, above, from_bytes) {
  if (!is.finite(from_bytes)) {
    return(below)
  }
  above <- above[piece_at(above, from_bytes):nrow(above), ]
  above$from_bytes[1] <- from_bytes
  bind_rows(list(below[below$from_bytes < from_bytes, ], above))
}

assumed_inside <- function(model) {
  pingpong <- model$inside$pingpong
  from_bytes <- model$thresholds$synchronous_from_bytes
  part <- scaled_curve(pingpong, ASSUMED_OVERHEAD_PART)
  waits <- joined_curve(part, pingpong, from_bytes)
  isend <- joined_curve(part, new_curve(0, curve_time(part, 0), 0), from_bytes)
  list(
    curves = list(pingpong = pingpong, send = waits, isend = isend, recv = waits),
    thresholds = list(detached_from_bytes = from_bytes, synchronous_from_bytes = from_bytes)
  )
}

# What is known of messages `between` nodes and `inside` one: their `curves` and `thresholds`, and
# their part of each of PATH_FEATURES.
model_paths <- function(model) {
  paths <- own_paths(model)
  if (!is.null(model[["what_if"]])) {
    measured <- own_paths(as_measured(model))
    paths$inside <- measured$inside %||% measured$between
  }
  paths
}

own_paths <- function(model) {
  features <- function(path) Map(\(name) model[[name]][[path]], PATH_FEATURES)
  pair <- c(model[c("curves", "thresholds")], features("between"), bursts = list(model$bursts))
  inside <- model$inside
  Filter(length, list(between = pair, inside = if (is_one_node(model)) {
    pair
  } else if (!is.null(inside$send)) {
    from_bytes <- inside$synchronous_from_bytes
    thresholds <- list(detached_from_bytes = from_bytes, synchronous_from_bytes = from_bytes)
    c(list(curves = inside[OPERATIONS], thresholds = thresholds), features("inside"))
  } else if (!is.null(inside)) {
    assumed_inside(model)
  }))
}

# `tables_of(path)` for both paths.
path_tables <- function(model, tables_of, names = c("between", "inside")) {
  paths <- model_paths(model)
  paths <- paths[intersect(names, names(paths))]
  do.call(c, unname(Map(function(name, path) prefixed(name, tables_of(path)), names(paths), paths)))
}
