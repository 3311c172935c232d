# Hostfiles, and Slurm's lists of names, such as rack[1-2]-n[01-16],login.

MOST_CLUSTER_HOSTS <- 1e6

# The `host` of each rank, and the `line` that names it. The shell reads by the same grammar.
hostfile_ranks <- function(path) {
  require_file(path)
  if (file.size(path) > LARGEST_TEXT_BYTES) refuse_large_text(path)
  grammar <- system.file("hostfile.awk", package = "smpizoo", mustWork = TRUE)
  read <- run_child(c("env", "LC_ALL=C", "awk", "-f", grammar, normalizePath(path)))
  if (read$status != 0) refuse("cannot read the hostfile %s: %s", path, excerpt(read$stderr[1]))
  entries <- scan(
    text = read$stdout, what = list(name = "", count = 0, line = 0),
    quote = "", na.strings = NULL, quiet = TRUE
  )
  hosts <- as.list(entries$name)
  total <- sum(entries$count)
  for (i in grep("[", entries$name, fixed = TRUE)) {
    if (total > MOST_CLUSTER_HOSTS) break
    hosts[[i]] <- expand_hostlist(entries$name[i], sprintf("%s:%.0f", path, entries$line[i]))
    total <- total + entries$count[i] * (length(hosts[[i]]) - 1)
  }
  if (total > MOST_CLUSTER_HOSTS) {
    refuse("%s has more than the limit of %.0f ranks", path, MOST_CLUSTER_HOSTS)
  }
  list(
    host = rep(as.character(unlist(hosts)), rep(entries$count, lengths(hosts))),
    line = rep(entries$line, entries$count * lengths(hosts))
  )
}

read_hostfile <- function(path) hostfile_ranks(path)$host

# `place` starts each message. More than `most` names are refused before they are made.
expand_hostlist <- function(text, place, most = MOST_NODES) {
  if (!grepl("^([^][]|\\[[0-9]{1,9}(-[0-9]{1,9})?(,[0-9]{1,9}(-[0-9]{1,9})?)*\\])*$", text)) {
    refuse("%s: expected names such as node[01-16,20],login, not '%s'", place, excerpt(text))
  }
  patterns <- regmatches(text, gregexpr("([^][, ]|\\[[^]]*\\])+", text))[[1]]
  is_plain <- !grepl("[", patterns, fixed = TRUE)
  names <- as.list(patterns)
  left <- most - sum(is_plain)
  for (i in which(!is_plain)) {
    parts <- regmatches(patterns[i], gregexpr("[^][]+|\\[[^]]*\\]", patterns[i]))[[1]]
    names[[i]] <- Reduce(function(stems, part) {
      ends <- if (startsWith(part, "[")) expand_ranges(part, place, left / length(stems)) else part
      paste0(rep(stems, each = length(ends)), ends)
    }, parts, "")
    left <- left - length(names[[i]])
  }
  if (left < 0) refuse_many_hosts(place)
  as.character(unlist(names))
}

refuse_many_hosts <- function(place) {
  refuse("%s: more than the limit of %d hosts", place, MOST_NODES)
}

# The lower end's width pads the numbers.
expand_ranges <- function(bracket, place, most) {
  ranges <- strsplit(gsub("[][]", "", bracket), ",", fixed = TRUE)[[1]]
  lows <- sub("-.*", "", ranges)
  counts <- as.integer(sub(".*-", "", ranges)) - as.integer(lows) + 1
  if (any(counts < 1)) refuse("%s: the range %s runs backward", place, ranges[counts < 1][1])
  if (sum(counts) > most) refuse_many_hosts(place)
  sprintf("%0*d", rep(nchar(lows), counts), sequence(counts, as.integer(lows)))
}
