# Reads a configuration as users ship it: a platform, a <config> alone, a list of options, or a
# script. Each holds one run of SimGrid or several.

MOST_SETTINGS <- 5000
MOST_SMPIRUNS <- 100

# `platform` and `hostfile` are as the run names them. `unknown` are the words before the program
# that only a shell could work out, and `cut_line` is where a bare semicolon ends the command.
new_simgrid_run <- function(settings = new_settings(), line = NA, platform = NULL, hostfile = NULL,
                            unknown = character(), cut_line = NULL) {
  list(
    settings = settings, line = line, platform = platform, hostfile = hostfile, unknown = unknown,
    cut_line = cut_line
  )
}

# The runs that `path` describes; NULL if it is a platform.
read_simgrid_runs <- function(path) {
  lines <- read_text(path)
  has <- function(pattern) any(grepl(pattern, lines, perl = TRUE))
  is_xml <- isTRUE(grepl("^\\s*<", lines[grepl("\\S", lines)][1]))
  is_script <- !is_xml && has("--cfg=|smpirun")
  if (has("<platform\\b") && !is_script) {
    return(NULL)
  }
  runs <- if (is_xml || has("<prop\\b") && !is_script) {
    fragment_runs(lines, path)
  } else {
    script_runs(lines, dirname(path))
  }
  if (!length(runs)) {
    refuse("%s holds no SMPI configuration: no <platform>, <config>, option or smpirun", path)
  }
  if (length(runs) > MOST_SMPIRUNS) {
    refuse("%s has more than the limit of %d smpirun commands", path, MOST_SMPIRUNS)
  }
  runs
}

# platform-calibration writes a <config> for its user to paste into a platform.
fragment_runs <- function(lines, path) {
  inside <- gsub("<[?]xml.*?[?]>|<!DOCTYPE.*?>", "", lines, perl = TRUE)
  settings <- platform_settings(parse_simgrid_xml(c("<config>", inside, "</config>"), path), lines)
  if (nrow(settings)) list(new_simgrid_run(settings))
}

# One flag can set several options, between commas or spaces.
flag_settings <- function(words) {
  flags <- words[grepl("--cfg=", words$text, fixed = TRUE), ]
  options <- strsplit(
    sub("^.*?--cfg=", "", flags$text, perl = TRUE), "[\\s,]+(--cfg=|(?=[A-Za-z][\\w/-]+:))",
    perl = TRUE
  )
  line <- rep(flags$line, lengths(options))
  options <- as.character(unlist(options))
  new_settings(sub(":.*", "", options), sub("^[^:]*:?", "", options), line)
}

SMPIRUN_VALUED <- paste0("-", c(
  "np", "n", "platform", "hostfile", "machinefile", "replay", "tmpdir", "wrapper", "bandwidth",
  "latency", "trace-comment", "trace-comment-file", "trace-file"
))

# `words` start at smpirun's name.
smpirun_run <- function(words) {
  text <- words$text
  before <- c("", text[-length(text)])
  value_of <- function(...) if (any(before %in% c(...))) utils::tail(text[before %in% c(...)], 1)
  is_free <- !startsWith(text, "-") & !before %in% SMPIRUN_VALUED & seq_along(text) > 1
  # Of the free words, the first that is plain is the program; failing that, the last.
  program <- c(which(is_free & !is_unexpanded(text)), rev(which(is_free)), 0)[1]
  new_simgrid_run(
    flag_settings(words), words$line[1], value_of("-platform"),
    value_of("-hostfile", "-machinefile"),
    unknown = text[is_free & seq_along(text) < program],
    cut_line = if (any(words$is_cut)) words$line[words$is_cut][1]
  )
}

# A line of a list: NAME:VALUE or NAME=VALUE.
LISTED_OPTION <- "^\\s*\"?((?:smpi|network|surf|precision)/[\\w/-]+)\"?\\s*[:=]\\s*(.*?)\\s*$"

# A run for each smpirun command, and one for all the options that reach none.
script_runs <- function(lines, folder) {
  lines <- sub(LISTED_OPTION, "--cfg=\\1:\\2", lines, perl = TRUE)
  words <- shell_words(lines, folder)
  is_smpirun <- grepl("^(.*[/(`])?smpirun$", words$text) & !words$is_assigned
  is_passed <- as.logical(stats::ave(is_smpirun, words$command, FUN = cummax))
  commands <- split(words[is_passed, ], words$command[is_passed])
  commands <- Filter(function(command) any(grepl("^(-|[$])", command$text)), commands)
  commands <- Filter(function(command) !any(grepl("^--?(version|help)", command$text[2])), commands)
  runs <- lapply(utils::head(unname(commands), MOST_SMPIRUNS + 1), smpirun_run)
  loose <- flag_settings(words[!is_passed & !words$line %in% words$line[is_passed], ])
  c(runs, if (nrow(loose)) list(new_simgrid_run(loose, loose$line[1])))
}
