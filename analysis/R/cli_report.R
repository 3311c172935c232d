report_command <- function() {
  list(
    usage = "DIR [options]",
    description = paste(
      sep = "\n",
      "Writes a campaign's page, which needs no network, and puts its notebook report.Rmd into",
      "the campaign. An edited notebook is kept, and runs only with --notebook: it is R code, so",
      "read one that came from someone else first."
    ),
    options = list(
      option(c("-o", "--output"), "FILE", "the page to write (default: DIR/report.html)"),
      optparse::make_option(
        "--notebook",
        action = "store_true", help = "run the edited DIR/report.Rmd, instead of the original"
      )
    ),
    inputs = c(1, 1),
    run = run_report
  )
}

# The page then says that the platform is not validated.
ensure_validation <- function(path) {
  stored <- or_caution(read_validation(path), "replaying")
  if (is.null(stored)) {
    or_caution(keep_validation(validate(read_campaign(path)), path), "the page has no verdict")
  }
}

# The checksums of the notebooks that earlier releases put into campaigns.
RELEASED_NOTEBOOKS <- c("4cdbf77fdd926528d30a81e8a75d1230", "a27a2cbb1e619887e9f5f52ed6c00fca")

# What to do about an edited notebook that calls functions of an earlier release, or NULL.
notebook_upgrade <- function(notebook) {
  lines <- read_text(notebook)
  calls <- regmatches(lines, gregexpr("\\b(page|report)_[a-z]+(?=[(])", lines, perl = TRUE))
  defined <- sub(" *(<-|=).*", "", trimws(lines))
  gone <- setdiff(unlist(calls), c(getNamespaceExports(topenv()), defined))
  if (length(gone)) {
    sprintf(
      "%s calls %s(), which smpizoo no longer has. %s %s", notebook, gone[1],
      "Rename the notebook, run `smpi-zoo report` for a new one, and copy your chunks into that:",
      "it shows their strings, data frames and plots with no helper"
    )
  }
}

# The notebook to run. Campaigns are passed around, so the folder's own runs only if it `is_asked`.
choose_notebook <- function(path, is_asked) {
  original <- page_file("report.Rmd")
  notebook <- file.path(path, "report.Rmd")
  checksum <- tools::md5sum(notebook)
  is_due <- !file.exists(notebook) || checksum %in% RELEASED_NOTEBOOKS
  if (is_due || checksum %in% tools::md5sum(original)) {
    if (is_due && file.access(path, 2) == 0) copy_file(original, notebook)
    return(original)
  }
  upgrade <- if (isTRUE(file.size(notebook) > 0)) notebook_upgrade(notebook)
  if (is_asked) {
    return(if (is.null(upgrade)) notebook else refuse("%s", upgrade))
  }
  caution("the edited notebook is kept, and was not run: %s", upgrade %||% sprintf(
    "read %s, then run it with `smpi-zoo report --notebook`", notebook
  ))
  original
}

write_report <- function(path, output, runs_own_notebook = FALSE) {
  require_renderer()
  if (file.exists(file.path(path, "zoo.csv"))) {
    read_model(path)
    ensure_validation(path)
  }
  create_folder(dirname(output))
  # A user's chunks may draw, and so start threads.
  before <- options(smpizoo.may_copy = !runs_own_notebook && copies_allowed() > 1)
  on.exit(options(before))
  render_page(choose_notebook(path, runs_own_notebook), output, path)
  if (file.access(path, 2) == 0) write_folder_guide(path)
  output
}

run_report <- function(path, options) {
  if (is_spy_log(path)) {
    refuse_options(options[names(options) != "help"], path, "is a spy's log")
    return(run_spy_report(path))
  }
  refuse_unpooled(path)
  require_stored_campaign(path)
  output <- options[["output"]] %||% file.path(path, "report.html")
  if (!grepl("[.]html?$", output, ignore.case = TRUE)) {
    refuse_usage("-o takes the name of a page, which ends in .html, not '%s'", output)
  }
  write_report(path, output, isTRUE(options[["notebook"]]))
  notebook <- Filter(file.exists, file.path(path, "report.Rmd"))
  writeLines(c(sprintf("Report: %s", output), sprintf("A notebook, yours to edit: %s", notebook)))
  0L
}
