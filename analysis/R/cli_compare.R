compare_command <- function() {
  list(
    usage = "BASELINE... CAMPAIGN [options]",
    description = paste(
      sep = "\n",
      "Says where the last campaign differs from the earlier ones, by how much, and whether that",
      "is more than their noise. Three or more earlier launches show how much launches vary.",
      "Other tools' files serve as campaigns. Exits with 1 on a difference."
    ),
    options = list(
      option("--tolerance", "PERCENT", "never report a change smaller than this (default: 5)"),
      option(
        c("-o", "--output"), "DIR",
        "where to write comparison.csv and comparison.png (default: the last campaign)"
      )
    ),
    inputs = c(2, Inf),
    run = run_compare
  )
}

tolerance_option <- function(text) {
  percent <- suppressWarnings(as.numeric(chartr(",", ".", sub(" *%$", "", text %||% "5"))))
  if (!isTRUE(percent >= 0 && percent <= 1000)) {
    refuse_usage("--tolerance takes a percentage from 0 to 1000, not '%s'", excerpt(text))
  }
  percent / 100
}

read_compared <- function(path) {
  refuse_unpooled(path)
  campaign <- read_campaign(path)
  if (!is.null(campaign$zoo) && !is_finished(campaign$metadata$zoo)) caution("%s is partial", path)
  campaign
}

# The differences, then every decade.
comparison_table <- function(comparison) {
  bind_rows(lapply(comparison$baselines, function(baseline) {
    rows <- rbind(baseline$differences, baseline$decades)
    kind <- rep(c("difference", "decade"), c(nrow(baseline$differences), nrow(baseline$decades)))
    rows[] <- lapply(rows, function(column) if (is.numeric(column)) signif(column, 4) else column)
    data.frame(baseline = paste(baseline$launches, collapse = ", "), kind, rows)
  }))
}

run_compare <- function(paths, options) {
  tolerance <- tolerance_option(options[["tolerance"]])
  comparison <- compare_campaigns(stats::setNames(lapply(paths, read_compared), paths), tolerance)
  print(comparison)
  last <- paths[length(paths)]
  output <- options[["output"]] %||% if (is_campaign(last) && file.access(last, 2) == 0) last
  if (is.null(output)) {
    message("For the figure and the table as files, name a folder with -o")
  } else {
    create_folder(output)
    write_table(comparison_table(comparison), file.path(output, "comparison.csv"))
    save_plot(plot(comparison), file.path(output, "comparison.png"))
    message("Wrote comparison.csv and comparison.png to ", output)
  }
  as.integer(comparison$differs)
}
