# Which computing a prediction used, and what makes its range wide.

DOUBT_TITLES <- c(
  network = "the network", processor = "the processor", contention = "memory contention",
  variation = "the variation between runs", extrapolation = "the size beyond what was measured",
  steps = "the steps that were not run"
)

MARGIN_TITLES <- c(
  fit = "the fit's intervals", noise = "the noise of messages", patterns = "the error on patterns",
  verdict = "a verdict that is bad or missing", assumed = "costs that were assumed"
)

in_brackets <- function(name) if (length(name)) sprintf(" (%s)", excerpt(name)) else ""

say_timed_computing <- function(computing) {
  paste0("timed on this machine", in_brackets(computing$processor), if (length(computing$given)) {
    sprintf(", whose speed is given as %s", excerpt(computing$given))
  } else {
    switch(computing$likeness,
      same = ", which has the nodes' processor",
      scaled = sprintf(
        ", and scaled by %s to the nodes' processor", three_digits(computing$slowness)
      ),
      unknown = "; the nodes' processor was not timed, and is assumed to be the same"
    )
  })
}

say_computing <- function(computing) {
  anchor <- computing$anchor
  processor <- in_brackets(computing$processor)
  said <- if (computing$source == "off") {
    "switched off"
  } else if (computing$source == "recorded") {
    "as a simulation recorded it, whose processor is assumed to be the nodes'"
  } else if (!is.null(anchor)) {
    sprintf(
      "anchored on the %s run %s, whose processor%s took %s times the simulated time",
      if (isTRUE(anchor$is_simulated)) "recorded" else "real", anchor$path,
      processor, three_digits(anchor$ratio)
    )
  } else if (computing$source == "timed") {
    say_timed_computing(computing)
  } else {
    sprintf(
      "%s, on a processor%s that is %s",
      if (computing$source == "folded") "the CPU time of a folded run" else "as traced", processor,
      if (computing$likeness == "unknown") "assumed to be as fast as the nodes'" else "the nodes'"
    )
  }
  speed <- sprintf("; at %s times that speed", three_digits(computing$speed))
  paste0("Computing: ", said, if (computing$speed != 1) speed, ".")
}

network_advice <- function(margins) {
  switch(names(which.max(margins)),
    verdict = "Run `smpi-zoo validate`, and mend what it finds",
    patterns = "Calibrate on idle nodes with a larger --budget, and check with --against",
    assumed = "Calibrate with the transfers and costs experiments",
    "Calibrate with a larger --budget"
  )
}

processor_advice <- function(computing) {
  if (!is.null(computing$anchor)) {
    "Anchor on a run with the same work per rank, or trace the whole run with `spy --fold --trace`"
  } else if (computing$source == "timed") {
    "Log a run on one of the nodes with `smpi-zoo spy`, and give it to --computing-from"
  } else if (computing$likeness == "unknown") {
    "Trace on the nodes of a campaign that `smpi-zoo run` measured"
  } else {
    "Trace a run that gives each rank a core of the nodes"
  }
}

contention_advice <- function(prediction) {
  if (prediction$computing$source != "timed") {
    "A trace keeps the contention that it met: trace with as many busy cores on each node"
  } else if (prediction$has_memory) {
    "Log a run that fills a node, and give it to --computing-from"
  } else {
    paste(
      "No measurement of memory is used, so ranks do not slow each other here as they will on a",
      "node: calibrate with `smpi-zoo run`, or give STREAM's output to `fit --memory`"
    )
  }
}

doubt_advice <- function(name, prediction) {
  switch(name,
    network = network_advice(prediction$margins),
    processor = processor_advice(prediction$computing),
    contention = contention_advice(prediction),
    variation = "Calibrate with the node experiment, on nodes that nothing else uses",
    extrapolation = "Calibrate on more nodes, or with more ranks on each",
    steps = "Simulate on an idle machine, or check a smaller layout without --steps"
  )
}

say_causes <- function(doubts) {
  sprintf(
    "%s (-%.0f%% to +%.0f%%)", DOUBT_TITLES[rownames(doubts)], -100 * expm1(-doubts[, "low"]),
    100 * expm1(doubts[, "high"])
  )
}

say_grounds <- function(prediction) {
  doubts <- prediction$doubts
  if (is.null(doubts)) {
    return(NULL)
  }
  largest <- doubts[which.max(rowSums(doubts)), , drop = FALSE]
  c(say_computing(prediction$computing), sprintf(
    "The range is a %.0f%% interval for a real run. Its largest part is %s. %s.",
    100 * RANGE_LEVEL, say_causes(largest), doubt_advice(rownames(largest), prediction)
  ))
}

format_grounds <- function(prediction) format_paragraph(say_grounds(prediction), 0)

say_range_parts <- function(prediction) {
  margins <- prediction$margins
  shares <- paste(format_percent(expm1(margins)), "for", MARGIN_TITLES[names(margins)])
  c(
    sprintf("Parts of the range: %s.", toString(say_causes(prediction$doubts))),
    sprintf("Margins of the time in MPI: %s.", toString(shares))
  )
}
