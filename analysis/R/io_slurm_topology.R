# Reads Slurm's topology.conf, and what `scontrol show topology` prints.

RECORDED_TOPOLOGY <- "slurm-topology.txt"
SWITCH_KEYS <- c("switchname", "nodes", "switches", "linkspeed", "level")

# A row for each switch: its `name`, its `nodes` and `children` as lists in Slurm's form, and the
# `speed` of its links to them, or NA.
read_slurm_topology <- function(path) {
  entries <- slurm_entries(path)
  if (!length(entries$text)) refuse("%s names no switch: expected lines with SwitchName=", path)
  if (length(entries$text) > MOST_NODES) {
    refuse("%s has more than the limit of %d switches", path, MOST_NODES)
  }
  switches <- bind_rows(Map(read_switch, entries$text, entries$place))
  require_sound_switches(switches, entries$place)
  # scontrol repeats the nodes below an upper switch, and prints 1 for a speed that nobody gave.
  switches$nodes[nzchar(switches$children)] <- ""
  if (all(switches$speed %in% c(1, NA))) switches$speed <- NA_real_
  switches
}

# The `text` and `place` of each entry. A backslash continues a line.
slurm_entries <- function(path, depth = 0) {
  lines <- trimws(sub("#.*", "", plain_ascii(read_text(path))))
  # A title may stand above the entries, and a spreadsheet puts its separator between their fields.
  lines[cumsum(grepl("(?i)=|^include\\s", lines, perl = TRUE)) == 0] <- ""
  lines <- trimws(gsub("[,;|\\s]+(?=\"?\\w+\\s*=)|^[,;|]+$|[;|]+$|,+$", " ", lines, perl = TRUE))
  is_first <- c(TRUE, !endsWith(lines, "\\")[-length(lines)])
  text <- vapply(split(sub("\\\\$", "", lines), cumsum(is_first)), paste, "", collapse = "")
  place <- sprintf("%s:%d", path, which(is_first))
  entries <- Map(function(text, place) {
    if (!grepl("^include\\s", text, ignore.case = TRUE)) {
      return(list(text = text, place = place))
    }
    if (depth > 4) refuse("%s: the included files include each other", place)
    name <- sub("^\\S+\\s+", "", text)
    slurm_entries(if (startsWith(name, "/")) name else file.path(dirname(path), name), depth + 1)
  }, text[nzchar(text)], place[nzchar(text)])
  lapply(c(text = "text", place = "place"), function(field) {
    unlist(lapply(entries, `[[`, field), use.names = FALSE)
  })
}

slurm_fields <- function(text, place) {
  text <- gsub("\\s*,\\s*(?![^\\s,]*=)", ",", gsub("\\s*=\\s*", "=", text), perl = TRUE)
  words <- regmatches(text, gregexpr('([^[:space:]"]|"[^"]*")+', text))[[1]]
  keys <- tolower(gsub('=.*|"', "", words))
  odd <- !keys %in% SWITCH_KEYS | !grepl("=", words) | duplicated(keys)
  if (any(odd)) {
    refuse(
      "%s: expected SwitchName=, Nodes=, Switches= or LinkSpeed=, once each, not '%s'", place,
      excerpt(words[odd][1])
    )
  }
  stats::setNames(as.list(gsub('^[^=]*=|"', "", words)), keys)
}

read_switch <- function(text, place) {
  fields <- slurm_fields(text, place)
  field <- function(key) sub("^\\(null\\)$", "", fields[[key]] %||% "")
  if (!nzchar(field("switchname"))) {
    refuse(
      "%s: %s is under no switch: the line lacks a SwitchName", place,
      excerpt(fields[["nodes"]] %||% text)
    )
  }
  speed <- suppressWarnings(as.numeric(fields[["linkspeed"]] %||% NA))
  if (!is.null(fields[["linkspeed"]]) && !isTRUE(speed > 0 && is.finite(speed))) {
    refuse("%s: LinkSpeed takes a number above 0, not '%s'", place, excerpt(field("linkspeed")))
  }
  list(
    name = field("switchname"), nodes = field("nodes"), children = field("switches"), speed = speed
  )
}

# For each switch, the names in one of its lists.
switch_members <- function(lists, places = "the topology") {
  places <- rep_len(places, length(lists))
  members <- rep(list(character()), length(lists))
  total <- 0
  for (i in which(nzchar(lists))) {
    members[[i]] <- unique(expand_hostlist(lists[i], places[i]))
    total <- total + length(members[[i]])
    # Each level of switches may list every node again.
    if (total > 64 * MOST_NODES) refuse_many_hosts(places[i])
  }
  members
}

# Leaves are at level 0, and a switch is above its highest child. NA on a cycle and above one.
switch_levels <- function(names, children) {
  parent <- rep(seq_along(names), lengths(children))
  child <- match(unlist(children), names)
  levels <- rep(NA_integer_, length(names))
  for (level in seq_along(names) - 1L) {
    ready <- setdiff(which(is.na(levels)), parent[is.na(levels[child])])
    if (!length(ready)) break
    levels[ready] <- level
  }
  levels
}

# The switches of one cycle, with the first again at the end.
find_cycle <- function(names, children, is_stuck) {
  walk <- which(is_stuck)[1]
  while (!anyDuplicated(walk)) {
    below <- match(children[[walk[length(walk)]]], names)
    walk <- c(walk, below[is_stuck[below]][1])
  }
  walk[match(walk[length(walk)], walk):length(walk)]
}

require_sound_switches <- function(switches, places) {
  names <- switches$name
  nodes <- switch_members(switches$nodes, places)
  children <- switch_members(switches$children, places)
  blame <- function(rows, format, ...) {
    if (length(rows)) refuse(paste("%s: switch %s", format), places[rows[1]], names[rows[1]], ...)
  }
  strangers <- function(lists, known, format) {
    found <- match(FALSE, unlist(lists) %in% known)
    owners <- rep(seq_along(lists), lengths(lists))
    if (!is.na(found)) blame(owners[found], format, excerpt(unlist(lists)[found]))
  }
  blame(which(duplicated(names)), "is defined twice")
  blame(which(lengths(nodes) + lengths(children) == 0), "has neither Nodes nor Switches")
  strangers(children, names, "names the unknown child switch %s")
  is_stuck <- is.na(switch_levels(names, children))
  if (any(is_stuck)) {
    cycle <- find_cycle(names, children, is_stuck)
    blame(cycle, "lies on a cycle: %s", paste(names[cycle], collapse = " > "))
  }
  hosts <- unique(unlist(nodes[lengths(children) == 0]))
  strangers(nodes, hosts, "lists the node %s, which is under no leaf switch")
  if (length(hosts) > MOST_NODES) refuse_many_hosts(places[length(places)])
}
