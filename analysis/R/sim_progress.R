# What the rest of a job will cost, from what its first part did.

# The value at each of `wanted`, by a power law through the two largest of the known `sizes`.
projected <- function(sizes, values, wanted, usual_power) {
  values <- rev(vapply(split(values, sizes), mean, 1))
  sizes <- as.numeric(names(values))
  power <- if (length(sizes) > 1) log(values[1] / values[2]) / log(sizes[1] / sizes[2])
  unname(values[1] * (wanted / sizes[1])^clamp(c(power[is.finite(power)], usual_power)[1], 0, 2))
}

executions_at_once <- function(job) {
  is_timed <- is.null(job$subject$log) && !is_computing_off(job$flags)
  if (is_timed) min(job$jobs, max(length(job$nodes), 1)) else job$jobs
}

# The points that are `done` of the `total`, and as far as they tell, the `left_s` and the
# `peak_bytes` of the others.
sweep_progress <- function(job, tasks, results) {
  field <- function(items, name) vapply(items, \(item) as.numeric(item[[name]] %||% NA), 1)
  own <- lapply(tasks, \(task) results[[task$name]])
  ranks <- field(tasks, "ranks")
  is_left <- vapply(own, is.null, TRUE)
  is_replay <- vapply(tasks, \(task) !is.null(task$needs), TRUE)
  usual_power <- as.numeric(!is.null(growing_with(job$subject$command)))
  rest <- function(name, is_kind) {
    is_known <- is_kind & !is.na(field(own, name))
    if (any(is_known)) {
      projected(ranks[is_known], field(own, name)[is_known], ranks[is_kind & is_left], usual_power)
    }
  }
  at_once <- executions_at_once(job)
  is_point <- startsWith(vapply(tasks, `[[`, "", "name"), "point")
  left_s <- c(rest("elapsed_s", !is_replay) / at_once, rest("elapsed_s", is_replay) / job$jobs)
  peaks <- c(rest("peak_bytes", !is_replay), rest("peak_bytes", is_replay))
  list(
    unit = "points", done = sum(is_point & !is_left), total = sum(is_point),
    left_s = if (length(left_s)) sum(left_s), peak_bytes = if (length(peaks)) max(peaks)
  )
}

# The same for the `counts` of steps of one point.
steps_progress <- function(counts, runs) {
  cost <- vapply(runs, `[[`, 1, "cost")
  last <- length(runs)
  step_s <- if (last > 2) max(cost[last] - cost[2], 0) / (counts[last] - counts[2])
  list(
    unit = "short runs", done = last, total = length(counts), peak_bytes = runs[[last]]$peak_bytes,
    left_s = if (last > 2) sum(cost[last] + step_s * (counts[-seq_len(last)] - counts[last]))
  )
}
