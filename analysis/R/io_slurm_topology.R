# Reads Slurm's topology.conf and topology.yaml, and what `scontrol show topology` prints.

RECORDED_TOPOLOGY <- "slurm-topology.txt"
SWITCH_KEYS <- c("SwitchName", "Nodes", "Switches", "LinkSpeed", "Level")
BLOCK_KEYS <- c("BlockName", "Nodes", "BlockSizes", "AggregatedBlock", "BlockIndex", "BlockSize")

# A row for each switch: its `name`, its `nodes` and `children` as lists in Slurm's form, and the
# `speed` of its links to them, or NA.
read_slurm_topology <- function(path) {
  is_yaml <- any(grepl("^[-\\s]*topology\\s*:", plain_ascii(read_text(path)), perl = TRUE))
  switches <- if (is_yaml) yaml_switches(path) else conf_switches(path)
  places <- switches$place
  switches$place <- NULL
  require_sound_switches(switches, places)
  # scontrol repeats the nodes below an upper switch, and prints 1 for a speed that nobody gave.
  switches$nodes[nzchar(switches$children)] <- ""
  if (all(switches$speed %in% c(1, NA))) switches$speed <- NA_real_
  switches <- without_empty_switches(switches)
  if (!nrow(switches)) refuse("%s has no switch with a node", path)
  switches
}

# As above, with the `place` that defines each.
new_switches <- function(name, place, nodes = "", children = "", speed = NA_real_) {
  data.frame(name, nodes, children, speed, place)
}

require_some_switches <- function(count, path) {
  if (count == 0) refuse("%s names no switch: expected SwitchName= or BlockName= lines", path)
  if (count > MOST_NODES) refuse("%s has more than the limit of %d switches", path, MOST_NODES)
}

conf_switches <- function(path) {
  entries <- slurm_entries(path)
  require_some_switches(length(entries$text), path)
  if (!grepl("(?i)\\bblock(name|sizes)\\s*=", entries$text[1], perl = TRUE)) {
    return(bind_rows(Map(read_switch, entries$text, entries$place)))
  }
  fields <- Map(slurm_fields, entries$text, entries$place, list(BLOCK_KEYS))
  field <- function(key) vapply(fields, \(one) one[[key]] %||% "", "", USE.NAMES = FALSE)
  blocks <- new_switches(field("blockname"), entries$place, field("nodes"))
  sizes <- c(unlist(strsplit(field("blocksizes"), ",")), field("blocksize"))
  with_upper_blocks(blocks[nzchar(blocks$name), ], sizes[nzchar(sizes)], path)
}

# The topology that serves the whole cluster: the default one, or the only one with switches.
yaml_switches <- function(path) {
  # Else a host called 010 or no would become a number or FALSE.
  types <- c("int", "int#oct", "int#hex", "float#fix", "bool#yes", "bool#no")
  as_text <- lapply(stats::setNames(nm = types), \(type) identity)
  topologies <- tryCatch(
    yaml::yaml.load(plain_ascii(read_text(path)), handlers = as_text, eval.expr = FALSE),
    error = \(condition) refuse("%s is garbled: %s", path, conditionMessage(condition))
  )
  if (!is.null(names(topologies))) topologies <- list(topologies)
  part <- function(value, key) if (is.list(value)) value[[key]]
  text <- function(items, key) {
    vapply(items, \(item) paste(unlist(part(item, key)), collapse = ","), "", USE.NAMES = FALSE)
  }
  chosen <- topologies[tolower(text(topologies, "cluster_default")) %in% c("true", "yes")][1]
  if (!length(chosen[[1]])) chosen <- topologies[!nzchar(text(topologies, "flat"))]
  if (length(chosen) > 1) {
    refuse(
      "%s has several topologies (%s): give one of them cluster_default: true", path,
      list_some(excerpt(text(chosen, "topology")))
    )
  }
  topology <- c(chosen, topologies)[[1]]
  place <- sprintf("%s, topology %s", path, excerpt(text(list(topology), "topology")))
  switches <- part(part(topology, "tree"), "switches")
  blocks <- part(part(topology, "block"), "blocks")
  if (!length(c(switches, blocks))) refuse("%s: it has neither a tree's switches nor blocks", place)
  require_some_switches(length(c(switches, blocks)), path)
  if (length(switches)) {
    members <- lapply(c("nodes", "children"), text, items = switches)
    new_switches(text(switches, "switch"), place, members[[1]], members[[2]])
  } else {
    blocks <- new_switches(text(blocks, "block"), place, text(blocks, "nodes"))
    with_upper_blocks(blocks, unlist(topology$block$block_sizes), place)
  }
}

# Each base block is a leaf. A larger size joins consecutive blocks, and one switch joins them all.
with_upper_blocks <- function(blocks, sizes, place) {
  require_some_switches(nrow(blocks), place)
  sizes <- sort(unique(parse_numbers(as.character(sizes), ".")), na.last = TRUE)
  steps <- sizes[-1] / sizes[-length(sizes)]
  if (!isTRUE(all(sizes > 0) && all(steps %% 1 == 0))) {
    refuse("%s: each block size must be a multiple of the one before", place)
  }
  level <- blocks$name
  for (step in c(steps, Inf)) {
    if (length(level) == 1) break
    children <- vapply(split(level, (seq_along(level) - 1) %/% step), paste, "", collapse = ",")
    level <- sprintf("blocks-%d", nrow(blocks) + seq_along(children))
    blocks <- rbind(blocks, new_switches(level, place, children = unname(children)))
  }
  blocks
}

# Slurm allows a switch without nodes, as for a rack that is not filled yet.
without_empty_switches <- function(switches) {
  repeat {
    empty <- switches$name[!nzchar(switches$nodes) & !nzchar(switches$children)]
    if (!length(empty)) {
      return(`rownames<-`(switches, NULL))
    }
    switches <- switches[!switches$name %in% empty, ]
    children <- lapply(switch_members(switches$children), setdiff, empty)
    switches$children <- vapply(children, paste, "", collapse = ",")
  }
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

slurm_fields <- function(text, place, known = SWITCH_KEYS) {
  text <- gsub("\\s*,\\s*(?![^\\s,]*=)", ",", gsub("\\s*=\\s*", "=", text), perl = TRUE)
  words <- regmatches(text, gregexpr('([^[:space:]"]|"[^"]*")+', text))[[1]]
  keys <- tolower(gsub('=.*|"', "", words))
  odd <- !keys %in% tolower(known) | !grepl("=", words) | duplicated(keys)
  if (any(odd)) {
    refuse(
      "%s: expected %s, once each, not '%s'", place, toString(paste0(known, "=")),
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
  if (!is.null(fields[["linkspeed"]]) && !isTRUE(speed >= 0 && is.finite(speed))) {
    refuse("%s: LinkSpeed takes a number from 0, not '%s'", place, excerpt(field("linkspeed")))
  }
  list(
    name = field("switchname"), nodes = field("nodes"), children = field("switches"),
    speed = if (isTRUE(speed > 0)) speed else NA_real_, place = place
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
  blame(which(!nzchar(names)), "has no name")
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
