# What `fit` suggests as the next step.

# Writes plan.csv, and returns the lines that say what to do with it. Another tool's samples cannot
# be followed up: it times other things.
offer_plan <- function(campaign, model, output) {
  if (is.null(campaign$metadata$zoo[["Seed"]]) || is.null(model$uncertainty)) {
    return(NULL)
  }
  path <- file.path(output, "plan.csv")
  write_plan(plan_follow_ups(model), path)
  if (!isTRUE(model$precision$is_reached)) {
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
    "Simulate your program, built with smpicc, with:", paste0("  ", line),
    if (file.exists(noisy_file(output, "so"))) {
      noisy <- campaign_smpirun_line(output, load_model(output), "platform-noisy.so")
      c("or with noise, drawn from $SMPI_ZOO_SEED:", paste0("  ", noisy))
    }
  )
}
