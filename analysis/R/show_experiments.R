# What is shown of each experiment's summary. `say` gives its lines, and `draw` saves its figure.
experiment_views <- function() {
  list(
    ping = list(
      say = function(ping, campaign) format_ping(ping),
      draw = function(ping, folder) {
        save_plot(plot_time_line(ping$samples), file.path(folder, "ping-time-line.png"), height = 6)
      }
    ),
    captured = list(say = function(pass, campaign) {
      format_paragraph(paste(format_captured_pass(pass), "Wrote captured-summary.csv."), 0)
    }),
    node = list(say = format_node),
    sockets = list(say = format_sockets),
    jumbo = list(say = format_jumbo)
  )
}

# `summaries` are those of experiment_summaries().
write_summaries <- function(summaries, campaign, folder) {
  store_summaries(summaries, campaign, folder)
  views <- experiment_views()
  for (name in names(views)) {
    draw <- views[[name]]$draw
    if (!is.null(draw) && !is.null(summaries[[name]])) draw(summaries[[name]], folder)
  }
}

format_summaries <- function(summaries, campaign) {
  views <- experiment_views()
  unlist(lapply(names(views), function(name) {
    if (!is.null(summaries[[name]])) {
      c(views[[name]]$say(summaries[[name]], campaign), "")
    } else if (name %in% names(campaign$metadata)) {
      c(sprintf("%s ended before its first samples.", tools::toTitleCase(name)), "")
    }
  }))
}
