# The grade of one row of a validation. docs/validation.md explains the limits.

# The largest errors of a good and of a usable row. None allows more than a factor of two.
VERDICT_LIMITS <- list(
  pingpong = c(good = 0.05, usable = 0.15),
  overhead = c(good = 0.15, usable = 0.50),
  flow = c(good = 0.15, usable = 0.60),
  other = c(good = 0.25, usable = 1)
)

# Beyond this scatter, a row that comes out right does so by luck.
WIDE_SCATTER <- 0.25

VERDICTS <- c("good", "usable", "bad")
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

# For rows of one time each, which lies between `low_s` and `high_s`. Where the ranks lacked cores a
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

# Where one sample is all, it is taken to scatter so.
LONE_SCATTER <- 0.1

# The 95% interval of a time whose standard error is the part `scatter` of it.
time_interval <- function(measured_s, scatter, samples) {
  scatter <- ifelse(samples > 1, scatter, LONE_SCATTER)
  reach <- exp(scatter * stats::qt(0.975, pmax(samples - 1, 2)))
  data.frame(samples, measured_s, scatter, low_s = measured_s / reach, high_s = measured_s * reach)
}

# Among fewer samples a stall cannot be told from a second mode, and the median stands in.
FEWEST_FOR_MEAN <- 12

# A row for each vector of `times`: its typical time, and how well that is known.
typical_times <- function(times) {
  bind_rows(lapply(unname(times), function(times) {
    times <- pmax(times, SHORTEST_TIME_S)
    times <- times[inside_fences(times / median(times))]
    count <- length(times)
    if (count >= FEWEST_FOR_MEAN) {
      time_interval(mean(times), stats::sd(times) / mean(times) / sqrt(count), count)
    } else {
      time_interval(median(times), sqrt(pi / 2) * stats::mad(log(times)) / sqrt(count), count)
    }
  }))
}
