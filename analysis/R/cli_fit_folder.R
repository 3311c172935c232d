# `fit` with one input.

default_output <- function(input) {
  if (is_campaign(input)) {
    return(input)
  }
  name <- basename(normalizePath(input, mustWork = FALSE))
  file.path("results", tools::file_path_sans_ext(name))
}

# A model that cannot be read is what a new fit mends.
last_model <- function(input) {
  if (is_campaign(input)) tryCatch(load_model(input), smpizoo_error = function(condition) NULL)
}

# Gives what say_fit() needs. Without a zoo, it has no `model`.
write_fit <- function(input, output, options) {
  in_place <- is_campaign(input) && same_folder(input, output)
  if (!in_place) require_no_campaign(output)
  steering <- parse_steering_flags(options)
  nodes <- whole_option(options[["nodes"]], "--nodes", 1, MOST_NODES)
  per_node <- whole_option(options[["ranks-per-node"]], "--ranks-per-node", 1, MOST_RANKS_PER_NODE)
  machine <- parse_machine_flags(options)
  campaign <- read_campaign(input, parse_import_flags(options))
  campaign <- with_given_capture(campaign, options[["pcap"]])
  summaries <- experiment_summaries(campaign)
  write_campaign <- function(draft, model = NULL) {
    if (!in_place) {
      require_no_campaign(output) # a run may have come and gone during the fit
      save_campaign(campaign, draft)
    }
    if (can_follow_up(campaign, model)) {
      write_plan(plan_follow_ups(model), file.path(draft, "plan.csv"))
    }
    write_summaries(summaries, campaign, draft)
    write_folder_guide(draft, coming_files(draft, output))
  }
  if (is.null(campaign$zoo)) {
    write_folder(output, write_campaign)
    return(list(campaign = campaign, summaries = summaries))
  }
  model <- fit_campaign(campaign, steering$pin, steering$forbid, steering$precision, summaries)
  last <- last_model(input)
  model <- with_machine_flags(model, machine, campaign, options, last)
  if (length(unlist(last$constraints)) && !length(c(steering$pin, steering$forbid))) {
    caution("the last fit's --pin and --forbid no longer hold: give them again to keep them")
  }
  model <- tune_collectives(model, summaries$fullnode)
  topology <- model_topology(model, nodes, per_node)
  model$findings <- c(model$findings, topology$findings)
  for (caveat in caveats(model)) caution("%s", caveat)
  noisy <- isTRUE(options[["noisy"]])
  ranks <- write_export(model, topology, output, nodes, per_node, noisy, function(draft) {
    write_campaign(draft, model)
  }, source = input)
  list(
    campaign = campaign, summaries = summaries, model = model, topology = topology, ranks = ranks
  )
}

# Gives the `output` and its smpirun `line`; NULL without a zoo.
say_fit <- function(fit, output, options) {
  campaign <- fit$campaign
  summaries <- fit$summaries
  model <- fit$model
  if (is.null(model)) {
    writeLines(c(format_summaries(summaries, campaign), "No zoo ran, so there is no platform."))
    return(NULL)
  }
  for (sentence in say_fast_streams(model)) caution("%s; `simulate` has them right", sentence)
  plan <- offer_plan(campaign, model, output)
  writeLines(c(format_import(campaign, model), if (is_verbose(options)) {
    c(format(model), plan, "", format_summaries(summaries, campaign), format_sharing(model))
  } else {
    has_goal <- !is.null(model$precision$goal)
    c(format_network(campaign, model), format_steering(model, has_goal), if (has_goal) plan)
  }, format_fullnode(model, is_verbose(options)), format_machine(model, fit$topology)))
  list(output = output, line = smpirun_line(output, fit$ranks))
}

fit_folder <- function(input, options) {
  output <- options[["output"]] %||% default_output(input)
  fit <- write_fit(input, output, options)
  say_fit(fit, output, options)
}

say_next_steps <- function(fitted) {
  if (!is.null(fitted)) {
    writeLines(c(
      "",
      sprintf("Wrote model.json, platform.xml, hostfile and cfg-flags.txt to %s", fitted$output),
      sprintf("Prove the platform with: smpi-zoo validate %s", shell_word(fitted$output)),
      offer_simulation(fitted$output, fitted$line)
    ))
  }
}
