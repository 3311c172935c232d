fit_command <- function() {
  list(
    usage = "INPUT... [options]",
    description = paste(
      sep = "\n",
      "Fits a model and exports it as a SimGrid platform. INPUT is a campaign; the output of",
      "osu_latency, IMB, NetPIPE, perftest, fi_pingpong or SKaMPI; platform-calibration's prefix,",
      "folder or zip archive; or a plain table of sizes and times. Several inputs, or the",
      "campaigns in INPUT/runs/, are pooled: a slow node or pair is named and left out."
    ),
    options = c(list(option(
      c("-o", "--output"), "DIR",
      "a new campaign to write (default: the campaign itself, or results/NAME for other files)"
    ), option(
      "--pcap", "FILE", "a pcap or pcapng capture that someone took while ping ran"
    )), platform_flags(), machine_flags(), memory_flags(), steering_flags(), import_flags(), list(
      verbose_flag()
    )),
    inputs = c(1, Inf),
    run = fit_inputs
  )
}

fit_inputs <- function(inputs, options) {
  fits <- write_fits(inputs, options[["output"]], fit_request(options))
  if (is_one_campaign(inputs)) {
    say_next_steps(say_fit(fits[[1]], names(fits), options))
  } else {
    Map(say_pool, fits, names(fits), MoreArgs = list(options, is_alone = length(fits) == 1))
  }
  if (length(fits) > 1) {
    writeLines(c(
      "Runs with other settings are never averaged. Each setting has its campaign and platform:",
      paste0("  ", names(fits)), "`smpi-zoo compare` says where two of them differ."
    ))
  }
  as.integer(any(vapply(fits, is.null, TRUE)))
}

say_pool <- function(fit, folder, options, is_alone) {
  pool <- read_pool(folder)
  writeLines(c(if (is_verbose(options)) format_pool(pool) else pool_sentences(pool), ""))
  if (!is.null(fit)) {
    fit$campaign$path <- folder # it was fitted in a draft
    say_next_steps(say_fit(fit, folder, options))
  }
  if (!is_alone) writeLines("")
}

# Gives the `output`, its smpirun `line` and the number of `lines_said`; NULL without a zoo.
say_fit <- function(fit, output, options, most_lines = Inf) {
  campaign <- fit$campaign
  summaries <- fit$summaries
  model <- fit$model
  if (is.null(model)) {
    writeLines(c(format_summaries(summaries, campaign), "No zoo ran, so there is no platform."))
    return(NULL)
  }
  for (sentence in say_fast_streams(model)) caution("%s; `simulate` has them right", sentence)
  plan <- offer_plan(campaign, model, output)
  lines <- c(format_import(campaign, model), if (is_verbose(options)) {
    c(format(model), plan, "", format_summaries(summaries, campaign), format_sharing(model))
  } else {
    has_goal <- !is.null(model$precision$goal)
    c(
      format_network(campaign, model), format_paragraph(say_memory(model[["memory"]]), 0),
      format_steering(model, has_goal), if (has_goal) plan
    )
  }, format_fullnode(model, is_verbose(options)), format_machine(model, fit$topology))
  if (!is_verbose(options)) lines <- within_lines(lines, most_lines)
  writeLines(lines)
  list(output = output, line = smpirun_line(output, fit$ranks), lines_said = length(lines))
}

say_next_steps <- function(fitted) {
  if (!is.null(fitted)) {
    writeLines(c(
      "",
      sprintf("Wrote platform.xml, platform-s4u.xml, hostfile and model.json to %s", fitted$output),
      sprintf("Validate the platform with: smpi-zoo validate %s", shell_word(fitted$output)),
      offer_simulation(fitted$output, fitted$line)
    ))
  }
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
    "or, less accurately, on platform.xml alone:", paste0("  ", line),
    if (file.exists(noisy_file(output, "so"))) {
      noisy <- campaign_smpirun_line(output, load_model(output), "platform-noisy.so")
      c("or with noise, drawn from $SMPI_ZOO_SEED:", paste0("  ", noisy))
    }
  )
}
