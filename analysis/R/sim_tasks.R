# A job as tasks. A program is executed once for each layout. If that layout has several networks,
# the run is recorded, and each of its points is a task that replays it.
#
# A task has its `name`, the number of its request as `point`, and its `ranks`. Either it
# `records`, and its result has the `runs`; or its result has the point's `prediction`, for which it
# `needs` that task, if there is one.

# `needed` is the result of the task that it needs.
executes_program <- function(job, task, needed) {
  is_again <- isTRUE(needed$is_unreplayable) && task$point != needed$point
  is.null(job$subject$log) && (is.null(task$needs) || is_again)
}

is_timed <- function(job, task, needed) {
  executes_program(job, task, needed) && !is_computing_off(job$flags)
}

seconds_since <- function(time) as.numeric(Sys.time() - time, units = "secs")

layout_names <- function(requests) {
  vapply(requests, \(request) paste(request$nodes, "x", request$ranks_per_node), "")
}

job_tasks <- function(job) {
  layouts <- layout_names(job$requests)
  groups <- unname(split(seq_along(layouts), data.table::rleid(layouts)))
  do.call(c, lapply(groups, function(points) {
    ranks <- length(requested_layout(job$requests[[points[1]]])$node)
    task <- function(name, point, ...) list(name = name, point = point, ranks = ranks, ...)
    # A replay loads one core for each rank, and a plugin would miss the threads.
    is_replayable <- is.null(job$subject$log) && !"plugin" %in% names(job$flags)
    is_recorded <- is_replayable && length(points) > 1
    recording <- if (is_recorded) task(paste0("record-", points[1]), points[1], records = TRUE)
    c(if (is_recorded) list(recording), lapply(points, function(point) {
      task(paste0("point-", point), point, needs = recording$name)
    }))
  }))
}

# One prediction, or one for each count of steps, up to the first that fails. With a `folder` they
# are recorded there. `report(progress)` is called between them.
execute_program <- function(job, request, folder = NULL, report = function(...) NULL) {
  command <- job$subject$command
  counts <- if (!is.null(job$steps)) step_counts(job$steps)
  planned <- scenario(job$model, request)
  runs <- list()
  for (number in seq_len(max(length(counts), 1))) {
    if (number > 1) report(steps_progress(counts, runs))
    job$subject$command <- filled_command(command, requested_layout(request)$node, counts[number])
    if (!is.null(folder)) job$subject$record <- file.path(folder, number)
    started <- Sys.time()
    run <- predict_request(job, request, planned)
    runs[[number]] <- c(run, list(steps = counts[number], cost = seconds_since(started)))
    if (!is.null(run$failure) || are_steps_settled(runs, job$steps)) break
  }
  runs
}

# What a replay cannot know of the program comes from the `run` that was recorded.
replay_run <- function(run, job, request, planned) {
  job$subject <- list(log = run$recorded)
  replayed <- predict_request(job, request, planned)
  if (!is.null(replayed$failure)) {
    return(replayed)
  }
  own <- replayed$findings[finding_codes(replayed$findings) != "trace_on_one_node"]
  replayed$findings <- unique(c(run$findings, own))
  kept <- intersect(c("steps", "recorded", "uncalibrated"), names(run))
  replace(replayed, kept, run[kept])
}

replay_runs <- function(runs, job, request) {
  lapply(runs, replay_run, job, request, scenario(job$model, request))
}

# A replay stands for the program if it gives the recorded time back, and the time in calls that it
# only keeps, which would not follow the network, is small.
is_faithful <- function(replayed, run) {
  is.null(replayed$failure) && !"unreplayed" %in% finding_codes(replayed$findings) &&
    abs(replayed$span_s - run$span_s) <= SPY_NOTABLE_SHARE * run$span_s
}

record_layout <- function(job, task, report) {
  request <- job$requests[[task$point]]
  folder <- file.path(job$store, task$name)
  unlink(folder, recursive = TRUE, expand = FALSE)
  create_folder(folder)
  runs <- execute_program(job, request, folder, report)
  last <- runs[[length(runs)]]
  replays <- if (is.null(last$failure)) replay_runs(runs, job, request)
  list(
    runs = runs, peak_bytes = last$peak_bytes, point = task$point, replays = replays,
    is_unreplayable = !is.null(replays) && !all(mapply(is_faithful, replays, runs))
  )
}

point_runs <- function(job, task, needed, report) {
  request <- job$requests[[task$point]]
  if (!is.null(job$subject$log)) {
    list(predict_request(job, request))
  } else if (executes_program(job, task, needed)) {
    execute_program(job, request, report = report)
  } else if (is.null(needed$replays) || needed$is_unreplayable) {
    needed$runs
  } else if (task$point == needed$point) {
    needed$replays
  } else {
    replay_runs(needed$runs, job, request)
  }
}

predict_point <- function(job, task, needed, report) {
  request <- job$requests[[task$point]]
  runs <- point_runs(job, task, needed, report)
  failed <- Find(\(run) !is.null(run$failure), runs)
  prediction <- failed %||% extrapolate_steps(runs, job)
  # A layout's failure is that of all its networks.
  prediction$figures <- requested_figures(job$model, request)
  if (isTRUE(needed$is_unreplayable)) {
    prediction$findings <- c(prediction$findings, finding("executed_for_each_network", "note"))
  }
  prediction$row <- prediction_row(prediction)
  list(prediction = prediction, peak_bytes = prediction$peak_bytes)
}

has_failed <- function(result) {
  any(vapply(c(result$runs, list(result$prediction)), \(run) !is.null(run$failure), TRUE))
}

# A record may take gigabytes, so it goes once its points are predicted.
drop_spent_records <- function(job, tasks, results) {
  is_open <- \(task) is.null(results[[task$name]]) || has_failed(results[[task$name]])
  needs <- \(tasks) unlist(lapply(tasks, `[[`, "needs"))
  spent <- setdiff(needs(tasks), needs(Filter(is_open, tasks)))
  unlink(file.path(job$store, spent), recursive = TRUE, expand = FALSE)
}

run_task <- function(job, task, needed, report = function(...) NULL) {
  started <- Sys.time()
  result <- if (isTRUE(task$records)) {
    record_layout(job, task, report)
  } else {
    predict_point(job, task, needed, report)
  }
  c(result, list(elapsed_s = seconds_since(started)))
}
