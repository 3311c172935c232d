# A node's memory and variation, in words and in a figure.

say_memory_assumptions <- function(memory) {
  toString(c(
    cache = sprintf("%s of cache in a domain (--cache)", format_bytes(memory$cache_bytes)),
    domains = sprintf("%d cores in a domain (--cores-per-domain)", memory$cores_per_domain),
    single_core = "the rate of one core alone (add such a run)"
  )[memory$assumed])
}

node_wordings <- function() {
  list(memory_assumed = \(found) {
    paste("for the memory, `fit` assumed", say_memory_assumptions(found$memory))
  })
}

say_memory <- function(memory) {
  if (is.null(memory)) {
    return("Memory was not measured, so ranks do not slow each other's computing: see --memory.")
  }
  rates <- format_rate(memory$rates$bytes_per_s)
  paste0(
    sprintf(
      "Memory: a triad gets %s on one core, and %s on a domain of %d", rates[1],
      rates[length(rates)], memory$cores_per_domain
    ),
    if (!"cache" %in% memory$assumed) paste(" with", format_bytes(memory$cache_bytes), "of cache"),
    ".", if (length(memory$assumed)) sprintf(" Assumed: %s.", say_memory_assumptions(memory))
  )
}

say_variation <- function(variation) {
  if (!is.null(variation)) {
    sprintf(
      "Equal work of %s varies by %s between cores, and by %s over time.",
      format_seconds(variation$interval_s), format_percent(variation$between_cores),
      format_percent(variation$over_time)
    )
  }
}

format_node <- function(rates, campaign) {
  uncached <- rates[rates$is_uncached, ]
  c("A triad on one node:", format_table(list(
    cores = uncached$cores, `in memory` = format_rate(uncached$bytes_per_s),
    `each core` = format_rate(uncached$bytes_per_s / uncached$cores)
  )), format_paragraph(say_variation(fit_variation(campaign$variation)), 0))
}

# `rates` are those of summarise_node(); a file's triads have no working sets.
plot_memory <- function(memory, rates = NULL) {
  panels <- c("By cores, in main memory", "By each core's working set, in MB")
  swept <- rates[rates$cores %in% rates$cores[duplicated(rates$cores)], ]
  points <- rbind(
    data.frame(
      panel = panels[1], x = memory$triads$cores, line = "all busy cores",
      rate = memory$triads$bytes_per_s
    ),
    if (NROW(swept)) {
      data.frame(
        panel = panels[2], x = swept$working_set_bytes / 1e6,
        line = sprintf("%d core%s", swept$cores, ifelse(swept$cores == 1, "", "s")),
        rate = swept$bytes_per_s
      )
    }
  )
  ggplot2::ggplot(points, ggplot2::aes(.data$x, .data$rate, colour = in_order(.data$line))) +
    ggplot2::geom_line() + ggplot2::geom_point() +
    ggplot2::facet_wrap(ggplot2::vars(.data$panel), scales = "free") +
    ggplot2::scale_x_continuous(NULL, trans = "log2", labels = label_with(three_digits)) +
    ggplot2::scale_y_continuous(
      "Total rate of the triad", limits = c(0, NA), labels = label_with(format_rate)
    ) +
    ggplot2::labs(
      caption = "Where more cores add no rate, memory is the limit. Small working sets fit a cache."
    ) +
    plot_theme()
}

report_node <- function(campaign, model) {
  memory <- model[["memory"]]
  page_join(
    page_text(paste(c(say_memory(memory), say_variation(model$variation)), collapse = " ")),
    page_figure(plot_memory(memory, if (memory$source == "measured") summarise_node(campaign)))
  )
}
