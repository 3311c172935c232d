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
    format_constraints(model$constraints), model$precision$sentences, model$steadiness$sentences
  ))
}
