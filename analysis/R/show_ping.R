# Ping's answers, for the report.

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
