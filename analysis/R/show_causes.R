# Why a run takes its time, in words.

# For each cause of main_cause(): its name, what it means, and what may help.
CAUSE_WORDS <- rbind(
  imbalance = c(
    title = "load imbalance", meaning = "some ranks compute longer than others",
    remedy = "Spread the work more evenly. A better network would not mend this."
  ),
  serialisation = c(
    "serialisation", "ranks wait for each other in turn",
    paste(
      "Shorten the chain of ranks that depend on each other, or synchronise less often.",
      "A better network would not mend this."
    )
  ),
  storage = c(
    "storage", "files, and other calls whose time no network changes",
    "Read and write less, or less often. This time was assumed or traced, and not calibrated."
  ),
  latency = c(
    "latency", "the fixed time of each message between nodes",
    "Send fewer messages and call fewer collectives, or compute while they travel."
  ),
  bandwidth = c(
    "bandwidth", "the time that the bytes take between nodes",
    "Send fewer bytes between nodes, compute while they travel, or use faster links."
  ),
  uplink = c(
    "an oversubscribed uplink", "several nodes share too little bandwidth between switches",
    "Keep the ranks that talk most under one switch, or use a network with more uplinks."
  ),
  inside_latency = c(
    "intra-node latency", "the fixed time of each message inside a node",
    "Send fewer messages, or use threads inside a node. A better network would not mend this."
  ),
  inside_bandwidth = c(
    "intra-node bandwidth", "the time that the bytes take inside a node",
    "Send fewer bytes, or share memory inside a node. A better network would not mend this."
  ),
  library = c(
    "MPI's own work", "reductions, packing, polls, and calls that are not calibrated",
    "Look for the longest calls on the critical path."
  ),
  none = c("none", "the ranks compute all the time", "Only faster computing shortens this run.")
)

cause_title <- function(prediction) {
  if (is.null(prediction$path_s)) "-" else CAUSE_WORDS[main_cause(prediction)$cause, "title"]
}

say_cause <- function(prediction) {
  main <- main_cause(prediction)
  words <- CAUSE_WORDS[main$cause, ]
  if (main$cause == "none") {
    return(sprintf("No time is lost: %s.", words[["meaning"]]))
  }
  sprintf(
    "Main cause of lost time: %s (%s), with %s of the run.", words[["title"]], words[["meaning"]],
    format_percent(main$lost_s / prediction$span_s)
  )
}

say_split <- function(prediction) {
  sprintf(
    "In MPI: %s waiting for other ranks, and %s transfer, which an ideal network would save.",
    format_seconds(prediction$waiting_s), format_seconds(prediction$transfer_s)
  )
}

format_tolerances <- function(prediction) {
  tolerances_s <- latency_tolerances(prediction)
  ifelse(is.finite(tolerances_s), paste0("+", format_seconds(tolerances_s)), "any")
}

say_sensitivity <- function(prediction) {
  costs <- sprintf("%s costs %.0f%%", format_tolerances(prediction), 100 * TOLERATED_COSTS)
  if (prediction$delay_s_per_s[1] == 0) costs <- "any, since no rank waits for the network"
  sprintf(
    "Latency tolerance: %s. Twice the bandwidth gains %s.", toString(costs),
    format_percent(prediction$bandwidth_gain_s / max(prediction$span_s, SHORTEST_TIME_S))
  )
}

format_causes <- function(prediction) {
  if (is.null(prediction$path_s)) {
    return(NULL)
  }
  efficiencies <- format_percent(pop_efficiencies(prediction))
  format_paragraph(indent = 0, c(
    if (!is.null(prediction$explanation)) {
      c(
        sprintf(
          "Efficiencies: load balance %s, serialisation %s, transfer %s.",
          efficiencies[1], efficiencies[2], efficiencies[3]
        ),
        say_sensitivity(prediction)
      )
    },
    say_split(prediction), say_cause(prediction)
  ))
}
