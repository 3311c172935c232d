# The parts of a campaign's notebook that are more than a figure.

report_verdict <- function(campaign, validation) {
  caveats <- campaign_caveats(campaign)
  box <- function(class, title, meaning, reasons) {
    page_join(
      page_text(name_origin(campaign$metadata[[1]])),
      html_block(htmltools::tags$section(
        class = paste("verdict", class),
        htmltools::p(htmltools::strong(title), plain_text(meaning)), list_tag(reasons)
      ))
    )
  }
  faults <- if (!is.null(campaign$path)) fault_sentences(read_pool(campaign$path)$runs)
  if (is.null(campaign[["zoo"]])) {
    box("none", "No platform.", "The zoo did not run, so there is no model to judge.", caveats)
  } else if (is.null(validation)) {
    box(
      "none", "Not validated.",
      "Nothing proves this platform yet: run smpi-zoo report again where SimGrid is installed.",
      c(caveats, faults)
    )
  } else {
    box(
      validation$verdict, sprintf("Verdict: %s.", validation$verdict),
      verdict_meaning(validation),
      c(shortened(union(verdict_reasons(validation), caveats), 6), faults)
    )
  }
}

name_origin <- function(metadata) {
  is_imported <- !is.null(metadata[["Imported-From"]])
  paste(collapse = "; ", c(
    if (is_imported) metadata[["Source"]] else toString(unique(metadata_list(metadata, "Hosts"))),
    metadata[["Imported-From"]], metadata[["MPI-Library"]],
    sub("^(.*)T(..:..):..Z$", "\\1 \\2 UTC", metadata[["Started"]])
  ))
}

verdict_meaning <- function(validation) {
  means <- mean_error_columns(validation)
  errors <- sprintf("%s on the %s (SMPI default: %s)", means[[2]], means[[1]], means$`SMPI default`)
  paste(
    sprintf("On average, %s is off by %s.", judged_name(validation), join_words(errors)),
    c(good = "", usable = "Reservations:", bad = "Do not rely on it:")[[validation$verdict]]
  )
}

report_numbers <- function(campaign, model) {
  numbers <- headline_numbers(model)
  folder <- if (!is.null(campaign$path)) normalizePath(campaign$path)
  page_join(page_numbers(numbers$text, numbers$label), if (!is.null(folder)) {
    list(
      page_text("Simulate your program, built with smpicc, with this line (one click selects it):"),
      page_code(simulate_line(folder)), page_text("Or, less accurately, on platform.xml alone:"),
      page_code(campaign_smpirun_line(folder, model))
    )
  })
}

report_regimes <- function(model) {
  page_join(
    page_text(paste(
      "Mice take a near-constant time, cats follow a power law, and elephants are bound by the",
      "bandwidth."
    )),
    page_table(
      regime_columns(model$regimes), c("regime", "sizes", "one-way time"),
      "Off by: the mean distance between a law and the model's pieces."
    )
  )
}

report_runs <- function(campaign) {
  pool <- read_pool(campaign$path)
  page_join(
    page_text(pool_sentences(pool)),
    page_figure(plot_runs(pool)),
    page_table(
      spread_columns(pool),
      caption = "One-way time across the pooled runs. The spread is their standard deviation."
    ),
    page_table(runs_columns(pool), c("run", "hosts", "use", "note"))
  )
}

report_errors <- function(validation) {
  errors <- validation$errors
  parts <- split(errors, titled(errors$operation), drop = TRUE)
  means <- function(column) format_percent(vapply(parts, mean_error, 1, column))
  parameters <- parameter_columns(validation)
  page_join(
    page_table(
      mean_error_columns(validation),
      caption = "The patterns were never fitted. SMPI default: the same links, unconfigured."
    ),
    page_table(
      Filter(length, list(
        operation = names(parts), error = means("error"), scatter = means("scatter"),
        "plain XML" = if (isTRUE(validation$has_runtime)) means("plain_error"),
        "beyond SMPI" = means("beyond_smpi"), "SMPI default" = means("default_error"),
        verdict = vapply(parts, function(part) worst_verdict(part$verdict), "")
      )),
      c("operation", "verdict"),
      paste(
        "Mean errors over all sizes, and the worst decade's grade. Scatter: the measurement's own",
        "uncertainty. Beyond SMPI: what no plain file avoids."
      )
    ),
    if (length(parameters)) {
      page_table(
        parameters, c("test", "verdict"),
        "The other experiments that set the platform. A flow's time is that of one large message."
      )
    }
  )
}

report_platform <- function(model) {
  notes <- platform_notes(model)
  page_join(Map(function(title, sentences) {
    list(page_heading(title, 3), page_list(sentences))
  }, names(notes), notes))
}

report_provenance <- function(campaign) {
  metadata <- lapply(campaign$metadata, function(lines) {
    lines <- unlist(lines)
    lines[nzchar(lines) & !grepl("^(Warning|Found)-", names(lines))]
  })
  first <- metadata[[1]]
  # Each experiment repeats the lines of the launch.
  is_shown <- lapply(metadata, function(lines) !(lines == first[names(lines)]) %in% TRUE)
  own <- Map(`[`, metadata, is_shown)[-1]
  facts <- c(first, unlist(unname(own)))
  owners <- rep(c("", sprintf("%s: ", names(own))), c(length(first), lengths(own)))
  tables <- Filter(is.data.frame, unclass(campaign))
  rows <- Filter(identity, vapply(tables, nrow, 1L))
  page_join(
    page_list(sprintf("Warning: %s", campaign_caveats(campaign))),
    page_text(sprintf("Samples: %s.", toString(sprintf("%d in %s.csv", rows, names(rows))))),
    page_table(list(key = paste0(owners, names(facts)), value = facts), c("key", "value"))
  )
}
