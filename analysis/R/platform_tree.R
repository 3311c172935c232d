# The graph of Slurm's switches:
#   hosts    name, leaf, and the `speed` of the leaf's links
#   uplinks  from, to, the `level` of `from`, and `speed`; lower levels first

# Switches with the same children work side by side, and SimGrid would route through one alone. So
# the first stands for all, and has their `copies`.
merge_twins <- function(switches) {
  switches$members <- Map(c, switch_members(switches$nodes), switch_members(switches$children))
  is_leaf <- !nzchar(switches$children)
  switches$level <- switch_levels(switches$name, replace(switches$members, is_leaf, list(NULL)))
  first <- seq_len(nrow(switches))
  for (rows in split(first, switches$level)) {
    if (!is_leaf[rows[1]]) {
      switches$members[rows] <- lapply(switches$members[rows], function(children) {
        unique(switches$name[first[match(children, switches$name)]])
      })
    }
    keys <- vapply(switches$members[rows], \(names) toString(sort(names, method = "radix")), "")
    first[rows] <- rows[match(keys, keys)]
  }
  switches$copies <- tabulate(first, nrow(switches))
  switches[unique(first), ]
}

# For each vertex that `start` reaches, the uplink by which it is first reached.
reach_switches <- function(uplinks, start) {
  by <- stats::setNames(NA_integer_, start)
  repeat {
    rows <- which(xor(uplinks$from %in% names(by), uplinks$to %in% names(by)))
    ends <- ifelse(uplinks$from[rows] %in% names(by), uplinks$to[rows], uplinks$from[rows])
    if (!length(rows)) {
      return(by)
    }
    by <- c(by, stats::setNames(rows, ends)[!duplicated(ends)])
  }
}

# The rows of the uplinks between two switches.
uplinks_between <- function(uplinks, one, other) {
  by <- reach_switches(uplinks, one)
  rows <- integer()
  while (other != one) {
    rows <- c(rows, by[[other]])
    other <- setdiff(c(uplinks$from[by[[other]]], uplinks$to[by[[other]]]), other)
  }
  rows
}

# One top switch of each part that no link joins to the others.
separate_tops <- function(switches, uplinks) {
  tops <- setdiff(switches$name[order(-switches$level)], uplinks$from)
  for (top in intersect(tops, uplinks$to)) {
    if (top %in% tops) tops <- setdiff(tops, names(reach_switches(uplinks, top))[-1])
  }
  tops
}

switch_tree <- function(switches) {
  switches <- merge_twins(switches)
  # JSON has no type for a column of NA.
  switches$speed <- as.numeric(switches$speed %||% NA)
  owner <- rep(seq_len(nrow(switches)), lengths(switches$members))
  edges <- data.frame(
    from = unlist(switches$members), to = switches$name[owner],
    speed = (switches$speed * switches$copies)[owner]
  )
  is_host <- switches$level[owner] == 0
  hosts <- stats::setNames(edges[is_host, ], c("name", "leaf", "speed"))
  uplinks <- edges[!is_host, ]
  tops <- separate_tops(switches, uplinks)
  # No name in Slurm's file holds a #.
  if (length(tops) > 1) uplinks <- rbind(uplinks, data.frame(from = tops, to = "#top", speed = NA))
  lower <- match(uplinks$from, switches$name)
  uplinks$speed <- uplinks$speed * switches$copies[lower]
  uplinks$level <- switches$level[lower]
  again <- unique(hosts$name[duplicated(hosts$name)])
  list(
    hosts = hosts[!duplicated(hosts$name), ], uplinks = uplinks[order(uplinks$level), ],
    findings = c(
      if (length(tops) > 1) finding("separate_fabrics", "note", switches = tops),
      if (length(again)) finding("several_leaves", "note", hosts = again)
    )
  )
}
