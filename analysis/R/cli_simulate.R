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
      "In an ARGUMENT, {ranks}, {nodes}, and a process grid's {px}, {py}, {pz} become numbers.",
      "smpif90 cannot compile `use mpi_f08`: trace such a program with `smpi-zoo spy --trace`."
    ),
    options = simulate_flags(), inputs = c(1, 1), repeated = "--cfg", takes_command = TRUE,
    run = run_simulate
  )
}

simulate_flags <- function() {
  switch_on <- function(flag, help) optparse::make_option(flag, action = "store_true", help = help)
  list(
    option("--nodes", "N", "the number of nodes (default: those of DIR/hostfile)"),
    option("--ranks-per-node", "K", "the ranks on each; they fill the nodes in order (default: 1)"),
    option("--threads-per-rank", "T", "the threads and cores of each (default: its share)"),
    option("--hostfile", "FILE", "or a host for each rank"),
    option("--platform", "FILE", "take the hosts and links from this SimGrid platform"),
    option("--latency", "L", "another latency: a factor (0.5x) or a time (2us)"),
    option("--bandwidth", "B", "another rate of each node's link: 2x, 10Gbit/s, 1.25GB/s"),
    option("--steps", "N", "extrapolate to N steps from a few short runs; an ARGUMENT is {steps}"),
    option("--scaling", "KIND", "strong or weak (default: weak with {ranks} or {nodes})"),
    option("--jobs", "N", "simulate up to N points at once; in a Slurm allocation, on its nodes"),
    option("--trace", "SPYLOG", "replay this trace of the spy, or FILE.otf2, instead of a program"),
    option("--record", "LOG", "write the simulated run there, as a log of the spy with a trace"),
    option("--computing-from", "SPYLOG", "anchor the computing on this small real run"),
    option("--cpu-speed", "F", "another processor: a factor such as 2x; for a trace too"),
    switch_on("--explain", "say why it takes that long, on the page explanation.html in -o"),
    option("--against", "SPYLOG", "set the prediction beside this real run"),
    option("--without", "NAMES", paste("switch off:", toString(switchable_mechanisms()))),
    switch_on("--noisy", "draw the measured noise, from $SMPI_ZOO_SEED"),
    option("--cfg", "NAME:VALUE", "an option of SimGrid, which wins over the campaign; may repeat"),
    option("--csv", "FILE", "write the predictions there, and a sweep's plot beside it or into -o"),
    switch_on("--print", "print the smpirun line instead of running it"),
    option(
      c("-o", "--output"), "FOLDER",
      "for the table, plot and page, or the files of --print (default: DIR/simulations)"
    ),
    verbose_flag()
  )
}

simulate_once <- function(job, table, options) {
  prediction <- predict_job(job, report = progress_teller(job))[[1]]
  if (!is.null(prediction$failure)) refuse("%s", say_findings(prediction$failure))
  against <- if (!is.null(job$real)) compare_with_run(prediction, job$real, job$model)
  tell(as.character(if (is_verbose(options)) prediction$log else prediction$printed))
  warn_of(c(prediction$findings, against$findings))
  tell(format_prediction(prediction, against, prediction$mechanisms, is_verbose(options)))
  if (!is.null(options[["record"]])) tell(paste("Recorded the run in", options[["record"]]))
  if (!is.null(table)) write_table(prediction$row, link_target(table))
  if (!is.null(table) && is.null(options[["csv"]])) tell(paste("Wrote", table))
  tell(sprintf("Wrote %s", write_explanation(job, list(prediction), against = against)))
  0L
}

run_simulate <- function(path, options) {
  refuse_together(
    options, "print",
    c("trace", "against", "csv", "verbose", "record", "computing-from", "steps", "jobs", "explain")
  )
  job <- c(open_job(path, options), path = path)
  is_sweep <- length(job$requests) > 1
  if (is_sweep && length(c(options[["print"]], job$real))) {
    refuse_usage("--print and --against take one simulation, not a sweep")
  }
  has_two_places <- length(options[["csv"]]) && length(options[["output"]])
  if (!is_sweep && has_two_places && !isTRUE(options[["explain"]])) {
    refuse_usage("one simulation writes only its table: give --csv or -o, not both")
  }
  warn_of(job$findings)
  if (isTRUE(options[["print"]])) {
    writeLines(printed_smpirun(job, output_folder(path, options)))
    return(0L)
  }
  if (is_sweep) {
    return(simulate_sweep(job, options))
  }
  with_table(job, options, \(table) simulate_once(job, table, options))
}
