# The numbers that a program's arguments may name, such as {ranks} or {20*px}. Doubled braces keep
# such a word as text.

PLACEHOLDER <- "[{]([{]?)(?:([0-9]{1,9})[*])?(ranks|nodes|steps|px|py|pz)[}]([}]?)"

# A row for each placeholder.
placeholders_in <- function(words) {
  found <- unlist(regmatches(words, gregexpr(PLACEHOLDER, words, perl = TRUE, useBytes = TRUE)))
  part <- function(number) sub(PLACEHOLDER, paste0("\\", number), found, perl = TRUE)
  data.frame(before = part(1), factor = part(2), name = part(3), after = part(4))
}

is_escaped <- function(found) nzchar(found$before) & nzchar(found$after)

used_placeholders <- function(command) {
  found <- placeholders_in(as.character(command[-1]))
  found[!is_escaped(found), ]
}

require_steps <- function(command, steps) {
  is_named <- "steps" %in% used_placeholders(command)$name
  if (is_named && is.null(steps)) refuse_usage("{steps} needs --steps, the real run's number")
  if (!is_named && !is.null(steps)) {
    refuse_usage("--steps needs a program with {steps} in its arguments, where their number goes")
  }
}

# The sides of the grid that is nearest to a square or a cube, longest first.
process_grid <- function(ranks, dimensions) {
  if (dimensions == 1) {
    return(ranks)
  }
  divisors <- which(ranks %% seq_len(floor(sqrt(ranks))) == 0)
  grids <- lapply(divisors, \(side) c(side, process_grid(ranks / side, dimensions - 1)))
  sort(grids[[which.min(vapply(grids, sum, 1))]], decreasing = TRUE)
}

# `node` has each rank's node. The grid has three dimensions if {pz} is used, and else two.
filled_command <- function(command, node, steps = NULL) {
  grid <- process_grid(length(node), if ("pz" %in% used_placeholders(command)$name) 3 else 2)
  values <- c(
    ranks = length(node), nodes = max(node), steps = steps, px = grid[1], py = grid[2], pz = grid[3]
  )
  fill <- function(word) {
    found <- placeholders_in(word)
    if (!nrow(found)) {
      return(word)
    }
    factor <- as.numeric(ifelse(nzchar(found$factor), found$factor, "1"))
    filled <- paste0(found$before, format_whole(factor * values[found$name]), found$after)
    kept <- paste0("{", found$factor, ifelse(nzchar(found$factor), "*", ""), found$name, "}")
    places <- gregexpr(PLACEHOLDER, word, perl = TRUE, useBytes = TRUE)
    regmatches(word, places) <- list(ifelse(is_escaped(found), kept, filled))
    `Encoding<-`(word, "unknown")
  }
  c(command[1], vapply(command[-1], fill, "", USE.NAMES = FALSE))
}

# The column that the arguments make the problem grow with, or NULL. A bare side of the grid only
# says how to divide it.
growing_with <- function(command) {
  found <- used_placeholders(command)
  if (any(found$name == "ranks" | startsWith(found$name, "p") & nzchar(found$factor))) {
    "ranks"
  } else if ("nodes" %in% found$name) {
    "nodes"
  }
}
