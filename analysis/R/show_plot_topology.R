# A topology as a tree with its rates. Siblings that are alike are drawn once, with their number.

MOST_DRAWN_TWINS <- 4
MOST_DRAWN_ENDS <- 12

name_run_of <- function(names) {
  names <- sub("^switch/#?", "", sub("^switch/([0-9]+)$", "switch \\1", names))
  if (length(names) <= 2) {
    return(paste(names, collapse = "\n"))
  }
  sprintf("%s\n... %s\n(%s)", names[1], names[length(names)], format_count(length(names)))
}

# A row for each drawn vertex: `from`, `to`, `level`, its `name`, and its link's `rate` and basis.
drawn_links <- function(links, most_twins) {
  links <- links[!duplicated(links$from), ]
  links$rate <- format_link_rate(links)
  links$look <- paste(links$rate, links$rate_basis)
  for (rows in split(seq_len(nrow(links)), links$level)[-1]) {
    below <- tapply(links$look, links$to, \(looks) toString(sort(looks)))[links$from[rows]]
    links$look[rows] <- paste(links$look[rows], match(below, below))
  }
  twins <- stats::ave(links$level, links$to, links$look, FUN = length)
  is_merged <- links$level == 0 | twins > most_twins
  key <- ifelse(is_merged, paste(links$to, links$look), links$from)
  links$name <- vapply(split(links$from, key), name_run_of, "")[key]
  hidden <- links$from[duplicated(key)]
  for (level in sort(unique(links$level), decreasing = TRUE)) {
    hidden <- c(hidden, links$from[links$to %in% hidden & links$level == level])
  }
  links[!links$from %in% hidden, ]
}

# Hosts stand side by side, and a switch above the middle of its children.
place_vertices <- function(links) {
  tops <- setdiff(links$to, links$from)
  ends_below <- function(vertex) {
    children <- links$from[links$to == vertex]
    if (length(children)) unlist(lapply(children, ends_below)) else vertex
  }
  ends <- unlist(lapply(tops, ends_below))
  vertices <- data.frame(
    vertex = c(links$from, tops), name = c(links$name, vapply(tops, name_run_of, "")),
    y = c(links$level, vapply(tops, \(top) max(links$level[links$to == top]) + 1, 1))
  )
  vertices$x <- vapply(vertices$vertex, \(vertex) mean(range(match(ends_below(vertex), ends))), 1)
  vertices
}

plot_tree <- function(topology) {
  all_links <- main_links(topology)
  upward <- all_links[all_links$role != "trunk", ]
  links <- drawn_links(upward, MOST_DRAWN_TWINS)
  if (sum(links$level == 0) > MOST_DRAWN_ENDS) links <- drawn_links(upward, 1)
  vertices <- place_vertices(links)
  is_cut <- max(vertices$x) > MOST_DRAWN_ENDS
  trunks <- all_links[all_links$role == "trunk", ]
  trunks$rate <- format_rate(trunks$bytes_per_s)[seq_len(nrow(trunks))]
  columns <- c("from", "to", "rate", "rate_basis")
  edges <- rbind(links[columns], trunks[columns])
  edges[c("x", "y")] <- vertices[match(edges$from, vertices$vertex), c("x", "y")]
  edges[c("xend", "yend")] <- vertices[match(edges$to, vertices$vertex), c("x", "y")]
  edges$basis <- factor(
    ifelse(edges$rate_basis %in% c("stated", "given"), "given", "assumed"),
    c("measured", "given", "assumed")
  )
  edges$basis[edges$rate_basis == "measured"] <- "measured"
  ggplot2::ggplot(edges, ggplot2::aes(.data$x, .data$y)) +
    ggplot2::geom_segment(linewidth = 0.8, ggplot2::aes(
      xend = .data$xend, yend = .data$yend, colour = .data$basis, linetype = .data$basis
    )) +
    ggplot2::geom_label(size = 3.2, colour = "grey20", ggplot2::aes(
      0.56 * .data$x + 0.44 * .data$xend, 0.56 * .data$y + 0.44 * .data$yend,
      label = sub(" (", "\n(", .data$rate, fixed = TRUE)
    )) +
    ggplot2::geom_label(ggplot2::aes(label = .data$name), vertices, size = 3.4, fill = "grey92") +
    ggplot2::scale_colour_manual(NULL, values = c(
      measured = COLOURS[["blue"]], given = COLOURS[["green"]], assumed = COLOURS[["grey"]]
    )) +
    ggplot2::scale_linetype_manual(NULL, values = c(measured = 1, given = 4, assumed = 2)) +
    ggplot2::coord_cartesian(
      c(0.6, min(max(vertices$x), MOST_DRAWN_ENDS) + 0.4), c(-0.25, max(vertices$y) + 0.1)
    ) +
    ggplot2::labs(caption = paste(
      "The rate of each link, one way. Hosts or switches that are alike are drawn once.",
      if (is_cut) "The tree goes on to the right."
    )) +
    ggplot2::theme_void(base_size = 12) +
    ggplot2::theme(legend.position = "top")
}
