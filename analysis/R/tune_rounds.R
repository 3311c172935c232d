# The runtime's algorithms as lists of rounds, for estimating where simulating is too slow. Members
# count from 0, and the root is 0. In a round, each of `from` sends `blocks` times the size to its
# `to`, which then `reduces` it or not.

new_round <- function(from, to, blocks, reduces = FALSE) {
  list(list(from = from, to = to, blocks = rep_len(blocks, length(from)), reduces = reduces))
}

each_round <- function(values, make) do.call(c, lapply(values, make))

doublings <- function(size) 2^seq_len(ceiling(log2(size))) / 2

is_power_of_two <- function(size) log2(size) %% 1 == 0

scaled_rounds <- function(rounds, by, reduces = NULL) {
  lapply(rounds, function(round) {
    replace(round, c("blocks", "reduces"), list(round$blocks * by, reduces %||% round$reduces))
  })
}

reversed_rounds <- function(rounds) {
  rev(lapply(rounds, function(round) new_round(round$to, round$from, round$blocks)[[1]]))
}

shift_round <- function(size, distance, ...) {
  new_round(1:size - 1, (1:size - 1 + distance) %% size, ...)
}

swap_round <- function(size, distance, ...) {
  new_round(1:size - 1, bitwXor(1:size - 1, distance), ...)
}

# Toward the root. A member passes on one vector, or the blocks of its subtree.
binomial_rounds <- function(size, has_blocks) {
  each_round(doublings(size), function(distance) {
    from <- seq(distance, size - 1, by = 2 * distance)
    blocks <- if (has_blocks) pmin(distance, size - from) else 1
    new_round(from, from - distance, blocks, !has_blocks)
  })
}

linear_rounds <- function(size, reduces) {
  each_round(seq_len(size - 1), function(member) new_round(member, 0, 1, reduces))
}

ring_rounds <- function(size, reduces = FALSE) rep(shift_round(size, 1, 1, reduces), size - 1)

bruck_rounds <- function(size) {
  each_round(doublings(size), function(held) shift_round(size, -held, min(held, size - held)))
}

doubling_rounds <- function(size) {
  if (!is_power_of_two(size)) {
    return(bruck_rounds(size))
  }
  each_round(doublings(size), function(held) swap_round(size, held, held))
}

pairwise_rounds <- function(size) {
  make <- if (is_power_of_two(size)) swap_round else shift_round
  each_round(seq_len(size - 1), function(step) make(size, step, 1))
}

# `inner(core)` runs on the largest power of two. The others hand over their vector first, and get
# `returned` times the size back at the end.
core_rounds <- function(size, inner, handed = 1, returned = 1) {
  core <- 2^floor(log2(size))
  even <- 2 * seq_len(size - core) - 2
  members <- setdiff(1:size - 1, even)
  c(
    if (length(even)) new_round(even, even + 1, handed, TRUE),
    placed_rounds(inner(core), list(members)),
    if (length(even) && returned > 0) new_round(even + 1, even, returned)
  )
}

# The same rounds, run at once by each team of `teams`, which lists its members.
placed_rounds <- function(rounds, teams) {
  lapply(rounds, function(round) {
    place <- function(members) unlist(lapply(teams, `[`, members + 1))
    new_round(place(round$from), place(round$to), round$blocks, round$reduces)[[1]]
  })
}

halving_rounds <- function(core) {
  each_round(doublings(core), function(distance) swap_round(core, distance, 0.5 / distance, TRUE))
}

chain_rounds <- function(size, segments) {
  each_round(seq_len(size + segments - 2), function(step) {
    from <- max(step - segments, 0):min(step - 1, size - 2)
    new_round(from, from + 1, 1 / segments)
  })
}

spread_rounds <- function(size, has_blocks) reversed_rounds(binomial_rounds(size, has_blocks))

# For each operation, its algorithms as functions of the team's size, under the runtime's names.
collective_algorithms <- function() {
  up_and_down <- function(size) c(binomial_rounds(size, FALSE), spread_rounds(size, FALSE))
  scatter_then <- function(gather) {
    function(size) scaled_rounds(c(spread_rounds(size, TRUE), gather(size)), 1 / size)
  }
  from_root <- function(size) reversed_rounds(linear_rounds(size, FALSE))
  list(
    barrier = list(
      doubling = function(size) each_round(doublings(size), \(far) shift_round(size, far, 0)),
      binomial = up_and_down
    ),
    bcast = list(
      binomial = function(size) spread_rounds(size, FALSE),
      "scatter-doubling" = scatter_then(doubling_rounds),
      "scatter-ring" = scatter_then(ring_rounds),
      chain = function(size) if (size > 1) chain_rounds(size, 16),
      linear = from_root
    ),
    reduce = list(
      binomial = function(size) binomial_rounds(size, FALSE),
      halving = function(size) {
        core_rounds(size, returned = 0, function(core) {
          c(halving_rounds(core), each_round(rev(doublings(core)), function(distance) {
            new_round(distance + 1:distance - 1, 1:distance - 1, 0.5 / distance)
          }))
        })
      },
      linear = function(size) linear_rounds(size, TRUE)
    ),
    allreduce = list(
      doubling = function(size) {
        core_rounds(size, function(core) {
          each_round(doublings(core), function(distance) swap_round(core, distance, 1, TRUE))
        })
      },
      halving = function(size) {
        core_rounds(size, \(core) c(halving_rounds(core), reversed_rounds(halving_rounds(core))))
      },
      binomial = up_and_down,
      ring = function(size) scaled_rounds(c(ring_rounds(size, TRUE), ring_rounds(size)), 1 / size)
    ),
    gather = list(
      binomial = function(size) binomial_rounds(size, TRUE),
      linear = function(size) linear_rounds(size, FALSE)
    ),
    scatter = list(binomial = function(size) spread_rounds(size, TRUE), linear = from_root),
    allgather = list(doubling = doubling_rounds, ring = ring_rounds, bruck = bruck_rounds),
    alltoall = list(
      pairwise = pairwise_rounds,
      bruck = function(size) {
        each_round(doublings(size), function(distance) {
          shift_round(size, distance, sum(bitwAnd(1:size - 1, distance) > 0))
        })
      },
      batches = pairwise_rounds
    ),
    reduce_scatter = list(
      halving = function(size) {
        core_rounds(size, handed = size, function(core) {
          each_round(rev(doublings(core)), \(far) swap_round(core, far, size * far / core, TRUE))
        })
      },
      pairwise = function(size) {
        each_round(seq_len(size - 1), function(distance) shift_round(size, distance, 1, TRUE))
      },
      ring = function(size) ring_rounds(size, TRUE),
      binomial = function(size) {
        c(scaled_rounds(binomial_rounds(size, FALSE), size), spread_rounds(size, TRUE))
      }
    )
  )
}

TWO_LEVELS <- "two-level-"

# What goes to a node's leader before the algorithm, what comes back, and what a leader's block is.
node_levels <- function(operation, nodes, per_node) {
  all <- nodes * per_node
  reduced <- binomial_rounds(per_node, FALSE)
  gathered <- binomial_rounds(per_node, TRUE)
  spread <- reversed_rounds(reduced)
  scattered <- reversed_rounds(gathered)
  switch(operation,
    bcast = list(NULL, spread, 1),
    reduce = list(reduced, NULL, 1),
    gather = list(gathered, NULL, per_node),
    scatter = list(NULL, scattered, per_node),
    allgather = list(gathered, scaled_rounds(spread, all), per_node),
    alltoall = list(scaled_rounds(gathered, all), scaled_rounds(scattered, all), per_node^2),
    reduce_scatter = list(scaled_rounds(reduced, all), scattered, per_node),
    list(reduced, spread, 1)
  )
}

# The rounds of the whole operation, between ranks that fill the nodes in order.
operation_rounds <- function(operation, algorithm, nodes, per_node) {
  make <- collective_algorithms()[[operation]][[sub(TWO_LEVELS, "", algorithm)]]
  if (!startsWith(algorithm, TWO_LEVELS)) {
    return(make(nodes * per_node))
  }
  levels <- node_levels(operation, nodes, per_node)
  leaders <- (1:nodes - 1) * per_node
  teams <- lapply(leaders, `+`, 1:per_node - 1)
  c(
    placed_rounds(levels[[1]], teams),
    placed_rounds(scaled_rounds(make(nodes), levels[[3]]), list(leaders)),
    placed_rounds(levels[[2]], teams)
  )
}
