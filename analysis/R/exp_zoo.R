# The zoo: single messages of random sizes, and calls that send nothing. Its curves start the model.

CALLS <- c("wtime", "iprobe", "test", "pingpong")
FEWEST_LARGE_PINGPONGS <- 10

zoo_experiment <- function() {
  list(
    tables = list(
      zoo = ZOO_COLUMNS,
      calls = list(call = CALLS, count = "count", start_s = "number", duration_s = "seconds")
    ),
    fit = function(campaign, summary, model) list(calls = fit_calls(campaign))
  )
}

followup_experiment <- function() list(tables = list(followup = follow_up_columns()))

# Seconds for each call that the campaign timed.
fit_calls <- function(campaign) {
  calls <- campaign$calls
  each_s <- split((calls$duration_s - timer_cost(campaign)) / calls$count, calls$call, drop = TRUE)
  each_s <- each_s[intersect(c("wtime", "iprobe", "test"), names(each_s))]
  stats::setNames(
    lapply(each_s, function(times) max(typical_mean(times), 0)), sprintf("%s_s", names(each_s))
  )
}

zoo_findings <- function(campaign) {
  metadata <- campaign$metadata$zoo
  # A simulated network has no stalls, so a few samples tell its rate.
  is_thinned <- (metadata[["Thinning"]] %||% "none") != "none" &&
    !identical(metadata[["Simulated"]], "yes")
  large <- if (is_thinned) sum(campaign$zoo$size_bytes[campaign$zoo$operation == "pingpong"] >= 1e5)
  c(
    if (is_thinned && large < FEWEST_LARGE_PINGPONGS) {
      finding("few_large_samples", "doubt", count = large)
    },
    if (is_pingpong_only(campaign)) finding("pingpong_only", "doubt")
  )
}
