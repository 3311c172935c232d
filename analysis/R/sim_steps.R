# The time of many steps, from runs of a few.

MOST_STEPS <- 1e12

# These belong to the set-up: they touch the memory for the first time, and warm the caches.
WARM_UP_STEPS <- 2
MOST_STEP_COUNTS <- 6

# No longer run is made once four counts leave less than this share of the time in doubt.
SETTLED_DOUBT <- 0.01

# How much the timing of the same computing differs between launches, at most.
LAUNCH_NOISE <- 0.05

# A smaller difference between the steps of two runs is not a trend.
NOTABLE_STEP_CHANGE <- 0.02

# The counts to run, which take about a fiftieth of `steps` together. They differ by tens, since
# programs often do more in every second, fifth or tenth step. The first runs twice, to show the
# noise. Few steps are simply run.
step_counts <- function(steps) {
  if (steps < 30) {
    return(steps)
  }
  strides <- unique(10 * floor(steps / 600 / 6^(20:0)))
  strides <- utils::head(strides[strides > 0], MOST_STEP_COUNTS - 1)
  if (length(strides) < 2) strides <- if (steps < 100) c(2, 4) else c(10, max(strides, 20))
  WARM_UP_STEPS + c(0, 0, strides)
}

# From the `counts` that ran, their times and the computing in them. Returns the `weights` that give
# any total at `steps` from those of the runs; the `setup_s` and the steady `step_s`; the `doubt_s`
# below and above the estimate; and the last two steps as `changing_s`, if they show a trend.
fit_steps <- function(counts, span_s, computing_s, steps) {
  averaging <- outer(unique(counts), counts, "==")
  averaging <- averaging / rowSums(averaging)
  count <- unique(counts)
  time_s <- drop(averaging %*% span_s)
  last <- length(count)
  repeat_s <- abs(span_s[2] - span_s[1])
  # Two runs may agree by luck, but not as closely as those whose computing is not timed.
  noise <- min(10 * repeat_s / max(computing_s[1], SHORTEST_TIME_S), LAUNCH_NOISE)
  error_s <- pmax(repeat_s, noise * drop(averaging %*% computing_s))
  slope <- function(from, to) (time_s[to] - time_s[from]) / (count[to] - count[from])
  slope_error <- \(from, to) sqrt(error_s[to]^2 + error_s[from]^2) / (count[to] - count[from])
  step_s <- slope(seq_len(last - 1), 2:last)
  step_error_s <- slope_error(seq_len(last - 1), 2:last)
  change_s <- diff(step_s)
  is_real <- abs(change_s) > pmax(
    2 * (step_error_s[-1] + step_error_s[-(last - 1)]), NOTABLE_STEP_CHANGE * abs(step_s[-1])
  )
  # Steps that differ from the later ones count as set-up.
  from <- max(which(is_real), 0) + 1
  steady_s <- slope(from, last)
  rest <- steps - count[last]
  reach <- if (steady_s > 0) rest / (count[last] - count[from]) else 0
  doubt_s <- rest * max(1.645 * slope_error(from, last), abs(step_s[last - 1] - steady_s))
  trend_s <- 0
  is_changing <- is_real[last - 2]
  if (is_changing) {
    middle <- (count[-1] + count[-last]) / 2
    distance <- (steps + count[last]) / 2 - middle[last - 1]
    trend_s <- rest * distance * change_s[last - 2] / (middle[last - 1] - middle[last - 2])
    doubt_s <- max(doubt_s, rest * abs(change_s[last - 2]))
  }
  list(
    weights = (1 + reach) * averaging[last, ] - reach * averaging[from, ],
    steps = steps, counts = count, step_s = max(steady_s, 0),
    setup_s = max(time_s[last] - count[last] * max(steady_s, 0), 0),
    doubt_s = doubt_s + pmax(c(-trend_s, trend_s), 0), is_growing = slope(1, last) > 0,
    changing_s = if (is_changing) utils::tail(step_s, 2)
  )
}

# `runs` are predictions, each with its `steps`.
fit_runs <- function(runs, steps) {
  each <- function(value) vapply(runs, value, 1)
  computing_s <- each(\(run) run$parts$time_s[1])
  fit_steps(each(\(run) run$steps), each(\(run) run$span_s), computing_s, steps)
}

are_steps_settled <- function(runs, steps) {
  if (length(runs) < 5) {
    return(FALSE)
  }
  fit <- fit_runs(runs, steps)
  max(fit$doubt_s) < SETTLED_DOUBT * steps * fit$step_s
}

# The prediction for the job's `steps`. What is no time is that of the longest run.
extrapolate_steps <- function(runs, job) {
  longest <- runs[[length(runs)]]
  if (length(runs) == 1 || !is.null(longest$failure)) {
    return(longest)
  }
  fit <- fit_runs(runs, job$steps)
  if (!fit$is_growing) {
    failure <- finding("steps_unseen", "fault", counts = fit$counts)
    return(c(longest[c("placement", "figures")], list(failure = failure)))
  }
  extended <- \(value) pmax(Reduce(`+`, Map(\(run, by) by * value(run), runs, fit$weights)), 0)
  whole <- longest
  for (name in names(which(vapply(longest, is.numeric, TRUE) & endsWith(names(longest), "_s")))) {
    whole[[name]] <- extended(\(run) run[[name]])
  }
  for (name in c("parts", "calls")) {
    whole[[name]]$time_s <- vapply(whole[[name]]$part, USE.NAMES = FALSE, function(part) {
      extended(\(run) sum(run[[name]]$time_s[run[[name]]$part == part]))
    }, 1)
  }
  whole$mpi_share <- sum(whole$parts$time_s[-1]) / max(sum(whole$parts$time_s), SHORTEST_TIME_S)
  whole$busiest_share <- min(extended(\(run) run$busiest_share * run$span_s) / whole$span_s, 1)
  ends_s <- pmax(whole$span_s + c(-1, 1) * fit$doubt_s, min(longest$span_s, whole$span_s))
  whole <- with_doubt(with_range(whole, job), "steps", abs(log(ends_s / whole$span_s)))
  whole$findings <- c(whole$findings, if (!is.null(fit$changing_s)) {
    finding("steps_changing", "doubt", counts = utils::tail(fit$counts, 3), step_s = fit$changing_s)
  })
  replace(whole, "stepping", list(fit))
}
