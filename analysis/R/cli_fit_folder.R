# `fit` with one input.

default_output <- function(input) {
  if (is_campaign(input)) {
    return(input)
  }
  name <- basename(normalizePath(input, mustWork = FALSE))
  file.path("results", tools::file_path_sans_ext(name))
}

# Fits, exports and describes. Gives the `output` and its smpirun `line`; NULL without a zoo.
fit_folder <- function(input, options) {
  output <- options[["output"]] %||% default_output(input)
  in_place <- is_campaign(input) && same_folder(input, output)
  if (!in_place && holds_campaign(output)) {
    refuse("%s already holds a campaign: choose another folder with -o", output)
  }
  steering <- parse_steering_flags(options)
  nodes <- whole_option(options[["nodes"]], "--nodes", 1, MOST_NODES)
  per_node <- whole_option(options[["ranks-per-node"]], "--ranks-per-node", 1, MOST_RANKS_PER_NODE)
  machine <- parse_machine_flags(options)
  campaign <- read_campaign(input, parse_import_flags(options))
  campaign <- with_given_capture(campaign, options[["pcap"]])
  summaries <- experiment_summaries(campaign)
  if (is.null(campaign$zoo)) {
    if (!in_place) save_campaign(campaign, output)
    write_summaries(summaries, campaign, output)
    writeLines(c(format_summaries(summaries, campaign), "No zoo ran, so there is no platform."))
    write_folder_guide(output)
    return(NULL)
  }
  model <- fit_campaign(campaign, steering$pin, steering$forbid, steering$precision, summaries)
  model <- with_machine_flags(model, machine, campaign, options)
  topology <- model_topology(model, nodes, per_node)
  model$findings <- c(model$findings, topology$findings)
  model <- with_sentences(model)
  for (caveat in model$caveats) caution("%s", caveat)
  line <- write_export(model, topology, output, nodes, per_node, isTRUE(options[["noisy"]]))
  if (!in_place) save_campaign(campaign, output)
  # These spoke of the platform that was just replaced.
  unlink(file.path(output, c("validation.csv", "validation-patterns.csv", "validation.png")))
  plan <- offer_plan(campaign, model, output)
  write_summaries(summaries, campaign, output)
  write_folder_guide(output)
  writeLines(c(format_import(campaign, model), if (is_verbose(options)) {
    c(format(model), plan, "", format_summaries(summaries, campaign), format_sharing(model))
  } else {
    has_goal <- !is.null(model$precision$goal)
    c(format_network(campaign, model), format_steering(model, has_goal), if (has_goal) plan)
  }, format_machine(model, topology)))
  list(output = output, line = line)
}

run_fit <- function(input, options) {
  fitted <- fit_folder(input, options)
  if (!is.null(fitted)) {
    writeLines(c(
      "",
      sprintf("Wrote model.json, platform.xml, hostfile and cfg-flags.txt to %s", fitted$output),
      sprintf("Prove the platform with: smpi-zoo validate %s", shell_word(fitted$output)),
      offer_simulation(fitted$output, fitted$line)
    ))
  }
  0L
}
