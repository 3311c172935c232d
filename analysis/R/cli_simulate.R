simulate_command <- function() {
  list(
    usage = paste0(
      "DIR [options] -- PROGRAM [ARGUMENT]...\n",
      "       smpi-zoo simulate DIR [options] --trace SPYLOG"
    ),
    description = paste(
      sep = "\n",
      "Predicts the run time of a program that smpicc, smpicxx or smpif90 built, or of a spy's",
      "trace, on the network of the fitted campaign DIR. The prediction goes to standard error.",
      "Lists such as --nodes 2,4,8 make a sweep, as do those of ranks, latencies and bandwidths.",
      "smpif90 cannot compile `use mpi_f08`: trace such a program with `smpi-zoo spy --trace`."
    ),
    options = simulate_flags(), inputs = c(1, 1), repeated = "--cfg", takes_command = TRUE,
    run = run_simulate
  )
}

# SimGrid loads the program as a library, and searches no PATH for it.
located_program <- function(name) {
  path <- if (file.exists(name)) name else Sys.which(name)
  if (!nzchar(path)) refuse("cannot find the program %s", name)
  require_file(path)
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
  log <- read_spy_log(options[["trace"]])
  require_playable(log)
  list(log = log)
}

usual_placement <- function(path, model) {
  hostfile <- file.path(path, "hostfile")
  lines <- if (file.exists(hostfile)) read_hostfile(hostfile) else simgrid_host_names(model$hosts)
  lines[seq_len(usual_rank_count(model, lines))]
}

# What validation found of patterns is the best guess of the model's own error on a program.
pattern_margin <- function(path) {
  errors <- load_validation(path)$patterns$error
  if (length(errors)) c(patterns = mean(abs(log1p(errors)), na.rm = TRUE))
}

# All that the runs of one command share.
prepare_simulation <- function(path, options) {
  refuse_together(options, "hostfile", c("nodes", "ranks-per-node"))
  refuse_together(options, "print", c("trace", "against", "csv"))
  flags <- parse_cfg_flags(as.character(options[["cfg"]]))
  without <- parse_without(options[["without"]])
  subject <- simulated_subject(options)
  if (!dir.exists(path)) refuse("%s is missing, or is no folder", path)
  model <- load_model(path)
  require_simgrid("a prediction")
  real <- if (!is.null(options[["against"]])) read_spy_log(options[["against"]])
  if (!is.null(real)) require_comparable(real)
  is_timed <- is.null(subject$log) &&
    !flags["smpi/simulate-computation"] %in% c("no", "0", "off", "false")
  request <- Filter(length, list(
    usual = usual_placement(path, model),
    traced = as.character((subject$log %||% real)$resources$host),
    hostfile = options[["hostfile"]], platform = options[["platform"]], without = without,
    seed = if (isTRUE(options[["noisy"]])) noise_seed(),
    simulator = if (is_timed) time_simulator(model$node)
  ))
  list(
    model = model, subject = subject, flags = flags, real = real, margins = pattern_margin(path),
    requests = swept_requests(request, options),
    output = options[["output"]] %||% file.path(path, "simulations")
  )
}

predict_request <- function(job, request) {
  planned <- scenario(job$model, request)
  prediction <- predict_run(
    job$subject, job$model, planned$platform, planned$placement, job$flags, job$margins
  )
  figures <- network_figures(job$model) * network_factors(request$changes, job$model)
  known <- function(value) if (length(value)) signif(value, 7) else NA
  named <- c(switchable_mechanisms(), "noise")
  prediction$mechanisms <- intersect(names(planned$platform$mechanisms), named)
  prediction$row <- data.frame(
    nodes = length(unique(planned$placement)), ranks_per_node = max(table(planned$placement)),
    ranks = length(planned$placement), latency_s = known(figures[["latency"]]),
    bytes_per_s = known(figures[["bandwidth"]]), predicted_s = known(prediction$span_s),
    low_s = known(prediction$range_s[1]), high_s = known(prediction$range_s[2]),
    computing_s = known(prediction$parts$time_s[1]), mpi_share = known(prediction$mpi_share)
  )
  prediction
}

tell <- function(lines) writeLines(lines, stderr())

simulate_once <- function(job, options) {
  prediction <- predict_request(job, job$requests[[1]])
  if (!is.null(prediction$failure)) refuse("%s", say_findings(prediction$failure))
  against <- if (!is.null(job$real)) compare_with_run(prediction, job$real, job$model)
  if (is_verbose(options)) tell(as.character(prediction$log))
  for (text in say_findings(c(prediction$findings, against$findings))) caution("%s", text)
  if (!is.null(options[["csv"]])) write_table(prediction$row, options[["csv"]])
  tell(format_prediction(prediction, against, prediction$mechanisms, is_verbose(options)))
  0L
}

# A run that fails leaves its row empty, and the others go on.
simulate_sweep <- function(job, options) {
  csv <- options[["csv"]] %||% file.path(job$output, "sweep.csv")
  create_folder(dirname(csv))
  bar <- utils::txtProgressBar(max = length(job$requests), style = 3, width = 50, file = stderr())
  predictions <- lapply(seq_along(job$requests), function(run) {
    on.exit(utils::setTxtProgressBar(bar, run))
    if (is.null(job$subject$log)) tell("") # the program's output starts on a line of its own
    predict_request(job, job$requests[[run]])
  })
  close(bar)
  gathered <- function(name) unique(do.call(c, lapply(predictions, `[[`, name)))
  rows <- bind_rows(lapply(predictions, `[[`, "row"))
  write_table(rows, csv)
  png <- paste0(tools::file_path_sans_ext(csv), ".png")
  has_plot <- any(!is.na(rows$predicted_s))
  if (has_plot) save_plot(plot_sweep(rows), png, height = 6)
  for (text in say_findings(c(gathered("findings"), gathered("failure")))) caution("%s", text)
  largest <- predictions[[which.max(rows$ranks)]]
  tell(c(
    format_doubts(replace(largest, "uncalibrated", list(gathered("uncalibrated")))),
    format_sweep(rows), paste("Wrote", paste(c(csv, if (has_plot) png), collapse = " and "))
  ))
  as.integer(anyNA(rows$predicted_s))
}

# The files that the line names stay, in a folder for each layout.
print_smpirun <- function(job) {
  planned <- scenario(job$model, job$requests[[1]])
  placement <- planned$placement
  layout <- sprintf("%dx%d", length(unique(placement)), max(table(placement)))
  folder <- file.path(job$output, layout)
  create_folder(folder)
  folder <- normalizePath(folder)
  if (shell_word(folder) != folder) {
    refuse("smpirun cannot take the path %s: name a plainer folder with -o", folder)
  }
  staged <- stage_simulation(planned$platform, placement, folder, job$flags)
  settings <- paste0(names(staged$environment), "=", staged$environment)
  wrapper <- paste(c("env", settings), collapse = " ")
  words <- c("smpirun", "-wrapper", wrapper, staged$options, job$subject$command)
  writeLines(paste(vapply(words, shell_word, ""), collapse = " "))
  0L
}

run_simulate <- function(path, options) {
  job <- prepare_simulation(path, options)
  is_sweep <- length(job$requests) > 1
  if (is_sweep && length(c(options[["print"]], job$real))) {
    refuse_usage("--print and --against take one simulation, not a sweep")
  }
  is_grave <- allowed_verdicts(job$model$findings) != "good"
  for (text in say_findings(job$model$findings[is_grave])) caution("%s", text)
  if (identical(load_validation(path)$verdict, "bad")) {
    caution("this campaign's verdict is bad: see `smpi-zoo validate %s`", shell_word(path))
  }
  if (any(grepl(MESSAGE_OPTIONS, names(job$flags)))) {
    caution("a --cfg option times messages, so SMPI's own tables time them, not the runtime")
  }
  if (isTRUE(options[["print"]])) {
    return(print_smpirun(job))
  }
  if (is_sweep) simulate_sweep(job, options) else simulate_once(job, options)
}
