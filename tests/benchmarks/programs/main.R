# The benchmark of programs, stage by stage. `make benchmark ONLY=programs` runs both.
USAGE <- "Rscript tests/benchmarks/programs/main.R BUILD record|score FOLDER [PATTERN] [options]

record measures into FOLDER, and score simulates from it and writes FOLDER/scores.csv.
PATTERN selects by name, such as tcp-mpich/fft or 200mbit-openmpi/patterns. For score, the name
goes on with /source, /trace or /shm-trace."

parsed <- optparse::parse_args(
  positional_arguments = c(3, 4), convert_hyphens_to_underscores = TRUE,
  optparse::OptionParser(USAGE, list(
    optparse::make_option("--rounds", default = 5, help = "record: real runs of each case"),
    optparse::make_option(
      "--keep-campaigns",
      action = "store_true", default = FALSE, help = "record: do not calibrate"
    ),
    optparse::make_option(
      "--no-baselines",
      action = "store_true", default = FALSE, help = "score: leave out plain XML and SMPI's default"
    )
  ))
)
options <- parsed$options
stage <- match.arg(parsed$args[2], c("record", "score"))
pattern <- c(parsed$args, "")[4]
source("tests/support/setup.R")
use_build(parsed$args[1])
for (part in c("cases", "record", "score", "table")) {
  source(file.path("tests", "benchmarks", "programs", paste0(part, ".R")))
}
dir.create(parsed$args[3], showWarnings = FALSE, recursive = TRUE)
folder <- normalizePath(parsed$args[3])

if (stage == "record") {
  cases <- all_cases()
  cases <- cases[grepl(pattern, cases$name), ]
  if (!nrow(cases)) stop("no case matches '", pattern, "'", call. = FALSE)
  record(cases, folder, options$rounds, !options$keep_campaigns)
} else {
  scores <- score(pattern, folder, if (options$no_baselines) "simulated" else names(SIMULATORS))
  utils::write.csv(scores, file.path(folder, "scores.csv"), row.names = FALSE)
  print_scores(scores)
}
