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
