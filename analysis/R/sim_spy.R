# What a spied program would take on a campaign's network, on a changed one, and on a free one.

IDEAL_CHANGES <- list(latency = list(factor = 1e-4), bandwidth = list(factor = 1e4))

# Returns the `times`, and the `prediction` that was asked for; or the first `failure`.
predict_spy_log <- function(job) {
  asked <- job$requests[[1]]
  log <- job$subject$log
  unchanged <- replace(asked, "changes", list(NULL))
  requests <- Filter(length, list(
    campaign = if (!lacks_network(job$model, unchanged)) unchanged,
    changed = if (length(asked$changes)) asked,
    ideal = replace(asked, c("changes", "is_inside_too"), list(IDEAL_CHANGES, TRUE))
  ))
  predictions <- list()
  for (name in names(requests)) {
    predictions[[name]] <- predict_request(job, requests[[name]])
    if (!is.null(predictions[[name]]$failure)) {
      return(predictions[[name]])
    }
  }
  rows <- bind_rows(lapply(predictions, `[[`, "row"))
  rows[nrow(rows), c("latency_s", "bytes_per_s")] <- NA
  span_s <- c(max(log$ranks$span_s), rows$predicted_s)
  outside_s <- max(metadata_number(log$metadata, "Elapsed-Seconds") - span_s[1], 0)
  list(prediction = predictions$changed %||% predictions$campaign, times = data.frame(
    network = c("traced", names(requests)), latency_s = c(NA, rows$latency_s),
    bytes_per_s = c(NA, rows$bytes_per_s), span_s, elapsed_s = span_s + outside_s,
    mpi_share = c(sum(log$ranks$mpi_s) / sum(log$ranks$span_s), rows$mpi_share)
  ))
}
