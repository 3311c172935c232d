# Slurm's lists of names, such as rack[1-2]-n[01-16],login.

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
