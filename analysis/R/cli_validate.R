validate_command <- function() {
  list(
    usage = "DIR [options]",
    description = paste(
      "Replays a campaign in SimGrid, and gives a verdict on what `simulate` runs: good, usable or",
      "bad.\nExits with 1 on bad."
    ),
    options = list(
      option("--platform", "FILE", "judge this file alone instead, with no runtime"),
      option("--hostfile", "FILE", "the platform's hosts that stand for the measured ones"),
      verbose_flag()
    ),
    inputs = c(1, 1),
    run = run_validate
  )
}

require_stored_campaign <- function(path) {
  require_folder(path)
  if (!is_campaign(path)) refuse("%s holds no campaign: `smpi-zoo run` or `fit` makes one", path)
}

run_validate <- function(path, options, most_lines = SCREEN_LINES) {
  require_stored_campaign(path)
  campaign <- read_campaign(path)
  is_own <- is.null(options[["platform"]])
  # Someone else's platform can be judged on a campaign that was never fitted.
  needs_fit <- !is_own && !file.exists(file.path(path, "model.json"))
  model <- if (needs_fit) fit_model(campaign) else read_model(path)
  validation <- validate(campaign, model, options[["platform"]], options[["hostfile"]])
  if (is_own && file.access(path, 2) == 0) {
    write_table(validation$errors, file.path(path, "validation.csv"))
    if (NROW(validation$patterns)) {
      write_table(validation$patterns, file.path(path, "validation-patterns.csv"))
    }
    keep_validation(validation, path)
    save_plot(plot(validation), file.path(path, "validation.png"))
    write_folder_guide(path)
  }
  writeLines(
    if (is_verbose(options)) format(validation) else format_judgement(validation, most_lines)
  )
  as.integer(validation$verdict == "bad")
}
