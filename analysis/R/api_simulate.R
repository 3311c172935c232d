#' Predict a program's run time
#'
#' Does what `smpi-zoo simulate` does, and needs that command on the `PATH`. A vector of several
#' `nodes`, `ranks_per_node`, `latency` or `bandwidth` makes a sweep.
#'
#' @param path A fitted campaign.
#' @param command A program that `smpicc`, `smpicxx` or `smpif90` built, and its arguments.
#' @param trace A spy's log, or an OTF2 archive, to replay instead.
#' @param nodes,ranks_per_node,hostfile Where the ranks run; by default as in the campaign's
#'   hostfile, or in the trace.
#' @param platform A SimGrid platform whose hosts and links to use.
#' @param latency,bandwidth Another network, such as `"2x"`, `"2us"` or `"10Gbit/s"`.
#' @param without The names of mechanisms to switch off.
#' @param noisy Whether to draw the measured noise.
#' @param cfg Options of SimGrid, each as `"NAME:VALUE"`.
#' @param record A folder in which to write the simulated run as a spy's log.
#' @param computing_from A spy's log of a small real run of the program, to anchor the computing on.
#' @param cpu_speed Another processor, such as `"2x"`.
#' @param steps The real run's number of steps, which a few short runs then stand for. The
#'   arguments must hold `{steps}`.
#' @param scaling `"strong"` or `"weak"`, for a sweep of layouts. By default it is weak if the
#'   arguments hold `{ranks}` or `{nodes}`.
#' @param jobs The most points to simulate at once.
#' @param threads_per_rank The threads of each rank, and the cores that they have.
#' @param explain A folder in which to write `explanation.html`. The result then has the columns
#'   of `--explain`.
#' @return A data frame with a row for each run, as `--csv` writes it. What the user must know of a
#'   prediction comes as a warning, and so does the failure of a run, whose times are then `NA`.
#' @examples
#' \dontrun{
#' simulate_program("results/first", c("./stencil", "4000"), nodes = c(2, 4, 8))
#' }
#' @export
simulate_program <- function(path, command = NULL, trace = NULL, nodes = NULL,
                             ranks_per_node = NULL, hostfile = NULL, platform = NULL,
                             latency = NULL, bandwidth = NULL, without = NULL, noisy = FALSE,
                             cfg = NULL, record = NULL, computing_from = NULL, cpu_speed = NULL,
                             steps = NULL, scaling = NULL, jobs = NULL, threads_per_rank = NULL,
                             explain = NULL) {
  lists <- Filter(length, list(
    nodes = nodes, "ranks-per-node" = ranks_per_node, latency = latency, bandwidth = bandwidth,
    without = without, "threads-per-rank" = threads_per_rank
  ))
  job <- open_job(path, c(lapply(lists, paste, collapse = ","), Filter(length, list(
    command = as.character(command), trace = trace, hostfile = hostfile, platform = platform,
    noisy = if (noisy) TRUE, cfg = cfg, record = record,
    "computing-from" = computing_from, "cpu-speed" = cpu_speed,
    steps = steps, scaling = scaling, jobs = jobs,
    explain = if (!is.null(explain)) TRUE, output = explain
  ))))
  predictions <- predict_job(job)
  for (line in unlist(lapply(predictions, `[[`, "printed"))) message(line)
  warn_of(c(job$findings, gathered(predictions, c("findings", "extrapolations", "failure"))))
  rows <- job_rows(job, predictions)
  write_explanation(job, predictions, rows, job_growth(job, rows))
  rows
}

# SimGrid loads the program as a library, and searches no PATH for it.
located_program <- function(name) {
  path <- if (file.exists(name)) name else Sys.which(name)
  if (!nzchar(path)) refuse("cannot find the program %s", name)
  require_file(path)
  if (!is_built_by_smpicc(path)) {
    refuse(paste(
      "%s was not built by smpicc, smpicxx or smpif90. If they cannot build it, as with",
      "`use mpi_f08`, record a real run with `smpi-zoo spy --trace` and give that to --trace"
    ), name)
  }
  normalizePath(path)
}

simulated_subject <- function(options) {
  command <- options[["command"]]
  if (is.null(options[["trace"]]) == !length(command)) {
    refuse_usage("give a program after --, or --trace SPYLOG")
  }
  if (length(command)) {
    if ("--" %in% command) caution("SimGrid keeps the argument -- from the program")
    return(list(command = c(located_program(command[1]), command[-1])))
  }
  log <- load_trace(options[["trace"]])
  require_replayable(log)
  list(log = log)
}

output_folder <- function(path, options) options[["output"]] %||% file.path(path, "simulations")

usual_placement <- function(path, model) {
  hostfile <- file.path(path, "hostfile")
  lines <- if (file.exists(hostfile)) read_hostfile(hostfile) else simgrid_host_names(model$hosts)
  lines[seq_len(usual_rank_count(model, lines))]
}

# How the points are run, and compared.
running_options <- function(options) {
  steps <- whole_option(options[["steps"]], "--steps", 1, MOST_STEPS)
  require_steps(options[["command"]], steps)
  refuse_together(options, "steps", "record")
  points <- swept_requests(list(), options)
  scaling <- options[["scaling"]]
  if (!is.null(scaling)) {
    if (!scaling %in% c("strong", "weak")) {
      refuse_usage("--scaling takes strong or weak, not '%s'", excerpt(scaling))
    }
    if (!is.null(options[["trace"]]) || !varies(layout_names(points))) {
      refuse_usage("--scaling needs a program, and a list of nodes or of ranks per node")
    }
  }
  jobs <- min(whole_option(options[["jobs"]], "--jobs", 1, MOST_JOBS) %||% 1, length(points))
  list(steps = steps, scaling = scaling, jobs = jobs, nodes = if (jobs > 1) allocated_nodes(jobs))
}

# What holds for all the runs of a job, whatever they give.
job_findings <- function(job) {
  crosses_network <- vapply(job$requests, \(request) max(requested_layout(request)$node) > 1, TRUE)
  c(
    job$model$findings[allowed_verdicts(job$model$findings) != "good"], job$standing$findings,
    if (job$jobs > 1 && executions_at_once(job) == 1) finding("timed_in_turn", "note"),
    if (any(grepl(MESSAGE_OPTIONS, names(job$flags)))) finding("timed_by_smpi", "doubt"),
    if (length(job$requests[[1]]$changes) && !any(crosses_network)) {
      finding("network_unused", "doubt")
    }
  )
}

# The `requests` that the options of `simulate` make, and all that they share: see
# predict_request(). `real` is the run to compare with. What can be refused is refused here.
open_job <- function(path, options) {
  flags <- parse_cfg_flags(as.character(options[["cfg"]]))
  without <- parse_without(options[["without"]])
  require_effective(options, flags, without)
  subject <- simulated_subject(options)
  running <- running_options(options)
  require_folder(path)
  model <- load_model(path)
  if (isTRUE(options[["noisy"]]) && !length(model$noise)) {
    refuse("--noisy needs single samples, and %s was fitted to a table of means", path)
  }
  require_simgrid("a prediction")
  real <- if (!is.null(options[["against"]])) load_trace(options[["against"]])
  if (!is.null(real)) require_comparable(real, subject$log)
  simulator <- if (is.null(subject$log) && !is_computing_off(flags)) {
    time_simulators(model$node, running$nodes)
  }
  computing <- computing_source(subject, model, simulator, flags, options)
  if (!is.null(subject$log)) subject$speed <- computing$speed
  requests <- swept_requests(options = options, Filter(length, list(
    usual = usual_placement(path, model),
    traced = logged_hosts(subject$log %||% real, model),
    hostfile = options[["hostfile"]], without = without,
    file = if (!is.null(options[["platform"]])) platform_file(options[["platform"]]),
    threads = if (!is.null(options[["threads-per-rank"]])) {
      whole_option(options[["threads-per-rank"]], "--threads-per-rank", 1, MOST_RANKS_PER_NODE)
    },
    is_traced = !is.null(subject$log),
    uses_openmp = is.null(subject$log) && uses_openmp(subject$command[1]),
    timeline_bytes = if (isTRUE(options[["explain"]])) TIMELINES_BYTES / (1 + !is.null(real)),
    seed = if (isTRUE(options[["noisy"]])) noise_seed(),
    simulator = simulator, is_timed = computing$source == "timed",
    streaming_bytes_per_s = if (is.null(subject$log) && !is_computing_off(flags)) {
      if (!"memory" %in% without) simulator_streaming(model, simulator)
    }
  )))
  for (request in requests) {
    require_network(model, request)
    require_mappings(length(requested_layout(request)$node), flags)
  }
  require_informed_plugins(flags, model, requests[[1]])
  subject$record <- options[["record"]]
  if (!is.null(subject$record)) {
    if (length(requests) > 1) refuse_usage("--record takes one simulation, not a sweep")
    require_log_folder(subject$record)
  }
  job <- list(
    model = model, subject = subject, real = real, requests = requests, computing = computing,
    flags = computing_flags(flags, computing, model, simulator), given_flags = flags,
    anchor_log = load_anchor_log(options[["computing-from"]]),
    standing = campaign_standing(path)
  )
  job <- c(job, running)
  if (isTRUE(options[["explain"]])) {
    require_explanation_folder(job$explain_in <- output_folder(path, options))
  }
  c(job, list(findings = job_findings(job)))
}

anchored_job <- function(job) {
  job <- with_node(job$nodes[1], with_anchor(job))
  if (length(job$anchor_failure)) {
    cause <- say_findings(job$anchor_failure)
    refuse("the run of %s cannot be simulated: %s", job$anchor_log$path, cause)
  }
  job
}

# The prediction of each request. `after_each(predictions)` is given those that are done, and
# `report(progress)` what the rest will cost. A job with a `store` goes on from its `results`.
predict_job <- function(job, after_each = identity, report = identity, results = list()) {
  is_kept <- !is.null(job$store)
  if (!is_kept) {
    # Other nodes cannot see this one's temporary folder.
    job$store <- tempfile(".sweep", if (length(job$nodes)) getwd() else tempdir())
    create_folder(job$store)
    on.exit(unlink(job$store, recursive = TRUE, expand = FALSE))
    file.create(file.path(job$store, "input"))
  }
  if (length(job$requests) > 1 || length(c(job$steps, job$anchor_log))) {
    job$subject$spool <- if (is.null(job$subject$log)) file.path(job$store, "input")
  }
  if (length(job$nodes) && !is.null(job$subject$log$anchor)) {
    file.copy(job$subject$log$path, job$store, recursive = TRUE)
    job$subject$log$path <- file.path(job$store, basename(job$subject$log$path))
  }
  # All points share one timing of the processor, before a stop and after it.
  speeds <- results$speeds %||% anchored_job(job)[c("computing", "flags", "requests")]
  if (is_kept) save_in_store(speeds, job$store, "speeds")
  job[names(speeds)] <- speeds
  tasks <- job_tasks(job)
  predictions <- function() {
    unname(Filter(length, lapply(tasks, \(task) results[[task$name]]$prediction)))
  }
  run_tasks(job, tasks, results, report = report, keep = function(task, result) {
    results[[task$name]] <<- result
    if (is_kept && !has_failed(result)) keep_in_store(job$store, task$name, result)
    drop_spent_records(job, tasks, results)
    if (!is.null(result$prediction)) after_each(predictions())
    report(sweep_progress(job, tasks, results))
    results
  })
  predictions()
}

gathered <- function(predictions, names) {
  unique(do.call(c, lapply(names, \(name) do.call(c, lapply(predictions, `[[`, name)))))
}

# A run that failed may lack columns.
prediction_rows <- function(predictions) {
  data.table::setDF(data.table::rbindlist(lapply(predictions, `[[`, "row"), fill = TRUE))
}

job_growth <- function(job, rows) problem_growth(rows, job$subject$command, job$scaling)

job_rows <- function(job, predictions) {
  rows <- prediction_rows(predictions)
  if (length(job$requests) > 1) with_scaling(rows, job_growth(job, rows)) else rows
}
