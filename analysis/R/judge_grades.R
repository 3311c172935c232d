# The grade of one row of a validation. docs/methods/validation.md explains the limits.

# The largest errors of a good and of a usable row. None allows more than a factor of two.
VERDICT_LIMITS <- list(
  pingpong = c(good = 0.05, usable = 0.15),
  overhead = c(good = 0.15, usable = 0.50),
  flow = c(good = 0.15, usable = 0.60),
  other = c(good = 0.25, usable = 1)
)

# Beyond this scatter, a row that comes out right does so by luck.
WIDE_SCATTER <- 0.25

# A user can plan with predictions that are this close.
PROVEN_ERROR <- 0.25

# How rarely chance may give a test a stretch of missed sizes. A trial has dozens of tests.
STRETCH_CHANCE <- 1e-3

UNPROVEN <- "unproven"
UNJUDGED <- "unjudged"

# Of a row, from best to worst.
ROW_VERDICTS <- c(UNJUDGED, "good", UNPROVEN, "usable", "bad")

worst_verdict <- function(verdicts) ROW_VERDICTS[max(match(verdicts, ROW_VERDICTS))]

log_miss <- function(error) abs(log1p(error))

# Misses are on the log scale: the whole `miss`; what is `sure` of it despite chance; and the same
# two without what mechanisms account for. `kind` names each row's limits.
grade_misses <- function(miss, sure, unexplained, surely_unexplained, scatter, kind) {
  limit <- function(name) log1p(vapply(VERDICT_LIMITS[kind], `[[`, 1, name, USE.NAMES = FALSE))
  data.table::fcase(
    surely_unexplained > limit("usable"), "bad",
    miss <= limit("good") & scatter <= WIDE_SCATTER, "good",
    sure <= limit("good") | unexplained > limit("usable"), UNPROVEN,
    default = "usable"
  )
}

# For rows of one time each, which lies between `low_s` and `high_s`. An oversubscribed
# row `is_bounded`: the network may have been faster, so a platform is never bad for being so.
grade_times <- function(rows) {
  above <- function(time_s) pmax(log(time_s / rows$high_s), 0)
  below <- function(time_s) pmax(log(rows$low_s / time_s), 0)
  rows$error <- rows$simulated_s / rows$measured_s - 1
  rows$verdict <- grade_misses(
    miss = log_miss(rows$error), sure = above(rows$simulated_s) + below(rows$simulated_s),
    unexplained = abs(log(rows$explained_s / rows$measured_s)),
    surely_unexplained = above(rows$explained_s) + below(rows$explained_s) * !rows$is_bounded,
    rows$scatter, rows$limits
  )
  rows
}

# A trial with a row for each vector of `times`. `rows` say which they are.
timed_trial <- function(rows, times, replay) {
  rows <- data.frame(rows, typical_times(times), limits = "other", is_bounded = FALSE)
  list(rows = data.frame(rows, target_s = rows$measured_s), replay = replay, grade = grade_times)
}

# Samples of one test and one decade, judged by their ratios to their own replays. Too few to
# outvote a stall prove no platform too fast, unless they `are_means`.
range_times <- function(rows, are_means) {
  middle <- function(values) exp(mean(log(values)))
  simulated_s <- middle(rows$simulated_s)
  times <- typical_times(list(simulated_s * rows$time_s / rows$simulated_s))
  slack_s <- middle(rows$slack_s)
  times$low_s <- max(times$low_s - slack_s, 0) * (are_means || nrow(rows) >= FEWEST_TO_OUTVOTE)
  times$high_s <- times$high_s + slack_s
  range <- unaccounted(times, simulated_s)
  if (rows$is_assumed[1]) range$explained_s <- range$measured_s
  data.frame(
    from_bytes = min(rows$size_bytes), to_bytes = max(rows$size_bytes), range, limits = "other",
    is_bounded = rows$is_oversubscribed[1]
  )
}

# For one test's samples, in the order of their sizes: 1 in a stretch of sizes at which the platform
# always takes over twice as long, -1 where it takes under half, and 0 elsewhere. A stretch must be
# longer than chance gives, at the rate at which the test's other sizes miss.
missed_stretches <- function(rows) {
  size <- data.table::rleid(rows$size_bytes)
  side <- sign(rows$simulated_s - rows$time_s) * !is_near(rows$simulated_s, rows$time_s)
  side <- trunc(vapply(split(side, size), mean, 1))
  runs <- rle(unname(side))
  rate <- (sum(side != 0) - runs$lengths + 1) / (length(side) - runs$lengths + 2)
  is_sure <- runs$values != 0 & length(side) * rate^runs$lengths < STRETCH_CHANCE
  rep(runs$values * is_sure, runs$lengths)[size]
}

# One row for a decade, unless that would hide a bad stretch of its sizes.
grade_decade <- function(rows, keys, are_means) {
  grade <- function(ranges) {
    grade_times(bind_rows(lapply(ranges, function(rows) {
      data.frame(rows[1, keys, drop = FALSE], range_times(rows, are_means))
    })))
  }
  whole <- grade(list(rows))
  if (whole$verdict == "bad" || all(rows$stretch == 0)) {
    return(whole)
  }
  parts <- grade(split(rows, data.table::rleid(rows$stretch)))
  if (any(parts$verdict == "bad" & rle(rows$stretch)$values != 0)) parts else whole
}

# A trial of single `samples`, with their `size_bytes`, `time_s` and `is_oversubscribed`. Its table
# has a row for each decade of sizes of each test, which the columns `keys` tell apart. `replay`
# takes a platform, its hosts and the samples, of which each size of a test comes once. Optional:
#   slack_s     by how much a sample and its replay may rightly differ
#   is_assumed  the samples were too few to set their parameter, so that a miss is only a doubt
sampled_trial <- function(samples, keys, replay, are_means = FALSE) {
  samples <- take_rows(samples, do.call(order, unname(samples[c(keys, "size_bytes")])))
  samples$range <- data.table::rleidv(c(samples[keys], list(decade_of(samples$size_bytes))))
  samples$slack_s <- samples$slack_s %||% 0
  samples$is_assumed <- samples$is_assumed %||% FALSE
  cell <- data.table::rleidv(samples[c(keys, "size_bytes")])
  list(
    rows = data.frame(samples, target_s = samples$time_s),
    replay = function(platform, hosts) {
      pmax(replay(platform, hosts, samples[!duplicated(cell), ]), SHORTEST_TIME_S)[cell]
    },
    grade = function(rows) {
      tests <- split(rows, data.table::rleidv(rows[keys]))
      rows$stretch <- unlist(lapply(tests, missed_stretches), use.names = FALSE)
      bind_rows(lapply(split(rows, rows$range), grade_decade, keys, are_means))
    }
  )
}
