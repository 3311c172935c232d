# The page of a sweep under `--explain`: how it scales, and then one of its points in full.

# The first point beyond the largest efficient one, where the scaling stops; or else the last.
telling_point <- function(rows) {
  done <- which(!is.na(rows$predicted_s))
  best <- largest_efficient(rows)
  reached <- best$ideal_speedup[match(network_of(rows), network_of(best))]
  beyond <- intersect(done, which(rows$ideal_speedup > reached))
  if (length(beyond)) beyond[which.min(rows$ideal_speedup[beyond])] else max(done)
}

point_labels <- function(rows) {
  networks <- swept_labels(rows, intersect(swept_columns(rows), c("latency_s", "bytes_per_s")))
  paste0(say_layout(rows), if (length(networks)) paste0(", ", networks))
}

losses_table <- function(predictions, rows) {
  is_done <- !is.na(rows$predicted_s)
  times_s <- lapply(predictions[is_done], spent_times)
  shares <- lapply(times_s, \(spent_s) spent_s / max(sum(spent_s), SHORTEST_TIME_S))
  columns <- list(
    point = point_labels(rows)[is_done],
    "main cause" = vapply(predictions[is_done], cause_title, ""),
    "shares of the run" = lapply(shares, share_bar)
  )
  htmltools::div(
    class = "charts", table_tag(columns, names(columns)),
    share_legend(names(which(do.call(pmax, shares) >= 5e-4)))
  )
}

scaling_answer <- function(rows, kind, point, prediction) {
  answers <- say_efficient(rows)
  heading <- paste(efficient_heading(), if (length(answers) == 1) paste0(answers, "."))
  htmltools::div(
    class = "verdict",
    htmltools::p(text_tags("strong", heading)),
    if (length(answers) > 1) list_tag(answers),
    paragraphs(if (isTRUE(rows$efficiency[point] < EFFICIENT)) {
      sprintf(
        "With %s, it is %s efficient. %s", point_labels(rows)[point],
        format_percent(rows$efficiency[point]), say_cause(prediction)
      )
    }, kind)
  )
}

# `kind` is the sentence on the kind of scaling, or NULL if only the network varies.
sweep_page <- function(predictions, rows, kind, subtitle, findings) {
  point <- telling_point(rows)
  prediction <- predictions[[point]]
  parts <- list(
    "All points" = list(table_tag(sweep_columns(rows), NULL), losses_table(predictions, rows)),
    "One point" = list(
      paragraphs(sprintf(
        "The rest of this page explains %s. For another point, simulate it alone.",
        point_labels(rows)[point]
      )),
      answer_part(prediction)
    )
  )
  explanation_page(
    if (is.null(kind)) "How much the network matters" else "How far it scales", subtitle,
    if (!is.null(kind)) scaling_answer(rows, kind, point, prediction),
    c(parts, explanation_parts(prediction, findings))
  )
}
