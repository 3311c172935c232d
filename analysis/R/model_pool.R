# Which of several launches of one setting agree, and which node or pair is to blame for the others.

# Setting a run aside loses measurements, so it takes a larger difference than compare reports.
POOL_TOLERANCE <- 0.08
MOST_SEEDS <- 12

name_pair <- function(pair) paste(unique(sort(pair, method = "radix")), collapse = " and ")

is_apart <- function(readings, group, launch, tolerance) {
  any(is_beyond(shift_between(readings, group, launch), tolerance))
}

# How far each launch lies from some, in units of the usual variance.
distance_from <- function(readings, group) {
  gaps <- sweep(readings$value, 2, column_medians(readings$value[group, , drop = FALSE]))^2
  rowMeans(sweep(gaps, 2, column_medians(readings$variance), "/"), na.rm = TRUE)
}

# A tight core grows from the seed, nearest first, so that noisy launches cannot bridge two kinds of
# launch. The group is all that agrees with the core.
grow_group <- function(readings, seed) {
  launches <- order(distance_from(readings, seed))
  core <- Reduce(function(core, launch) {
    if (is_apart(readings, core, launch, POOL_TOLERANCE / 3)) core else c(core, launch)
  }, setdiff(launches, seed), seed)
  sort(Filter(function(launch) {
    others <- setdiff(core, launch)
    !length(others) || !is_apart(readings, others, launch, POOL_TOLERANCE)
  }, launches))
}

has_node <- function(pairs, nodes) pairs[, 1] %in% nodes | pairs[, 2] %in% nodes

# A node is to blame if it is slow in most of its runs, with two partners that are not to blame.
# `slowdown` is above 0 for a slow run. Of equal suspects, the one whose runs are slower goes first.
blame_nodes <- function(pairs, slowdown) {
  is_slow <- slowdown > 0
  blamed <- character()
  repeat {
    is_open <- !has_node(pairs, blamed)
    partners <- vapply(unique(as.vector(pairs[is_open & is_slow, ])), function(node) {
      is_own <- is_open & has_node(pairs, node)
      count <- length(setdiff(pairs[is_own & is_slow, ], node))
      least <- min(slowdown[is_own & is_slow])
      (count + least / (1 + least)) * (mean(is_slow[is_own]) > 1 / 2)
    }, 1)
    if (!any(partners >= 2)) {
      return(blamed)
    }
    blamed <- c(blamed, names(which.max(partners)))
  }
}

are_few_nodes_to_blame <- function(pairs, is_slow) {
  blamed <- blame_nodes(pairs, is_slow)
  all(has_node(pairs, blamed)[is_slow]) && length(blamed) < length(unique(as.vector(pairs))) / 2
}

# The largest group, and of equals the faster. One slow node can spoil most runs, so the fastest
# group wins if a minority of nodes explains all the others, or at least the largest.
usual_group <- function(readings, pairs, slowness) {
  seeds <- thin_rows(data.frame(launch = order(slowness), rank = 0), MOST_SEEDS)$launch
  groups <- Filter(length, unique(lapply(seeds, grow_group, readings = readings)))
  groups <- groups[order(vapply(groups, function(group) mean(slowness[group], na.rm = TRUE), 1))]
  largest <- groups[[which.max(lengths(groups))]]
  is_outside <- !seq_along(slowness) %in% groups[[1]]
  is_explained <- are_few_nodes_to_blame(pairs, is_outside) ||
    are_few_nodes_to_blame(pairs, seq_along(slowness) %in% largest)
  if (is_explained) groups[[1]] else largest
}

format_change <- function(change) {
  ifelse(
    change >= 2, sprintf("%s times slower", three_digits(1 + change)),
    sprintf("%.0f%% %s", 100 * abs(change), ifelse(change > 0, "slower", "faster"))
  )
}

# The widest of the clearest differences between one launch and the group.
main_difference <- function(readings, probes, cells, group, launch) {
  probes <- cbind(probes, shift_between(readings, group, launch))
  probes$differs <- is_beyond(probes, POOL_TOLERANCE)
  found <- telling_probes(probes)
  # The group's core refused it, which the whole group need not do.
  if (!nrow(found)) found <- probes[which.max(abs(probes$shift) / probes$noise), ]
  describe_probes(found[which.max(found$last - found$first), ], probes, cells)
}

name_faults <- function(pairs, is_usual, change) {
  pair <- apply(pairs, 1, name_pair)
  blamed <- blame_nodes(pairs, change)
  node <- ifelse(pairs[, 1] %in% blamed, pairs[, 1], pairs[, 2])
  kind <- ifelse(change > 0, "slow", "fast")
  is_lasting <- stats::ave(as.numeric(!is_usual), pair) > 1 / 2
  use <- ifelse(is_usual, "pooled", paste(kind, ifelse(is_lasting, "pair", "run")))
  # A run that is too short to show it still must not bring a slow node in.
  use[node %in% blamed] <- "slow node"
  data.frame(use, culprit = ifelse(use == "slow node", node, ifelse(is_usual, "", pair)))
}

# `verdicts` has a row for each launch: its `use`, the `culprit`, a `note` on how it differs, and
# its `distance` from the group. `spread` has its one-way time in each decade of sizes.
judge_launches <- function(launches) {
  verdicts <- data.frame(use = "pooled", culprit = "", note = "", distance = 0)
  verdicts <- verdicts[rep(1, length(launches)), ]
  levels <- measure_levels(launches, "pingpong")
  if (is.null(levels)) {
    return(list(verdicts = verdicts))
  }
  probes <- list_probes(nrow(levels$cells))
  # Nobody may be blamed for the machine's speed, even where it looked steady.
  readings <- replace(read_probes(levels, probes), "jump", LARGEST_SPEED_JUMP)
  pairs <- t(vapply(launches, measured_pair, c("", ""), USE.NAMES = FALSE))
  slowness <- rowMeans(sweep(levels$level, 2, column_medians(levels$level)), na.rm = TRUE)
  group <- usual_group(readings, pairs, slowness)
  change <- numeric(length(launches))
  for (launch in setdiff(seq_along(launches), group)) {
    found <- main_difference(readings, probes, levels$cells, group, launch)
    change[launch] <- found$change
    verdicts$note[launch] <- paste(format_change(found$change), "from", format_range(found))
  }
  verdicts[c("use", "culprit")] <- name_faults(pairs, seq_along(launches) %in% group, change)
  # Without a majority, nothing says which launches of one pair are the usual ones.
  is_one_pair <- length(unique(apply(pairs, 1, name_pair))) == 1
  if (is_one_pair && length(group) <= length(launches) / 2) verdicts$use <- "pooled"
  verdicts$distance <- distance_from(readings, group)
  list(verdicts = verdicts, spread = decade_times(levels, names(launches)))
}

decade_times <- function(levels, names) {
  probes <- decade_probes(levels$cells)
  readings <- read_probes(levels, probes)
  stats::na.omit(data.frame(
    run = rep(names, each = nrow(probes)), from_bytes = levels$cells$from_bytes[probes$first],
    to_bytes = levels$cells$to_bytes[probes$last],
    time_s = signif(as.vector(t(exp(readings$value)) * readings$reference_s), 6)
  ))
}
