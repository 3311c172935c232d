# What ping and jumbo found, for R's users.

#' Analyse the ping experiment
#'
#' Puts both ranks on one time line, finds coalescing and the overheads, and checks them against
#' the packets where there is a capture.
#'
#' @param campaign A campaign from [read_campaign()].
#' @param capture A pcap or pcapng file of the same run; by default the one in the campaign.
#' @return `NULL` if ping did not run. Else a list of `findings` (the content of `ping.json`),
#'   `summary` (that of `ping-summary.csv`) and `samples`, whose data frames `series`, `messages`,
#'   `bursts` and `packets` are on the sender's clock.
#' @export
analyse_ping <- function(campaign, capture = NULL) summarise_ping(campaign, capture)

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

#' Summarise jumbo
#'
#' Compares each flow beside its rivals with the same flow alone.
#'
#' @param campaign A campaign from [read_campaign()].
#' @return A data frame with a row for each test, as in `jumbo-summary.csv`; or `NULL` if jumbo
#'   did not run.
#' @export
jumbo_summary <- function(campaign) {
  if (NROW(campaign$jumbo)) summarise_phases(jumbo_phases(campaign$jumbo))
}

#' Jumbo's answers
#'
#' @param campaign A campaign from [read_campaign()].
#' @return A list with a `question`, a `sentence` and a `figure` (a ggplot) for each test that ran;
#'   or `NULL` if jumbo did not run.
#' @export
jumbo_answers <- function(campaign) {
  jumbo <- summarise_jumbo(campaign)
  if (is.null(jumbo)) {
    return(NULL)
  }
  summary <- jumbo$tests
  metadata <- campaign$metadata$jumbo
  answers <- Filter(length, lapply(jumbo_questions(jumbo$switches), function(question) {
    sentences <- question$say(summary, metadata)
    if (length(sentences)) {
      list(
        question = question$question, sentence = paste(sentences, collapse = " "),
        figure = question$draw(campaign, summary)
      )
    }
  }))
  if (length(answers)) {
    doubts <- say_doubts(summary, metadata)
    answers[[1]]$sentence <- paste(c(answers[[1]]$sentence, doubts), collapse = " ")
    answers
  }
}
