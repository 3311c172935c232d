# What `fit` suggests as the next step.

# Another tool's samples cannot be followed up: it times other things.
can_follow_up <- function(campaign, model) {
  !is.null(campaign$metadata$zoo[["Seed"]]) && !is.null(model$uncertainty)
}

offer_plan <- function(campaign, model, output) {
  path <- file.path(output, "plan.csv")
  if (can_follow_up(campaign, model) && !isTRUE(model$precision$is_reached)) {
    c(
      "To measure where the model is least sure, and fit both campaigns together:",
      sprintf(
        "  smpi-zoo measure --only zoo --plan %s -o MORE && smpi-zoo fit %s MORE -o BOTH",
        shell_word(path), shell_word(output)
      )
    )
  }
}

# `line` is the smpirun line, which scripts read.
offer_simulation <- function(output, line) {
  c(
    "Simulate your program, built with smpicc, with:", paste0("  ", simulate_line(output)),
    "or on the plain platform, which knows less, with:", paste0("  ", line),
    if (file.exists(noisy_file(output, "so"))) {
      noisy <- campaign_smpirun_line(output, load_model(output), "platform-noisy.so")
      c("or with noise, drawn from $SMPI_ZOO_SEED:", paste0("  ", noisy))
    }
  )
}
