# The parts of inst/page/spy.Rmd. Each is NULL if the log has nothing for it.

MOST_PAGE_ROWS <- 64

spy_page_prediction <- function(prediction) {
  if (!is.null(prediction)) {
    list(
      page_heading("On another network"), page_text(spy_prediction_sentence(prediction)),
      page_table(spy_prediction_table(prediction$times)),
      if (length(prediction$translations)) page_heading("Translated for SimGrid", 3),
      page_list(prediction$translations)
    )
  }
}

spy_page_traffic <- function(summary) {
  log <- summary$log
  list(
    if (nrow(log$messages)) {
      list(
        page_heading("Traffic"), page_figure(plot_spy_matrix(log), height = 5),
        page_table(spy_pair_table(log$messages, MOST_PRINTED_ROWS), caption = "Busiest pairs")
      )
    },
    if (nrow(log$load)) list(page_heading("Load over time"), page_figure(plot_spy_load(log))),
    if (nrow(log$calls)) {
      list(
        page_heading("Time in MPI"), page_figure(plot_spy_shares(log), height = 3.5),
        page_table(spy_call_table(summary$calls), caption = "Calls, summed over the ranks")
      )
    },
    if (nrow(log$sizes)) {
      list(
        page_heading("Sizes"), page_figure(plot_spy_sizes(summary)),
        page_table(spy_regime_table(summary$regimes), caption = spy_regime_title(summary))
      )
    }
  )
}

spy_page_resources <- function(log) {
  list(
    page_heading("Memory and CPU"), page_list(spy_findings(log)),
    page_table(
      spy_resource_table(log$resources, MOST_PAGE_ROWS), c("host", "program", "ended"),
      "Peaks of the largest ranks"
    ),
    page_table(
      spy_thread_table(log$threads, MOST_PAGE_ROWS), c("thread", "role", "finding"),
      "Busiest threads"
    )
  )
}

spy_page <- function(summary, prediction) {
  log <- summary$log
  headline <- spy_headline(log)
  warnings <- c(say_findings(summary$findings), prediction$caveats)
  page_join(
    page_code(log$metadata$Command), page_numbers(headline, names(headline)),
    if (length(warnings)) list(page_heading("Warnings"), page_list(warnings)),
    if (length(summary$bottleneck)) {
      list(page_heading("Bottleneck"), page_list(say_findings(summary$bottleneck)))
    },
    spy_page_prediction(prediction), spy_page_traffic(summary),
    if (is_watched(log)) spy_page_resources(log)
  )
}
