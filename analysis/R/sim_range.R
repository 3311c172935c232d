# A prediction's range: a 90% interval for a real run. Its `doubts` are a matrix with a named row
# for each cause, which says by what log factor the whole run may be shorter (`low`) or longer
# (`high`). The causes are independent, and less evidence never makes one smaller.
# docs/methods/validation.md gives the evidence for each factor.

RANGE_LEVEL <- 0.9

# A cost that was derived, not measured, is seldom off by more than this factor.
ASSUMED_FACTOR <- 3

# Of the computing, by how the processor that timed it is related to the nodes'.
PROCESSOR_FACTORS <- c(
  traced = 1.05, anchored = 1.12, same = 1.19, folded = 1.23, anchored_far = 1.3, scaled = 1.5,
  unknown = 2
)

# Nine codes took up to 4.6 times as long on the 18 cores of a memory domain as alone.
WORST_CONTENTION <- c(ranks = 18, slowdown = 4.6)

# The error of the modelled contention, as a power of the triad's slowdown.
CONTENTION_ERRORS <- c(measured = 0.2, assumed = 0.3)

# Of the computing, from one run to the next. A node that was not measured has the larger one.
VARIATION_FACTORS <- c(least = 1.05, most = 1.2)

range_quantile <- function() stats::qnorm((1 + RANGE_LEVEL) / 2)

in_quadrature <- function(margins) sqrt(sum(margins^2))

# The log margins of the time that messages take in all.
traffic_margins <- function(model, traffic, ranks) {
  size_bytes <- clamp(traffic$largest_bytes, model$range_bytes[1], model$range_bytes[2])
  curve <- model$curves$pingpong
  piece <- piece_at(curve, size_bytes)
  margin_s <- time_margin(known_pieces(model, "pingpong")[piece, ], size_bytes, RANGE_LEVEL)
  fit <- ifelse(
    is.na(margin_s), SUMMARY_TOLERANCE, margin_s / curve_times(model$curves, size_bytes)$pingpong
  )
  noise <- model$noise$pingpong$pieces
  spread <- if (is.null(noise)) 0 else noise$spread[piece_at(noise, size_bytes)]
  share <- traffic$time_s / max(sum(traffic$time_s), SHORTEST_TIME_S)
  # Single messages scatter independently, so their noise averages out.
  scatter <- sqrt(sum((share * spread)^2 / pmax(traffic$count / ranks, 1), na.rm = TRUE))
  c(fit = log1p(sum(share * fit)), noise = log1p(range_quantile() * scatter))
}

assumed_margin <- function(account, mpi_s) {
  assumed_s <- sum(account$assumed$time_s) / nrow(account$ranks)
  if (assumed_s > 0) c(assumed = log1p((ASSUMED_FACTOR - 1) * min(assumed_s / mpi_s, 1)))
}

worst_slowdown <- function(ranks) {
  filled <- min((ranks - 1) / (WORST_CONTENTION[["ranks"]] - 1), 1)
  1 + (WORST_CONTENTION[["slowdown"]] - 1) * filled
}

triad_slowdown <- function(memory, ranks) {
  cores <- c(1, min(ranks, memory$cores_per_domain))
  rates <- memory$rates
  each <- stats::approx(c(0, rates$cores), c(0, rates$bytes_per_s), cores, rule = 2)$y / cores
  clamp(each[1] / each[2], 1, worst_slowdown(ranks))
}

# The computing was timed with `timed` ranks on a node, and is predicted for `ranks`. `memory` is
# the model's, where the simulation shares it out.
contention_margins <- function(memory, timed, ranks) {
  if (is.null(memory)) {
    change <- log(worst_slowdown(ranks) / worst_slowdown(timed))
    return(pmax(c(-change, change), 0))
  }
  unmeasured <- abs(log(worst_slowdown(ranks) / worst_slowdown(timed)))
  change <- if (unmeasured > 0) log(triad_slowdown(memory, ranks) / triad_slowdown(memory, timed))
  error <- CONTENTION_ERRORS[[if (length(memory$assumed)) "assumed" else "measured"]]
  rep(error * min(abs(c(change, unmeasured))), 2)
}

variation_margin <- function(variation) {
  limits <- log(VARIATION_FACTORS)
  if (is.null(variation)) {
    return(limits[["most"]])
  }
  spread <- in_quadrature(c(variation$between_cores, variation$over_time))
  clamp(range_quantile() * spread, limits[["least"]], limits[["most"]])
}

# An anchor says less of a run whose ranks compute far more or less, since their data fit other
# caches.
processor_margin <- function(computing, computing_s) {
  factor <- PROCESSOR_FACTORS[[computing$likeness]]
  # A kernel that ran at another speed here, and was not believed, may have been half right.
  unheeded <- exp(abs(log(computing$unheeded %||% 1)) / 2)
  factor <- max(factor, min(unheeded, PROCESSOR_FACTORS[["scaled"]]))
  anchor <- computing$anchor
  if (!is.null(anchor) && !isTRUE(anchor$is_simulated)) {
    is_near <- abs(log(computing_s / anchor$real_s)) < log(2)
    factor <- min(factor, PROCESSOR_FACTORS[[if (is_near) "anchored" else "anchored_far"]])
  }
  log(factor)
}

# What log margins of a part, downwards and upwards, mean for a run of which it is this `share`.
of_whole_run <- function(margins, share) {
  c(low = -1, high = 1) * log1p(share * expm1(c(-1, 1) * margins))
}

# `computing` is that of computing_source(), and `memory` as in contention_margins().
prediction_doubts <- function(prediction, model, computing, memory) {
  # The others wait for the rank that computes most, whatever the network.
  in_mpi <- function(margins) of_whole_run(margins, 1 - prediction$busiest_share)
  computed <- function(margins) {
    of_whole_run(margins, if (computing$source == "off") 0 else prediction$busiest_share)
  }
  placement <- prediction$placement
  busy_cores <- max(table(placement)) * (prediction[["threads"]] %||% 1)
  rbind(
    network = in_mpi(in_quadrature(prediction$margins)),
    processor = computed(processor_margin(computing, prediction$parts$time_s[1])),
    contention = computed(contention_margins(memory, computing$per_node, busy_cores)),
    variation = computed(variation_margin(model$variation)),
    extrapolation = in_mpi(sum(scale_margin(model, placement)))
  )
}

with_doubts <- function(prediction, doubts) {
  prediction$doubts <- doubts
  prediction$range_s <- prediction$span_s * exp(c(-1, 1) * unname(apply(doubts, 2, in_quadrature)))
  prediction
}

# Adds a cause whose log `margin`, or pair of margins, is of the whole run.
with_doubt <- function(prediction, name, margin) {
  with_doubts(prediction, rbind(prediction$doubts, matrix(margin, 1, 2, dimnames = list(name))))
}

with_range <- function(prediction, job) {
  is_shared <- job$computing$source == "timed" && "memory" %in% prediction$mechanisms
  memory <- if (is_shared) job$model$memory
  prediction[c("computing", "has_memory")] <- list(job$computing, !is.null(memory))
  with_doubts(prediction, prediction_doubts(prediction, job$model, job$computing, memory))
}
