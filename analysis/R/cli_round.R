# Not for users: `run` calls it while the benchmark waits between two rounds.
round_command <- function() {
  list(
    usage = "DIR ROUND", description = "Plans the next round of a campaign that is being measured.",
    options = list(), inputs = c(2, 2), run = run_round
  )
}

run_round <- function(inputs, options) {
  answer <- function(kind) file.path(inputs[1], sprintf(".round-%s.%s", inputs[2], kind))
  model <- suppressWarnings(fit_zoo_so_far(inputs[1]))
  if (is.null(model)) {
    write_plan(plan_rows(character(), numeric(), numeric(), 0, character()), answer("plan"))
    return(0L)
  }
  plan <- plan_follow_ups(model)
  if (isTRUE(model$precision$is_reached)) write_text("", answer("precise"))
  write_plan(plan, answer("plan"))
  message(sprintf(
    "planning: half of the pieces are known to %s, %s; %d ranges of sizes to follow up",
    format_percent(model$precision$typical), format_vaguest(known_pieces(model)), nrow(plan)
  ))
  0L
}
