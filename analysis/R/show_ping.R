# Ping's answers, for the terminal, the report and the campaign's folder.

#' Answer ping's questions
#'
#' @inheritParams analyse_ping
#' @return `NULL` if ping did not run. Else a list with an entry for each of the six questions, one
#'   for the time line, and one for a captured pass if there is one. Each is a list of `question`,
#'   `sentence` and `figure`, a ggplot.
#' @export
ping_answers <- function(campaign) {
  ping <- analyse_ping(campaign)
  pass <- usable_captured_pass(campaign)
  answer <- function(question, sentence, figure) {
    list(question = question, sentence = sentence, figure = figure)
  }
  c(
    if (!is.null(ping)) {
      Map(answer, PING_QUESTIONS, ping_sentences(ping$findings), ping_figures(ping))
    },
    if (!is.null(pass)) {
      list(pass = answer(
        "What do the packets of larger messages show?", format_captured_pass(pass),
        plot_captured_pass(pass)
      ))
    }
  )
}

write_ping_files <- function(ping, folder) {
  path <- function(name) file.path(folder, name)
  write_table(ping$summary, path("ping-summary.csv"))
  findings <- Filter(Negate(is.null), ping$findings)
  write_text(
    jsonlite::toJSON(findings, auto_unbox = TRUE, digits = NA, na = "null", pretty = TRUE),
    path("ping.json")
  )
  model <- if (file.exists(path("model.json"))) read_model(folder)
  write_ping_traces(ping$samples, folder, model)
  save_plot(plot_time_line(ping$samples), path("ping-time-line.png"), height = 6)
}

# Writes all that `fit` derives from ping, and returns the lines to print.
write_ping_summary <- function(campaign, folder) {
  capture <- campaign[["given_capture"]]
  ping <- analyse_ping(campaign, capture)
  if (is.null(ping)) {
    return(if (!is.null(campaign$metadata[["ping"]])) "Ping ended before its first series.")
  }
  if (!is.null(capture)) keep_capture(capture, folder)
  write_ping_files(ping, folder)
  format_ping(ping)
}

write_captured_summary <- function(campaign, folder) {
  pass <- usable_captured_pass(campaign)
  if (!is.null(pass)) {
    write_table(pass$summary, file.path(folder, "captured-summary.csv"))
    format_paragraph(paste(format_captured_pass(pass), "Wrote captured-summary.csv."), 0)
  }
}
