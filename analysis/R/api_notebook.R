# What a notebook calls.

#' The format of a page
#'
#' The R Markdown output format of `report.html`: one file that needs no network and runs no
#' script. A chunk's strings become paragraphs, its data frames tables, and its ggplots figures.
#' These and the value of inline R code are shown as text, whatever markup they hold; wrap text in
#' [knitr::asis_output()] to have it read as Markdown.
#'
#' @param ... Passed to [rmarkdown::html_document()].
#' @return An output format, for the line `output: smpizoo::page_format` of a notebook.
#' @examples
#' page_format()$knitr$opts_chunk$echo
#' @export
page_format <- function(...) {
  format <- do.call(rmarkdown::html_document, utils::modifyList(keep.null = TRUE, list(
    template = page_file("template.html"), theme = NULL, highlight = NULL, mathjax = NULL,
    toc = TRUE, toc_depth = 2, fig_width = 10, fig_height = 5, fig_retina = NULL
  ), list(...)))
  format$knitr$opts_chunk[c("echo", "message", "warning")] <- FALSE
  format$knitr$opts_chunk$comment <- ""
  format$knitr$opts_chunk$render <- chunk_value
  format$knitr$knit_hooks$inline <- inline_text
  # rmarkdown would add a script that only its own template needs.
  format$pre_processor <- function(...) character()
  format
}

#' The sections of a campaign's report
#'
#' @param campaign A campaign from [read_campaign()].
#' @param model Its model, or `NULL` if the zoo did not run.
#' @param validation Its validation from [read_validation()] or [validate()], or `NULL`.
#' @return A list of Markdown, for the chunks of a notebook: `verdict`, `numbers`, `curves`,
#'   `regimes`, `noise`, `time_order`, `runs`, `ping`, `jumbo`, `collectives`, `node`,
#'   `topology`, `validation` and `provenance`. A section that the campaign has no data for is
#'   empty.
#' @examples
#' notebook_sections(example_campaign())$provenance
#' @export
notebook_sections <- function(campaign, model = NULL, validation = NULL) {
  is_pool <- !is.null(campaign$metadata$zoo[["Pooled-Runs"]])
  lapply(FUN = page_join, list_side_by_side(
    verdict = report_verdict(campaign, validation),
    numbers = if (!is.null(model)) {
      # What is proven comes last, so that the commands stay on the first screen.
      list(report_numbers(campaign, model), page_text(scope_sentences(validation)))
    },
    curves = page_section("Curves", if (!is.null(model)) {
      list(
        page_text("The model gives each time in pieces. The residuals show what they miss."),
        page_figure(plot(model, campaign)), page_text(precision_sentences(model)),
        page_figure(plot_residuals(campaign, model)),
        page_details("Every piece, with its interval", format(summary(model)))
      )
    }),
    regimes = page_section("Regimes", if (!is.null(model)) {
      list(report_regimes(model), page_figure(plot_regimes(model)))
    }),
    noise = page_section("Noise", if (!is.null(model$noise)) {
      list(
        page_text("Messages of one size do not all take the same time. The pieces give the mean."),
        page_figure(plot_noise(campaign, model))
      )
    }),
    time_order = page_section("Time order", if (!is.null(model$steadiness)) {
      list(
        page_text(steadiness_sentences(model$steadiness)),
        page_figure(plot_time_order(campaign, model))
      )
    }),
    runs = page_section("Runs", if (is_pool) report_runs(campaign)),
    ping = page_section("Ping", page_answers(
      ping_answers(campaign),
      "One rank sends S bytes and sleeps for T, over and over. This shows where mice spend time."
    )),
    jumbo = page_section("Jumbo", page_answers(
      jumbo_answers(campaign), "Messages are timed with and without competing traffic, in turns."
    )),
    collectives = report_collectives(model, plot_collectives(model)),
    transfers = if (!is.null(model)) report_transfers(model),
    node = page_section("Node", if (!is.null(model[["memory"]])) report_node(campaign, model)),
    topology = if (!is.null(model)) report_topology(model),
    validation = page_section("Predicted against measured", if (!is.null(validation)) {
      list(
        page_text("The benchmark ran in SimGrid, as a program does under smpi-zoo simulate."),
        report_errors(validation), page_figure(plot(validation)),
        page_figure(plot_patterns(validation)), report_platform(model),
        page_details("Every row, and every reason", format(validation))
      )
    }),
    provenance = page_section("How the campaign was taken", report_provenance(campaign))
  ))
}
