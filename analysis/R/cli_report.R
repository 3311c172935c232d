report_command <- function() {
  list(
    usage = "DIR [options]",
    description = paste(
      sep = "\n",
      "Copies the notebook report.Rmd into the campaign, unless one is there, and renders it to",
      "one page that needs no network. Edit the notebook, and run this again; delete it to get",
      "the original back. A notebook is R code: read one that came from someone else first."
    ),
    options = list(
      option(c("-o", "--output"), "FILE", "the page to write (default: DIR/report.html)")
    ),
    inputs = c(1, 1),
    run = run_report
  )
}

# The page then says that the platform is not validated.
ensure_validation <- function(path) {
  stored <- or_caution(read_validation(path), "replaying")
  if (is.null(stored)) {
    or_caution(write_validation(validate(read_campaign(path)), path), "the page has no verdict")
  }
}

place_notebook <- function(path) {
  original <- page_file("report.Rmd")
  notebook <- file.path(path, "report.Rmd")
  if (file.exists(notebook)) {
    if (!identical(unname(tools::md5sum(notebook)), unname(tools::md5sum(original)))) {
      message("Rendering ", notebook, ", which is not the original: delete it to get that back")
    }
  } else if (file.access(path, 2) == 0) {
    write_atomically(notebook, function(draft) file.copy(original, draft, copy.mode = FALSE))
  } else {
    return(original)
  }
  notebook
}

# Returns the notebook's path.
write_report <- function(path, output) {
  require_renderer()
  if (file.exists(file.path(path, "zoo.csv"))) {
    read_model(path)
    ensure_validation(path)
  }
  create_folder(dirname(output))
  notebook <- place_notebook(path)
  render_page(notebook, output, path)
  if (file.access(path, 2) == 0) write_folder_guide(path)
  notebook
}

run_report <- function(path, options) {
  if (is_spy_log(path)) {
    if (!is.null(options[["output"]])) refuse_usage("-o does not apply: %s is a spy's log", path)
    return(run_spy_report(path))
  }
  if (is_pool(path) && !is_campaign(path)) refuse("%s is not pooled yet: run `smpi-zoo fit`", path)
  require_stored_campaign(path)
  output <- options[["output"]] %||% file.path(path, "report.html")
  if (!grepl("[.]html?$", output, ignore.case = TRUE)) {
    refuse_usage("-o takes the name of a page, which ends in .html, not '%s'", output)
  }
  notebook <- write_report(path, output)
  writeLines(c(sprintf("Report: %s", output), sprintf("Its notebook, yours to edit: %s", notebook)))
  0L
}
