# Planted ping-pongs whose noise has a course in time, and follow-up rounds on them without MPI.

# A jump of 20% at 3001 bytes, one of 100% at 70001, and a mere change of slope at 1e6.
STEPPED <- new_curve(
  c(0, 3001, 70001, 1e6), c(2, 3, 90, 490) * 1e-6, c(1, 1, 0.8, 0.4) * 1e-9
)

# Each gives the factors of `count` consecutive samples. Their mean is 1.
NOISES <- list(
  independent = function(count) stats::rlnorm(count, -0.05^2 / 2, 0.05),
  correlated = function(count) wandering(count, 0.9) * stats::rlnorm(count, -0.03^2 / 2, 0.03),
  slow = function(count) wandering(count, 0.99) * stats::rlnorm(count, -0.03^2 / 2, 0.03),
  two_modes = function(count) {
    ifelse(stats::runif(count) < 0.3, 1.25, 1) / 1.075 * stats::rlnorm(count, -0.02^2 / 2, 0.02)
  },
  outliers = function(count) disturb(rep(1, count), 0.05, 0.02)
)

wandering <- function(count, correlation, sd = 0.05) {
  shocks <- stats::rnorm(count, 0, sd) * c(1, rep(sqrt(1 - correlation^2), count - 1))
  exp(as.vector(stats::filter(shocks, correlation, "recursive")) - sd^2 / 2)
}

# Takes `rows` (size_bytes, and the aim of the follow-ups) in a shuffled order, one a second.
take_rows <- function(campaign, rows, curve, noise, round = 0, speed = 1) {
  rows <- rows[sample.int(nrow(rows)), ]
  taken <- data.frame(
    operation = factor("pingpong", OPERATIONS), size_bytes = rows$size_bytes,
    start_s = NROW(campaign$zoo) + NROW(campaign$followup) + seq_len(nrow(rows)),
    duration_s = 2 * curve_time(curve, rows$size_bytes) * noise(nrow(rows)) / speed
  )
  is_random <- is.na(rows$aim)
  campaign$zoo <- rbind(campaign$zoo, taken[is_random, ])
  followed <- data.frame(taken, round, aim = rows$aim)[!is_random, ]
  campaign$followup <- rbind(campaign$followup, followed)
  campaign
}

random_rows <- function(count) data.frame(size_bytes = draw_sizes(count, c(1, 1e7)), aim = NA)

random_pingpongs <- function(count, curve = STEPPED, noise = NOISES$independent) {
  take_rows(new_campaign(NULL, list(zoo = list()), list()), random_rows(count), curve, noise)
}

# A model of the ping-pong alone.
fit_pingpongs <- function(campaign) {
  observed <- observations(campaign, "pingpong", held_out = FALSE)
  parts <- fit_operation(campaign, "pingpong", observed, list(), NULL)
  new_model(c(
    lapply(parts, function(part) list(pingpong = part)),
    list(range_bytes = range(observed$size_bytes))
  ))
}

# A round of `count` samples: half are random, and the plan's rows share the others evenly.
follow_up <- function(campaign, count, round, curve = STEPPED, noise = NOISES$independent, ...) {
  plan <- plan_follow_ups(fit_pingpongs(campaign))
  rows <- plan[rep_len(seq_len(nrow(plan)), count / 2), ]
  sizes <- floor(exp(stats::runif(nrow(rows), log(rows$from_bytes), log(rows$to_bytes + 1))))
  rows <- rbind(data.frame(size_bytes = sizes, aim = rows$aim), random_rows(count / 2))
  take_rows(campaign, rows, curve, noise, round, ...)
}

# As the benchmark shares its budget: two fifths at random, then three rounds.
followed_pingpongs <- function(count, curve = STEPPED, noise = NOISES$independent) {
  campaign <- random_pingpongs(0.4 * count, curve, noise)
  for (round in 1:3) campaign <- follow_up(campaign, 0.2 * count, round, curve, noise)
  campaign
}

# For each true parameter, the interval of the nearest breakpoint or of the piece in its middle.
intervals_on_truth <- function(model, truth, operation = "pingpong") {
  found <- confint(model, operation = operation)
  curve <- model$curves[[operation]]
  ends <- piece_ends(truth, c(1, 1e7))
  pieces <- piece_at(curve, sqrt(ends$from_bytes * ends$to_bytes))
  nearest <- vapply(curve_breaks(truth), \(at) which.min(abs(log(curve$from_bytes / at))), 1L)
  pick <- function(parameter, pieces, truth) {
    rows <- match(paste(parameter, pieces), paste(found$parameter, found$piece))
    bounds <- found[rows, c("estimate", "low", "high")]
    data.frame(parameter, number = seq_along(truth), truth, bounds)
  }
  rows <- rbind(
    pick("from_bytes", nearest, curve_breaks(truth)),
    pick("intercept_s", pieces, truth$intercept_s),
    pick("slope_s_per_byte", pieces, truth$slope_s_per_byte)
  )
  rows$holds <- (rows$low <= rows$truth & rows$truth <= rows$high) %in% TRUE
  rows
}

planted_trials <- function(trials, measure, truth = STEPPED) {
  bind_rows(lapply(seq_len(trials), function(seed) {
    withr::with_seed(seed, intervals_on_truth(fit_pingpongs(measure()), truth))
  }))
}

# Jumps of 20% at 3001 bytes and of 100% at 70001.
TWO_JUMPS <- STEPPED[1:3, ]

# A machine that slows by 10 to 40%, evenly, at once, or only in its latency. It has a second mode,
# and three rounds of follow-ups crowd a few sizes, mostly small ones.
restless_pingpongs <- function(seed, count = 2500) {
  withr::local_seed(seed)
  rows <- data.frame(random_rows(count), start_s = stats::runif(count), round = 0)
  for (round in 1:3) {
    firsts <- c(draw_sizes(2, c(1, 100)), draw_sizes(1, c(1, 1e6)))
    sizes <- unlist(lapply(firsts, \(from) draw_sizes(150, from * c(1, stats::runif(1, 1.2, 3)))))
    start_s <- 0.4 + 0.2 * (round - stats::runif(length(sizes)))
    rows <- rbind(rows, data.frame(size_bytes = sizes, aim = "piece", start_s, round))
  }
  rows <- rows[order(rows$start_s), ]
  time_s <- curve_time(TWO_JUMPS, rows$size_bytes)
  time_s <- time_s + stats::runif(1, 0.1, 0.4) * switch(seed %% 3 + 1,
    time_s * rows$start_s,
    time_s * (rows$start_s > stats::runif(1, 0.3, 0.9)),
    time_s[which.min(time_s)] * rows$start_s
  )
  is_slow <- stats::runif(nrow(rows)) < stats::runif(1, 0.05, 0.35)
  time_s <- time_s * ifelse(is_slow, stats::runif(1, 1.2, 1.5), 1)
  rows$duration_s <- 2 * disturb(time_s, stats::runif(1, 0.02, 0.06), 0.005)
  rows$operation <- factor("pingpong", OPERATIONS)
  tables <- list(zoo = rows[rows$round == 0, ], followup = rows[rows$round > 0, ])
  new_campaign(NULL, list(zoo = list()), tables)
}

# Of these campaigns, how many get a `false` breakpoint, and in how many both jumps are `found`.
restless_breakpoints <- function(seeds) {
  rowSums(vapply(seeds, function(seed) {
    breaks <- curve_breaks(fit_pingpongs(restless_pingpongs(seed))$curves$pingpong)
    is_near <- abs(log(outer(curve_breaks(TWO_JUMPS), breaks, "/"))) < log(1.25)
    found <- sum(rowSums(is_near) > 0)
    c(false = length(breaks) > found, found = found == 2)
  }, c(false = TRUE, found = TRUE)))
}
