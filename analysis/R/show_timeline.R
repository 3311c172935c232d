# Figures that a page's own scripts draw: timelines that can be zoomed, and matrices.

page_source <- function(name) paste(readLines(page_file(name), encoding = "UTF-8"), collapse = "\n")

# A figure with its `data`, in which raw vectors become base64. No text in them can end the element.
drawn_figure <- function(class, data, ...) {
  json <- jsonlite::toJSON(data, auto_unbox = TRUE, digits = NA, raw = "base64", null = "null")
  htmltools::tags$figure(class = class, ..., htmltools::tags$script(
    type = "application/json", htmltools::HTML(gsub("<", "\\u003c", json, fixed = TRUE))
  ))
}

# Once in a page, after its drawn figures.
drawing_tags <- function() {
  scripts <- vapply(c("drawing.js", "timeline.js", "matrix.js"), page_source, "")
  htmltools::tagList(
    htmltools::tags$style(htmltools::HTML(page_source("drawing.css"))),
    htmltools::tags$script(type = "module", htmltools::HTML(paste(scripts, collapse = "\n")))
  )
}

say_timeline_detail <- function(timeline, title) {
  if (timeline$shape[1] > 0) {
    sprintf(
      "%s: of %s calls, those from %s to %s are drawn one by one, and the others in cells of %s.",
      title, format_count(timeline$total), format_seconds(timeline$window_s[1]),
      format_seconds(timeline$window_s[2]), format_seconds(timeline$span_s / timeline$shape[2])
    )
  }
}

# `timelines` are named, and have the same ranks. The critical `path` is drawn on the first.
timeline_figure <- function(timelines, hosts, path = NULL) {
  panels <- Map(names(timelines), timelines, f = function(title, timeline) {
    c(list(title = title), replace(timeline, "counts", list(I(timeline$counts))))
  })
  caption <- c(
    "Drag across the timeline to zoom into some ranks and times, and with Shift to move. The wheel",
    "zooms with Ctrl, and a double click shows all again.",
    unlist(Map(say_timeline_detail, timelines, names(timelines))),
    if (isTRUE(path$count > ncol(path$legs))) {
      counts <- format_count(c(path$count, ncol(path$legs)))
      sprintf("Of the critical path's %s legs, %s are drawn.", counts[1], counts[2])
    }
  )
  data <- list(
    panels = unname(panels), calls = .Call(C_list_calls), hosts = I(plain_text(unique(hosts))),
    nodes = I(match(hosts, unique(hosts)) - 1), legs = I(signif(as.numeric(path$legs), 11))
  )
  drawn_figure("timeline", data, text_tags("figcaption", paste(caption, collapse = " ")))
}

# The `column` of `pairs`, which have a `rank`, a `peer` and their `group_size`. `words` has the
# `unit`, the titles of the `rows` and `columns`, and the `verb` between the two.
matrix_figure <- function(pairs, column, ranks, words, caption) {
  group_size <- pairs$group_size[1]
  groups <- ceiling(ranks / group_size)
  values <- numeric(groups^2)
  values[pairs$rank / group_size * groups + pairs$peer / group_size + 1] <- pairs[[column]]
  bytes <- memCompress(writeBin(values, raw(), size = 4, endian = "little"), "gzip")
  data <- c(words, list(ranks = ranks, group_size = group_size, values = bytes))
  grouped <- if (group_size > 1) sprintf("Ranks are counted in groups of %d.", group_size)
  drawn_figure("matrix", data, text_tags("figcaption", paste(caption, grouped)))
}
