# How well the model is known, in a few numbers.

fitted_operations <- function(model) names(model$samples)

# The errors of each piece, with its operation and its measured sizes. Another tool's summary has no
# samples to judge by, and gives NA.
known_pieces <- function(model, operations = fitted_operations(model)) {
  bind_rows(lapply(operations, function(operation) {
    curve <- model$curves[[operation]]
    pieces <- model$uncertainty[[operation]]$pieces %||%
      c(lapply(line_errors(NULL), function(none) NA), precision = NA)
    data.frame(
      operation,
      piece = seq_len(nrow(curve)), piece_ends(curve, model$range_bytes), curve[-1],
      lapply(pieces[names(pieces) != "from_bytes"], as.numeric)
    )
  }))
}

check_precision <- function(precision) {
  is_sound <- is.numeric(precision) && length(precision) == 1 &&
    isTRUE(precision >= 0.01 && precision <= 100)
  if (!is.null(precision) && !is_sound) {
    refuse_usage("the precision is a percentage from 0.01 to 100, not '%s'", toString(precision))
  }
  precision
}

# A piece with too few samples for an interval is the vaguest of all.
vagueness <- function(pieces) ifelse(is.na(pieces$precision), Inf, pieces$precision)

# `precision` is the goal in percent; without it, the one that the campaign was measured for.
judge_precision <- function(model, metadata, precision) {
  if (is.null(model$uncertainty)) {
    return(NULL)
  }
  pieces <- known_pieces(model)
  goal <- (precision %||% metadata_number(metadata, "Precision-Goal-Percent", NA)) / 100
  c(
    list(worst = max(pieces$precision), typical = median(pieces$precision, na.rm = TRUE)),
    if (!is.na(goal)) list(goal = goal, is_reached = all(vagueness(pieces) <= goal)),
    ended_by = metadata[["Ended-By"]]
  )
}
