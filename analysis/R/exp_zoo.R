# The zoo: single messages of random sizes, and calls that send nothing. Its curves start the model.

CALLS <- c("wtime", "iprobe", "test", "pingpong")

zoo_experiment <- function() {
  list(
    tables = list(
      zoo = ZOO_COLUMNS,
      calls = list(call = CALLS, count = "count", start_s = "number", duration_s = "seconds")
    ),
    fit = function(campaign, summary, model) {
      list(calls = fit_calls(campaign), stalls = fit_stalls(campaign, model$curves$pingpong))
    },
    findings = function(model) c(stall_findings(model$stalls), rate_change_findings(model))
  )
}

followup_experiment <- function() list(tables = list(followup = follow_up_columns()))

# The samples of each call that moves nothing, in seconds for one call.
call_times <- function(campaign) {
  calls <- campaign$calls[campaign$calls$call != "pingpong", ]
  split((calls$duration_s - timer_cost(campaign)) / calls$count, calls$call, drop = TRUE)
}

fit_calls <- function(campaign) {
  times <- lapply(call_times(campaign), \(times) max(typical_mean(times), 0))
  stats::setNames(times, sprintf("%s_s", names(times)))
}

zoo_findings <- function(campaign) {
  metadata <- campaign$metadata$zoo
  # A simulated network has no stalls, so a few samples tell its rate.
  is_thinned <- was_thinned(metadata) && !identical(metadata[["Simulated"]], "yes")
  large <- sum(campaign$zoo$operation == "pingpong" & campaign$zoo$size_bytes >= WIRE_FROM_BYTES)
  c(
    if (is_thinned && large < FEWEST_FOR_MEAN) {
      finding("few_large_samples", "doubt", count = large)
    },
    if (is_pingpong_only(campaign)) {
      finding("pingpong_only", "doubt", has_full_nodes = NROW(campaign$fullnode) > 0)
    }
  )
}

# A processor that changes its speed slows small messages too, and the model is then a fair mean. A
# link that changes its rate leaves no one network to describe.
rate_change_findings <- function(model) {
  change <- model$steadiness$rate_change
  if (!is.null(change)) {
    busy_share <- model$processor$between$busy_share %||% 1 # of a large message's time
    own <- change$ratio / (1 + busy_share * max(change$small_ratio - 1, 0))
    is_links <- !is_one_node(model) && exceeds(own, 1, "marked")
    do.call(finding, c(list("rate_changed", if (is_links) "fault" else "doubt"), change))
  }
}
