# How sure a model is: its constraints, its precision, and the steadiness of the machine.

format_constraints <- function(constraints) {
  if (is.null(constraints)) {
    return(NULL)
  }
  from <- format_whole(constraints$from_bytes)
  what <- ifelse(
    constraints$kind == "pin", sprintf("pinned at %s B", from),
    sprintf("forbidden from %s to %s B", from, format_whole(constraints$to_bytes))
  )
  whose <- vapply(split(constraints$operation, factor(what, unique(what))), toString, "")
  sprintf("Breakpoint %s for %s.", names(whose), whose)
}

format_certainty <- function(model) {
  format_paragraph(indent = 0, c(
    format_constraints(model$constraints), precision_sentences(model),
    if (!is.null(model$steadiness)) steadiness_sentences(model$steadiness)
  ))
}

format_goal <- function(pieces, goal, ended_by) {
  missed <- sum(vagueness(pieces) > goal)
  aim <- sprintf("The goal of %g%%", 100 * goal)
  if (missed == 0) {
    early <- if (identical(ended_by, "precision")) ", and the measuring stopped there" else ""
    return(sprintf("%s was reached%s.", aim, early))
  }
  sprintf(
    "%s was not reached%s: %d of %d pieces miss it.", aim,
    switch(ended_by %||% "",
      budget = " before the budget ended",
      samples = " before the campaign was full",
      ""
    ), missed, nrow(pieces)
  )
}

format_vaguest <- function(pieces) {
  worst <- pieces[which.max(vagueness(pieces)), ]
  where <- sprintf("%s, %s", worst$operation, format_range(worst))
  if (is.na(worst$precision)) {
    return(sprintf("one piece has too few samples to tell (%s)", where))
  }
  sprintf("the vaguest to %s (%s)", format_percent(worst$precision), where)
}

format_span <- function(from_s, to_s) {
  digits <- clamp(1 - floor(log10(pmax(to_s - from_s, 1e-6))), 0, 6)
  sprintf("%.*f to %.*f s", digits, from_s, digits, to_s)
}

precision_sentences <- function(model) {
  precision <- model$precision
  # A model of format version 1 says why its measuring ended in these words alone.
  if (is.null(precision) || !is.null(precision$sentences)) {
    return(precision$sentences)
  }
  pieces <- known_pieces(model)
  follow_ups <- sum(vapply(model$samples, function(counts) counts$follow_ups %||% 0, 1))
  c(
    sprintf(
      "Precision (95%% confidence%s): half of the pieces are known to %s or better, %s.",
      if (follow_ups) sprintf(", with %.0f follow-up samples", follow_ups) else "",
      format_percent(median(pieces$precision, na.rm = TRUE)), format_vaguest(pieces)
    ),
    if (!is.null(precision$goal)) format_goal(pieces, precision$goal, precision$ended_by)
  )
}

say_drift <- function(drift) {
  sprintf(
    "Drift: %s took %s longer from %s than from %s.", drift$messages,
    format_percent(drift$slowdown), format_span(drift$from_s, drift$to_s),
    format_span(drift$fast_from_s, drift$fast_to_s)
  )
}

say_disturbances <- function(episodes) {
  by_class <- split(episodes, factor(episodes$messages, MESSAGE_CLASSES), drop = TRUE)
  vapply(by_class, function(episodes) {
    worst <- episodes[which.max(abs(log1p(episodes$slowdown))), ]
    sprintf(
      "Disturbance: %s met %s of the %s; from %s they took %s %s.",
      if (nrow(episodes) > 1) paste(nrow(episodes), "episodes") else "an episode",
      format_percent(sum(episodes$part)), worst$messages, format_span(worst$from_s, worst$to_s),
      format_percent(abs(worst$slowdown)), if (worst$slowdown > 0) "longer" else "less time"
    )
  }, "", USE.NAMES = FALSE)
}

steadiness_sentences <- function(steadiness) {
  if (is.null(steadiness$drift)) {
    return("Drift was not looked for: that takes more timed samples.")
  }
  sentences <- c(
    if (NROW(steadiness$drift)) say_drift(steadiness$drift),
    if (NROW(steadiness$bursts)) say_disturbances(steadiness$bursts)
  )
  sentences %||% "Steady: the ping-pongs show no drift and no disturbance."
}
