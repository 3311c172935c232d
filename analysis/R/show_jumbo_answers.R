jumbo_questions <- function(switches) {
  list(
    list(
      question = "What does an elephant do to mice and to cats?", say = say_probes,
      draw = function(campaign, summary) plot_probes(campaign$jumbo)
    ),
    list(
      question = "How do elephants share a node's link?",
      say = function(...) c(say_pairs(...), say_duplex(...)),
      draw = function(campaign, summary) plot_shares(summary)
    ),
    list(
      question = "What do cats do to cats?", say = say_cats,
      draw = function(campaign, summary) plot_cats_on_cats(summary)
    ),
    list(
      question = "Do flows between different nodes interfere?",
      say = function(...) say_switch(..., switches),
      draw = function(campaign, summary) plot_switch(summary, campaign$metadata$jumbo)
    )
  )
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

format_jumbo <- function(jumbo, campaign) {
  metadata <- campaign$metadata$jumbo
  sentences <- lapply(jumbo_questions(jumbo$switches), function(question) {
    question$say(jumbo$tests, metadata)
  })
  c(
    "Jumbo (95% intervals in brackets)",
    format_paragraph(c(unlist(sentences), say_doubts(jumbo$tests, metadata)))
  )
}
