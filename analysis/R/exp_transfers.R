# The transfers experiment: one-sided calls, non-blocking collectives, non-contiguous data, buffered
# sends, and eager sends to a receiver that is away. bench/transfers/steps.h describes its tests.

ACCESS_TESTS <- c("put", "get", "accumulate")
TRAIN_TESTS <- c("train", "train_duplex")
EPOCH_TESTS <- c("atomic", "put_duplex", "put_away", "lock", "fence", "put_fence", "pscw")

# What each test proves.
TRANSFER_SUBJECTS <- c(
  stats::setNames(rep("window", 12), c(ACCESS_TESTS, TRAIN_TESTS, EPOCH_TESTS)),
  allreduce = "nonblocking", iallreduce = "nonblocking", alltoall = "nonblocking",
  ialltoall = "nonblocking", iallreduce_away = "nonblocking", isend_exchange = "neighbourhood",
  neighbours = "neighbourhood", round_trip = "packing", exchange = "packing", bsend = "packing",
  flood = "packing"
)

PUTS_IN_TRAIN <- 4

# The first of a collective's two rounds may move with no help, so less is no sign of progress.
LEAST_PROGRESS <- 0.6

# A flood of this many bytes that never blocked shows that the library queues without limit.
UNBOUNDED_FLOOD_BYTES <- 8e6

transfers_experiment <- function() {
  list(
    tables = list(transfers = list(
      place = c("pair", "inside"), test = names(TRANSFER_SUBJECTS), size_bytes = "size",
      block_bytes = "size", stride_bytes = "size", steps = "count", away_s = "seconds",
      sent = "size", start_s = "number", duration_s = "seconds"
    )),
    fit = function(campaign, summary, model) fit_transfers(campaign, model)
  )
}

# With the `time_s` of one step.
transfers_samples <- function(campaign) {
  samples <- campaign$transfers
  samples$test <- as.character(samples$test)
  net_s <- samples$duration_s - timer_cost(campaign, "transfers")
  samples$time_s <- pmax(net_s / samples$steps, SHORTEST_TIME_S)
  samples
}

# The typical time of each test (a column) at each `size_bytes` where all of them ran; or NULL.
times_by_size <- function(samples, tests) {
  rows <- samples[samples$test %in% tests, ]
  cells <- list(rows$size_bytes, factor(rows$test, tests))
  times <- tapply(rows$time_s, cells, function(times) typical_times(list(times))$measured_s)
  times <- stats::na.omit(data.frame(size_bytes = as.numeric(rownames(times)), times))
  if (nrow(times)) `rownames<-`(times[seq_along(times)], NULL)
}

# Straight from point to point, and beyond the last one at least at `least_slope`.
curve_between <- function(size_bytes, time_s, least_slope = 0) {
  slopes <- diff(time_s) / diff(size_bytes)
  slopes <- c(slopes, max(utils::tail(slopes, 1), least_slope))
  simplify_curve(new_curve(c(0, size_bytes[-1]), time_s - slopes * size_bytes, slopes))
}

# A token bucket bends the curve where it runs out, which lies between two measured sizes.
access_curve <- function(size_bytes, time_s, path) {
  link_s <- function(bytes) pmax(bytes - path$bucket_bytes, 0) * path$s_per_byte
  if (path$bucket_bytes > size_bytes[1] && length(size_bytes) > 1) {
    knots <- sort(unique(c(size_bytes, path$bucket_bytes)))
    beyond_s <- stats::approx(size_bytes, time_s - link_s(size_bytes), knots, rule = 2)$y
    time_s <- beyond_s + link_s(knots)
    size_bytes <- knots
  }
  is_short <- max(size_bytes) < 1e5 # then its own slope says little
  curve_between(size_bytes, time_s, if (is_short || !path$is_busy) path$s_per_byte else 0)
}

# What a further put adds to a train is its origin's work. If trains in both directions take longer,
# the processors were busy throughout, with the origin's work and the target's. That is no more than
# the origin's, or it would have paced the first train.
# Where the link sets the pace, only the smallest puts show work.
fit_window_work <- function(samples, path, acknowledgement_s) {
  times <- times_by_size(samples, c("put", TRAIN_TESTS)) %||% return(NULL)
  if (!path$is_busy) times <- times[1, ]
  issue_s <- pmax(times$train - times$put, 0) / (PUTS_IN_TRAIN - 1)
  both_s <- (times$train_duplex - acknowledgement_s) / PUTS_IN_TRAIN
  serve_s <- pmin(both_s - issue_s, times$train_duplex - times$train, issue_s)
  list(
    issue = curve_between(times$size_bytes, issue_s),
    serve = curve_between(times$size_bytes, pmax(serve_s, 0))
  )
}

fit_window <- function(samples, path) {
  accesses <- times_by_size(samples, ACCESS_TESTS)
  word <- times_by_size(samples, c("put", EPOCH_TESTS)) %||% return(NULL)
  away_s <- median(samples$away_s[samples$test == "put_away"])
  # An acknowledgement is the way back of a put.
  acknowledgement_s <- min(path$latency_s, word$put / 2)
  c(
    lapply(accesses[ACCESS_TESTS], access_curve, size_bytes = accesses$size_bytes, path = path),
    fit_window_work(samples, path, acknowledgement_s),
    list(
      atomic_s = word$atomic, lock_s = max(word$lock - word$put, 0), fence_s = word$fence,
      pscw_s = word$pscw,
      needs_target = as.numeric(word$put_away > away_s / 2),
      confirms = as.numeric(word$put_fence - word$fence > word$put_duplex - acknowledgement_s / 2)
    )
  )
}

# The interval of the ratio of one test to another, from the rounds that took both, at each size.
paired_ratios <- function(samples, over, under) {
  samples <- samples[samples$size_bytes %in% samples$size_bytes[samples$test == over], ]
  ratios <- lapply(split(samples, samples$size_bytes), function(rows) {
    pairs <- paired_costs(rows, under, over)
    pairs$second_s / pairs$first_s
  })
  if (length(ratios)) data.frame(size_bytes = as.numeric(names(ratios)), typical_times(ratios))
}

fit_nonblocking <- function(samples, path) {
  factors <- function(operation) {
    ratios <- paired_ratios(samples, paste0("i", operation), operation) %||% return(NULL)
    sizes <- ratios$size_bytes
    data.frame(
      from_bytes = c(0, round(sqrt(sizes[-1] * sizes[-length(sizes)]))),
      factor = ifelse(ratios$low_s > 1 | ratios$high_s < 1, ratios$measured_s, 1)
    )
  }
  # Eager messages move by themselves, and an allreduce may send halves.
  waits <- paired_ratios(
    samples[samples$size_bytes >= 2 * path$eager_limit_bytes, ], "iallreduce_away", "iallreduce"
  )
  share <- 1 - utils::tail(waits$measured_s, 1)
  list(
    allreduce = factors("allreduce"), other = factors("alltoall"),
    progress_share = if (length(share)) ifelse(share > LEAST_PROGRESS, share, 0)
  )
}

# MPICH builds a schedule in every call, which on shared memory takes longer than a small message.
fit_neighbourhood <- function(samples, path) {
  ratio <- paired_ratios(samples, "neighbours", "isend_exchange") %||% return(NULL)
  plain_s <- times_by_size(samples, "isend_exchange")$isend_exchange
  list(setup_s = if (ratio$low_s > 1) (ratio$measured_s - 1) * plain_s else 0)
}

# A library packs otherwise from its eager limit on, so no cost is interpolated across that.
with_eager_limit <- function(shapes, limit_bytes) {
  sizes <- shapes$size_bytes
  if (limit_bytes <= min(sizes) || limit_bytes > max(sizes)) {
    return(shapes)
  }
  moved <- function(from_bytes, to_bytes) {
    rows <- shapes[sizes == from_bytes & from_bytes != to_bytes, ]
    scaled <- c("size_bytes", "delay_s", "work_s")
    replace(rows, scaled, rows[scaled] / from_bytes * to_bytes)
  }
  rbind(
    shapes, moved(max(sizes[sizes < limit_bytes]), limit_bytes - 1),
    moved(min(sizes[sizes >= limit_bytes]), limit_bytes)
  )
}

# In an exchange each rank packs and unpacks; in a lone message the two may overlap.
fit_packing <- function(samples, path) {
  samples <- samples[samples$test %in% c("round_trip", "exchange"), ]
  shaped <- samples[samples$block_bytes > 0, ]
  added_s <- function(rows, test, sizes) {
    times <- lapply(list(rows, samples[samples$block_bytes == 0, ]), times_by_size, test)
    at_sizes <- lapply(times, \(of) (of[[test]] %||% NA)[match(sizes, of$size_bytes)])
    at_sizes[[1]] - at_sizes[[2]]
  }
  by_shape <- split(shaped, shaped[c("block_bytes", "stride_bytes")], drop = TRUE)
  sizes <- Reduce(intersect, lapply(by_shape, `[[`, "size_bytes"))
  if (!length(sizes)) {
    return(NULL)
  }
  shapes <- bind_rows(lapply(by_shape, function(rows) {
    delay_s <- pmax(added_s(rows, "round_trip", sizes) / 2, 0)
    work_s <- pmin(pmax(added_s(rows, "exchange", sizes), delay_s, na.rm = TRUE), 2 * delay_s)
    data.frame(
      size_bytes = sizes, block_bytes = rows$block_bytes[1], stride_bytes = rows$stride_bytes[1],
      delay_s, work_s
    )
  }))
  shapes <- with_eager_limit(shapes, path$eager_limit_bytes)
  list(shapes = `rownames<-`(shapes[do.call(order, shapes[1:3]), ], NULL))
}

fit_buffered <- function(samples, path) {
  times <- times_by_size(samples, "bsend") %||% return(NULL)
  copy_s <- pmax(times$bsend - curve_time(path$curves$isend, times$size_bytes), 0)
  list(copies = data.frame(size_bytes = times$size_bytes, time_s = copy_s))
}

# Each size's middle flood, if eager sends got through.
typical_floods <- function(samples, eager_limit_bytes) {
  floods <- samples[samples$test == "flood" & samples$size_bytes < eager_limit_bytes, ]
  floods <- floods[order(floods$size_bytes, floods$sent), ]
  counts <- rle(floods$size_bytes)$lengths
  floods <- floods[cumsum(counts) - (counts - 1) %/% 2, ]
  floods[floods$sent > 0, ]
}

# Tiny messages show a limit on their number, and larger ones a limit on their bytes.
fit_eager_buffer <- function(samples, path) {
  floods <- typical_floods(samples, path$eager_limit_bytes)
  is_tiny <- floods$size_bytes < 100
  is_blocked <- floods$sent < floods$steps
  messages <- floods$sent[is_tiny & is_blocked]
  sent_bytes <- floods$sent * floods$size_bytes
  bytes <- sent_bytes[!is_tiny & is_blocked & floods$sent < 0.8 * min(messages, Inf)]
  is_unbounded <- any(!is_blocked & sent_bytes > UNBOUNDED_FLOOD_BYTES)
  list(messages = messages, bytes = if (is_unbounded) LARGEST_THRESHOLD else bytes)
}

# What the fits need to know of a path's plain messages. NULL if those were not measured.
transfers_path <- function(model, name) {
  is_between <- name == "between"
  curves <- if (is_between) model$curves else model$inside
  if (is.null(curves$isend)) {
    return(NULL)
  }
  range_bytes <- curves$range_bytes %||% model$range_bytes
  list(
    curves = curves, latency_s = curve_time(curves$pingpong, 0),
    s_per_byte = 1 / sustained_rate(curves$pingpong, range_bytes[2]),
    eager_limit_bytes = if (is_between) {
      model$thresholds$detached_from_bytes
    } else {
      curves$synchronous_from_bytes
    },
    bucket_bytes = (if (is_between) model$bursts$bytes) %||% 0,
    is_busy = !is_between || is_one_node(model) || isTRUE(model$processor$between$busy_share == 1)
  )
}

# `of(samples, path)` for each path that has samples, and curves.
by_transfers_path <- function(campaign, model, of) {
  samples <- transfers_samples(campaign)
  Filter(length, Map(function(name, place) {
    path <- transfers_path(model, name)
    if (length(path) && any(samples$place == place)) of(samples[samples$place == place, ], path)
  }, c("between", "inside"), c("pair", "inside")))
}

fit_transfers <- function(campaign, model) {
  fits <- list(
    window = fit_window, nonblocking = fit_nonblocking, neighbourhood = fit_neighbourhood,
    packing = fit_packing, buffered = fit_buffered, eager_buffer = fit_eager_buffer
  )
  if (NROW(campaign$transfers)) {
    Filter(length, lapply(fits, function(fit) {
      by_transfers_path(campaign, model, \(samples, path) Filter(length, fit(samples, path)))
    }))
  }
}
