# The names of SimGrid's options, as 3.32 and 4.0 list them. Names changed in 3.34.

OLDEST_SIMGRID <- numeric_version("3.32")
NEWEST_SIMGRID <- numeric_version("4.0")

is_renamed_simgrid <- function(version) version >= "3.34"

OVERHEAD_OPTIONS <- c("smpi/os", "smpi/or", "smpi/ois")
FACTOR_OPTIONS <- c("smpi/bw-factor", "smpi/lat-factor")
THRESHOLD_OPTIONS <- c("smpi/async-small-thresh", "smpi/send-is-detached-thresh")
CALL_OPTIONS <- c("smpi/wtime", "smpi/iprobe", "smpi/test", "smpi/init")
NUMBER_OPTIONS <- paste0("network/", c("TCP-gamma", "weight-S", "loopback-bw", "loopback-lat"))
SWITCH_OPTIONS <- c("network/crosstraffic", "smpi/grow-injected-times", "smpi/simulate-computation")

# From the name since 3.34 to that of 3.32, which later versions still take.
LATER_NAMES <- c(
  "network/bandwidth-factor" = "smpi/bw-factor", "network/latency-factor" = "smpi/lat-factor",
  "precision/timing" = "surf/precision", "precision/work-amount" = "maxmin/precision",
  "precision/bmf" = "bmf/precision", "smpi/barrier-finalization" = "smpi/finalization-barrier"
)
LATER_OPTIONS <- c("smpi/barrier-collectives", "smpi/buffering")

# Older names that differ by more than their dashes and a last letter.
EARLIER_NAMES <- c(
  "smpi/running-power" = "smpi/host-speed",
  "smpi/privatize-global-variables" = "smpi/privatization",
  "smpi/use-shared-malloc" = "smpi/shared-malloc"
)

# They make SimGrid read or write other files, or run something else.
OUTSIDE_OPTIONS <- paste0(
  "(^|[\\s,])(tracing|model-check/|path|debug/breakpoint|",
  "smpi/(tmpdir|keep-temps|privatize-libs|hostfile|np|replay|comp-adjustment-file))"
)

# smpirun always passes these, so they count for nothing in a platform's <config>.
SMPIRUN_OPTIONS <- c("network/model" = "SMPI", "surf/precision" = "1e-9")

DEFAULT_WINDOW_BYTES <- 4194304
DEFAULT_BANDWIDTH_FACTORS <- paste0(
  "0:0.812084;257:0.338112;732:0.341987;1426:0.608902;3484:0.77493;5776:1.08739;9376:0.58729;",
  "15424:0.697866;65472:0.940694"
)

# Plugins and optional parts register their own options.
UNCHECKED_OPTIONS <- "^(plugin|model-check|ns3|cmonkey)/"

simgrid_options <- function() {
  families <- c(
    "bmf/" = "max-iterations",
    "contexts/" = "factory guard-size nthreads stack-size synchro",
    "cpu/" = "maxmin-selective-update model optim solver",
    "debug/" = "breakpoint clean-atexit verbose-exit",
    "disk/" = "model solver", "host/" = "model solver", "exception/" = "cutpath",
    "maxmin/" = "concurrency-limit", "network/" = "maxmin-selective-update model optim solver",
    "smpi/" = "IB-penalty-factors allgather allgatherv allreduce alltoall alltoallv barrier bcast
      auto-shared-malloc-thresh coll-selector comp-adjustment-file cpu-threshold display-allocs
      display-timing errors-are-fatal gather host-speed hostfile iprobe-cpu-usage keep-temps
      list-leaks map np pedantic privatization privatize-libs reduce reduce_scatter replay scatter
      shared-malloc shared-malloc-blocksize shared-malloc-hugepage tmpdir trace-call-location
      trace-call-use-absolute-path",
    "tracing/" = "actor basic categorized comment comment-file disable-destroy disable_link
      disable_power filename platform platform/topology precision smpi smpi/computing
      smpi/display-sizes smpi/format smpi/format/ti-one-file smpi/group smpi/internals smpi/sleeping
      uncategorized vm"
  )
  unname(c(
    OVERHEAD_OPTIONS, THRESHOLD_OPTIONS, CALL_OPTIONS, NUMBER_OPTIONS, SWITCH_OPTIONS, LATER_NAMES,
    "help-nostop", "path", "plugin", "tracing",
    unlist(Map(paste0, names(families), strsplit(families, "\\s+")))
  ))
}

# The name that every version takes.
portable_name <- function(name) {
  unname(ifelse(name %in% names(LATER_NAMES), LATER_NAMES[name], name))
}

# The option that an unknown name most likely means, or NA.
likely_option <- function(name) {
  known <- c(stats::setNames(nm = simgrid_options()), EARLIER_NAMES, LATER_NAMES)
  distance <- utils::adist(chartr("_", "-", substr(name, 1, 100)), names(known), ignore.case = TRUE)
  if (min(distance) <= 2) known[[which.min(distance)]] else NA
}

# NULL without SimGrid.
installed_simgrid <- function() {
  if (nzchar(Sys.which("smpirun"))) {
    said <- run_child(c("smpirun", "-version"))$stdout
    number <- regmatches(said, regexpr("[0-9]+([.][0-9]+)+", said))
    if (length(number)) numeric_version(number[1])
  }
}

# The options of the SimGrid at hand, which may be newer than our list. It lists them before it
# reads a platform, but smpirun wants the files to exist.
installed_options <- function() {
  with_work_folder(function(work) {
    file <- write_text("host", file.path(work, "file"))
    words <- c("smpirun", "-np", 1, "-platform", file, "-hostfile", file, "/bin/true", "--help")
    said <- unlist(run_child(words, timeout_s = 30)[c("stdout", "stderr")], use.names = FALSE)
    regmatches(said, regexpr("^   \\K[^ :]+(?=:)", said, perl = TRUE))
  })
}

# Numbers and tables, as SimGrid reads them from an option's text.

# As C reads it, so with NaN and Inf; NA for anything else.
simgrid_number <- function(text) {
  pattern <- "(?i)^[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?|nan|inf(inity)?)$"
  suppressWarnings(as.numeric(ifelse(grepl(pattern, text, perl = TRUE), text, NA)))
}

is_garbage <- function(value) is.na(value) & !is.nan(value)

# SimGrid reads a table's values as times, so each may have a unit.
table_values <- function(text) {
  scales <- c(ps = 1e-12, ns = 1e-9, us = 1e-6, ms = 1e-3, s = 1)
  unit <- sub("^.*[0-9.]", "", text)
  has_unit <- unit %in% names(scales)
  text[has_unit] <- sub("[a-z]+$", "", text[has_unit])
  simgrid_number(text) * unname(ifelse(has_unit, scales[unit], 1))
}

# A row for each piece of a table of factors or overheads, in the order written. A piece applies
# above `above_bytes`, which is only the leading digits of its `threshold`. `value` is the factor or
# the overhead's seconds, and `slope` the overhead's seconds per byte.
split_pieces <- function(text) {
  pieces <- as.character(Filter(nzchar, strsplit(text, ";", fixed = TRUE)[[1]]))
  fields <- strsplit(pieces, ":", fixed = TRUE)
  field <- function(number) vapply(fields, function(piece) c(piece, "0", "0")[number], "")
  above_bytes <- simgrid_number(sub("^([-+]?[0-9]*).*", "\\1", field(1)))
  owners <- rep(seq_along(fields), lengths(fields) - 1)
  garbled <- owners[is_garbage(table_values(as.character(unlist(lapply(fields, `[`, -1)))))]
  data.frame(
    above_bytes,
    value = table_values(field(2)), slope = table_values(field(3)),
    text = pieces, threshold = field(1), numbers = lengths(fields),
    is_readable = lengths(fields) > 1 & !is.na(above_bytes) & !seq_along(fields) %in% garbled
  )
}

# The same, in the order in which SimGrid applies them.
parse_pieces <- function(text) {
  pieces <- split_pieces(text)
  pieces[order(pieces$above_bytes), ]
}
