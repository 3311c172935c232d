# What a spied program would take on a campaign's network, on a changed one, and on a free one.

IDEAL_CHANGES <- list(latency = list(factor = 1e-4), bandwidth = list(factor = 1e4))

# `request` is as for scenario(). Returns the `times`, and the `campaign`'s own prediction; or the
# first `failure`.
predict_spy_log <- function(log, model, request) {
  request$traced <- as.character(log$resources$host)
  requests <- list(
    campaign = replace(request, "changes", list(NULL)), changed = request,
    ideal = replace(request, c("changes", "is_inside_too"), list(IDEAL_CHANGES, TRUE))
  )
  if (!length(request$changes)) requests$changed <- NULL
  predictions <- list()
  for (name in names(requests)) {
    planned <- scenario(model, requests[[name]])
    predictions[[name]] <- predict_run(list(log = log), model, planned$platform, planned$placement)
    if (!is.null(predictions[[name]]$failure)) {
      return(predictions[[name]])
    }
  }
  figures <- vapply(requests, function(asked) {
    network_figures(model) * network_factors(asked$changes, model)
  }, network_figures(model))
  figures[, "ideal"] <- NA
  span_s <- c(traced = max(log$ranks$span_s), vapply(predictions, `[[`, 1, "span_s"))
  outside_s <- max(metadata_number(log$metadata, "Elapsed-Seconds") - span_s[["traced"]], 0)
  traced_share <- sum(log$ranks$mpi_s) / sum(log$ranks$span_s)
  list(campaign = predictions$campaign, times = data.frame(
    network = names(span_s), latency_s = c(NA, figures["latency", ]),
    bytes_per_s = c(NA, figures["bandwidth", ]), span_s, elapsed_s = span_s + outside_s,
    mpi_share = c(traced_share, vapply(predictions, `[[`, 1, "mpi_share")), row.names = NULL
  ))
}
