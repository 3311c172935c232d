# Rare, long waits of small messages. The curves leave them out as outliers, but programs pay them,
# and so does the mechanism `stalls`.

# As the benchmark counts them, in bench/zoo/stalls.c. A busy processor holds a rank up briefly. A
# lasting wait is the network's, as for a lost packet.
STALLS_BELOW_BYTES <- 1e4
STALL_RATIO <- 10
LONGEST_PREEMPTION_S <- 0.03
STALL_KEYS <- c(brief = "Brief-Stalls", lasting = "Lasting-Stalls")

# Their `count`, their `mean_s` and the `slowdown` that they cause; NULL if there are too few to
# tell. The longest may be an accident, and is left out.
describe_stalls <- function(count, lost_s, longest_s, smooth_s) {
  if (count >= FEWEST_TO_OUTVOTE && smooth_s > 0) {
    lost_s <- lost_s - longest_s
    list(count = count, mean_s = lost_s / (count - 1), slowdown = 1 + lost_s / smooth_s)
  }
}

counted_stalls <- function(metadata) {
  lapply(STALL_KEYS, function(key) {
    sums <- suppressWarnings(as.numeric(metadata_list(metadata, key)))
    if (length(sums) != 3 || anyNA(sums)) {
      refuse("%s: expected three numbers after %s", attr(metadata, "path"), key)
    }
    describe_stalls(sums[1], sums[2], sums[3], metadata_number(metadata, "Unstalled-Seconds"))
  })
}

# A campaign without a count shows only the stalls that fell on a timed message.
timed_stalls <- function(zoo, curve) {
  rows <- which(zoo$size_bytes < STALLS_BELOW_BYTES & zoo$operation == "pingpong")
  level_s <- 2 * curve_time(curve, zoo$size_bytes[rows])
  lost_s <- (zoo$duration_s[rows] - level_s)[zoo$duration_s[rows] > STALL_RATIO * level_s]
  is_lasting <- lost_s > LONGEST_PREEMPTION_S
  lapply(list(brief = lost_s[!is_lasting], lasting = lost_s[is_lasting]), function(lost_s) {
    describe_stalls(length(lost_s), sum(lost_s), max(lost_s, 0), sum(level_s))
  })
}

# The `brief` and the `lasting` stalls, where there are any.
fit_stalls <- function(campaign, pingpong = NULL) {
  stalls <- if (!is.null(campaign$metadata$zoo[["Unstalled-Seconds"]])) {
    counted_stalls(campaign$metadata$zoo)
  } else if (!is.null(pingpong) && !is_summary(campaign)) {
    timed_stalls(campaign$zoo, pingpong)
  }
  if (length(unlist(stalls))) Filter(length, stalls)
}

# A small message's mean time over its typical one.
stall_slowdown <- function(stalls) 1 + sum(vapply(stalls, `[[`, 1, "slowdown") - 1)

# The model of a busy machine is still that of its network, so brief stalls are never a fault.
stall_findings <- function(stalls) {
  is_clear <- function(kind) isTRUE(exceeds(stalls[[kind]]$slowdown, 1, "clear"))
  c(
    if (is_clear("lasting")) {
      gravity <- if (is_near(stalls$lasting$slowdown, 1)) "doubt" else "fault"
      do.call(finding, c(list("network_stalls", gravity), stalls$lasting))
    },
    if (is_clear("brief")) do.call(finding, c(list("processor_stalls", "doubt"), stalls$brief))
  )
}

# What a prediction says of them, from a percent on. A greater slowdown has its own finding.
included_stalls <- function(model) {
  slowdown <- stall_slowdown(model$stalls)
  if (slowdown >= 1.01 && !length(stall_findings(model$stalls))) {
    finding("stalls_included", "note", slowdown = slowdown)
  }
}
