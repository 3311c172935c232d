# The options of `simulate`, and the requests that they make: see scenario().

MOST_SWEPT_RUNS <- 1000

simulate_flags <- function() {
  switch_on <- function(flag, help) optparse::make_option(flag, action = "store_true", help = help)
  list(
    option("--nodes", "N", "the number of nodes (default: those of DIR/hostfile)"),
    option("--ranks-per-node", "K", "the ranks on each; they fill the nodes in order (default: 1)"),
    option("--hostfile", "FILE", "or a host for each rank"),
    option("--platform", "FILE", "take the hosts and links from this SimGrid platform"),
    option("--latency", "L", "another latency: a factor (0.5x) or a time (2us)"),
    option("--bandwidth", "B", "another bandwidth: 2x, 10Gbit/s, 1.25GB/s"),
    option("--trace", "SPYLOG", "play this trace of the spy, instead of a program"),
    option("--against", "SPYLOG", "set the prediction beside this real run"),
    option("--without", "NAMES", paste("switch off:", toString(switchable_mechanisms()))),
    switch_on("--noisy", "draw the measured noise, from $SMPI_ZOO_SEED"),
    option("--cfg", "NAME:VALUE", "an option of SimGrid, which wins over the campaign; may repeat"),
    option("--csv", "FILE", "write the predictions there, and a sweep's plot beside it"),
    switch_on("--print", "print the smpirun line instead of running it"),
    option(
      c("-o", "--output"), "FOLDER",
      "for the files of a sweep or of --print (default: DIR/simulations)"
    ),
    verbose_flag()
  )
}

switchable_mechanisms <- function() {
  c(setdiff(names(mechanisms()), "curves"), "all", "calibration", "watchdog")
}

listed_words <- function(text) {
  words <- trimws(strsplit(paste0(text, ","), ",", fixed = TRUE)[[1]])
  if (!all(nzchar(words))) refuse_usage("the list '%s' has an empty place", excerpt(text))
  words
}

parse_without <- function(text) {
  names <- if (!is.null(text)) tolower(listed_words(text))
  unknown <- setdiff(names, switchable_mechanisms())
  if (length(unknown)) {
    known <- toString(switchable_mechanisms())
    refuse_usage("--without takes %s, not '%s'", known, excerpt(unknown[1]))
  }
  names
}

parse_cfg_flags <- function(words) {
  is_sound <- grepl("^[A-Za-z][A-Za-z0-9_/-]*:[^[:space:]]+$", words)
  if (!all(is_sound)) {
    refuse_usage("--cfg takes NAME:VALUE without spaces, not '%s'", excerpt(words[!is_sound][1]))
  }
  stats::setNames(sub("^[^:]*:", "", words), sub(":.*", "", words))
}

noise_seed <- function() {
  seed <- Sys.getenv("SMPI_ZOO_SEED")
  if (seed != "none") whole_option(if (nzchar(seed)) seed else "1", "SMPI_ZOO_SEED", 0, 2^31 - 1)
}

# One request for each combination of the listed values; the nodes change slowest.
swept_requests <- function(request, options) {
  listed <- function(name, parse) {
    if (is.null(options[[name]])) list(NULL) else lapply(listed_words(options[[name]]), parse)
  }
  counts <- \(name, most) listed(name, \(word) whole_option(word, paste0("--", name), 1, most))
  values <- list(
    bandwidth = listed("bandwidth", \(word) parse_network_change(word, "bandwidth")),
    latency = listed("latency", \(word) parse_network_change(word, "latency")),
    per_node = counts("ranks-per-node", MOST_RANKS_PER_NODE), nodes = counts("nodes", MOST_NODES)
  )
  if (prod(lengths(values)) > MOST_SWEPT_RUNS) {
    refuse_usage("a sweep may have %d runs, not %.0f", MOST_SWEPT_RUNS, prod(lengths(values)))
  }
  grid <- expand.grid(lapply(values, seq_along))
  lapply(seq_len(nrow(grid)), function(row) {
    chosen <- Map(`[[`, values, grid[row, ])
    c(request, Filter(length, list(
      nodes = chosen$nodes, ranks_per_node = chosen$per_node,
      changes = Filter(length, chosen[c("latency", "bandwidth")])
    )))
  })
}

refuse_together <- function(options, one, others) {
  clash <- intersect(others, names(options))
  if (!is.null(options[[one]]) && length(clash)) {
    refuse_usage("--%s does not go with --%s", one, clash[1])
  }
}
