fit_command <- function() {
  list(
    usage = "INPUT... [options]",
    description = paste(
      sep = "\n",
      "Fits a model and exports it as a SimGrid platform. INPUT is a campaign; the output of",
      "osu_latency, IMB PingPong or NetPIPE; platform-calibration's prefix, folder or zip archive;",
      "or a plain table of sizes and times. Several inputs, or the campaigns in INPUT/runs/, are",
      "pooled: the spread between them is shown, and a slow node or pair is named and left out."
    ),
    options = c(list(option(
      c("-o", "--output"), "DIR",
      "a new campaign to write (default: the campaign itself, or results/NAME for other files)"
    ), option(
      "--pcap", "FILE", "a pcap or pcapng capture that someone took while ping ran"
    )), platform_flags(), steering_flags(), import_flags()),
    inputs = c(1, Inf),
    run = fit_inputs
  )
}

platform_flags <- function() {
  list(
    option("--nodes", "N", "scale the platform to N nodes (default: the measured ones)"),
    option("--ranks-per-node", "K", "give each node K cores and K lines of the hostfile"),
    noisy_flag()
  )
}

# The experiments beside the zoo write their summaries, and return what they have to say.
summarise_experiments <- function(campaign, path) {
  summaries <- list(write_ping_summary, write_captured_summary, write_jumbo_summary)
  unlist(lapply(summaries, function(summarise) {
    lines <- summarise(campaign, path)
    if (length(lines)) c(lines, "")
  }))
}

default_output <- function(input) {
  if (is_campaign(input)) {
    return(input)
  }
  name <- basename(normalizePath(input, mustWork = FALSE))
  file.path("results", tools::file_path_sans_ext(name))
}

run_fit <- function(input, options) {
  output <- options[["output"]] %||% default_output(input)
  in_place <- is_campaign(input) && same_folder(input, output)
  if (!in_place && holds_campaign(output)) {
    refuse("%s already holds a campaign: choose another folder with -o", output)
  }
  steering <- parse_steering_flags(options)
  nodes <- whole_option(options[["nodes"]], "--nodes", 1, MOST_NODES)
  per_node <- whole_option(options[["ranks-per-node"]], "--ranks-per-node", 1, MOST_RANKS_PER_NODE)
  campaign <- read_campaign(input, parse_import_flags(options))
  campaign <- with_given_capture(campaign, options[["pcap"]])
  if (is.null(campaign$zoo)) {
    if (!in_place) save_campaign(campaign, output)
    writeLines(c(summarise_experiments(campaign, output), "No zoo ran, so there is no platform."))
    return(0L)
  }
  model <- fit_model(campaign, steering$pin, steering$forbid, steering$precision)
  for (caveat in model$caveats) caution("%s", caveat)
  line <- export_platform(model, output, nodes, per_node, isTRUE(options[["noisy"]]))
  if (!in_place) save_campaign(campaign, output)
  # These spoke of the platform that was just replaced.
  unlink(file.path(output, c("validation.csv", "validation-patterns.csv", "validation.png")))
  numbers <- five_numbers(model)$text
  writeLines(c(
    format_import(campaign, model), format(model), offer_plan(campaign, model, output), "",
    summarise_experiments(campaign, output), format_sharing(model), "",
    sprintf("Wrote model.json, platform.xml, hostfile and cfg-flags.txt to %s", output),
    sprintf("In short: a latency of %s, and a bandwidth of %s.", numbers[1], numbers[2]),
    "Simulate your program, built with smpicc, with:", paste0("  ", line), offer_noisy(output, line)
  ))
  0L
}
