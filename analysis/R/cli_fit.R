fit_command <- function() {
  list(
    usage = "INPUT [options]",
    description = paste(
      "Fits a model and exports it as a SimGrid platform. INPUT is a campaign; the output of",
      "\nosu_latency, IMB PingPong or NetPIPE; platform-calibration's prefix, folder or zip archive;",
      "or a\nplain table of sizes and times."
    ),
    options = c(list(option(
      c("-o", "--output"), "DIR",
      "a new campaign to write (default: the campaign itself, or results/NAME for other files)"
    )), import_flags()),
    inputs = c(1, 1),
    run = run_fit
  )
}

same_folder <- function(one, other) {
  identical(normalizePath(one, mustWork = FALSE), normalizePath(other, mustWork = FALSE))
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
  campaign <- read_campaign(input, parse_import_flags(options))
  model <- fit_model(campaign)
  for (caveat in model$caveats) caution("%s", caveat)
  line <- export_platform(model, output)
  if (!in_place) save_campaign(campaign, output)
  # These spoke of the platform that was just replaced.
  unlink(file.path(output, c("validation.csv", "validation.png")))
  writeLines(c(
    format_import(campaign, model), format(model), "",
    sprintf("Wrote model.json, platform.xml, hostfile and cfg-flags.txt to %s", output),
    "Simulate your program, built with smpicc, with:", paste0("  ", line)
  ))
  0L
}
