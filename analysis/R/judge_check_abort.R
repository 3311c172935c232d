# Turns the log of a simulation that failed into a finding, at the place that caused it.

TIMED_OUT <- 124

# Reasons that hold for two hosts only, which the author may never have meant to talk.
ROUTE_FAILURES <- c(
  no_route = "no route|no connecting path|no link between|route in an Empty zone|to that WIFI link",
  failing_route = "(Network|Host)FailureException"
)

# SimGrid's reason, without the time, the source file and the exception's class.
abort_reason <- function(log) {
  reason <- simgrid_complaint(c(grep("CRITICAL|Segmentation fault", log, value = TRUE), log))
  preamble <- "^.*?(CRITICAL|ERROR)\\] (Uncaught exception \\S+: )?(Parse error at \\S+ )?"
  trimws(sub(" [(]path=.*", "", sub(preamble, "", reason, perl = TRUE)))
}

# The option that the reason names, or whose value it quotes or ends with; else the one that SimGrid
# was just taking.
blamed_option <- function(reason, log, settings) {
  occurs <- function(texts) vapply(texts, grepl, TRUE, reason, fixed = TRUE)
  is_quoted <- occurs(sprintf("'%s'", settings$value))
  is_ending <- endsWith(settings$value, sub(".* ", "", reason)) & !grepl("[0-9]$", reason)
  before <- log[max(grep("CRITICAL", log)[1] - 1, 1)]
  is_taken <- settings$name %in% sub(".*Configuration change: Set '([^']*)'.*", "\\1", before) &
    grepl("(?i)invalid (double|integer)|not a boolean|out of range", reason, perl = TRUE)
  signs <- list(occurs(settings$name), is_taken, is_quoted, is_ending)
  settings$name[unlist(lapply(signs, which))][1]
}

# The line of the platform that SimGrid names, or that holds the name that it quotes.
blamed_line <- function(reason, log, lines, is_verbatim) {
  named <- regmatches(log, regexpr("Parse error at \\S+:\\K[0-9]+", log, perl = TRUE))
  quoted <- regmatches(reason, regexpr("'\\K[^']+(?=')", reason, perl = TRUE))
  holding <- lapply(sprintf('"%s"', quoted), grep, lines, fixed = TRUE, useBytes = TRUE)
  as.integer(c(if (is_verbatim) named, unlist(holding), NA)[1])
}

abort_finding <- function(run, subject, settings, is_verbatim) {
  if (run$status == TIMED_OUT) {
    return(finding("slow_simulation", "doubt", time_s = CHECK_TIMEOUT_S))
  }
  log <- iconv(run$log, "UTF-8", "UTF-8", sub = "?")
  reason <- abort_reason(log)
  codes <- names(Filter(\(sign) grepl(sign, reason, ignore.case = TRUE), ROUTE_FAILURES))
  if (length(codes)) {
    gravity <- if (subject$is_chosen) "fault" else "doubt"
    return(finding(codes[1], gravity, hosts = subject$hosts, file = subject$read$path))
  }
  found <- finding("simgrid_aborts", "fault", text = reason)
  option <- blamed_option(reason, log, settings)
  if (!is.na(option)) {
    return(at_option(found, settings, option))
  }
  line <- blamed_line(reason, log, subject$read$lines, is_verbatim)
  if (is.na(line)) found else with_facts(found, file = subject$read$path, line = line)
}

# What stops SimGrid only once a message needs it.
LATE_ABORTS <- c("no_bandwidth", "empty_link", "unreal_overhead")

# SimGrid's own words are needless where a rule of ours names the cause, and better than a doubt.
with_abort <- function(found, is_tried, abort) {
  if (any(is_foreseen(found) & is_tried | finding_codes(found) %in% LATE_ABORTS)) {
    return(found)
  }
  is_blamed <- vapply(found, \(one) isTRUE(one$option == abort[[1]]$option), TRUE)
  c(found[!is_blamed], abort)
}
