# The guide to a campaign's folder. Its name sorts before every other.

FOLDER_GUIDE <- "00-README.txt"

NEEDED_FILES <- c(
  report.html = "the verdict and the figures, for a browser (`smpi-zoo report` writes it)",
  platform.xml = "the platform, for smpirun -platform",
  hostfile = "its hosts, for smpirun -hostfile"
)

file_groups <- function(files) {
  is_raw <- files %in% c(raw_files(files), "runs")
  is_editable <- files == "report.Rmd"
  Filter(length, list(
    "Yours to edit: the report's notebook" = files[is_editable],
    "Measured, so keep them: `smpi-zoo fit`, `validate` and `report` read them" = files[is_raw],
    "The model, the details behind the report, and the rest" = files[!is_raw & !is_editable]
  ))
}

format_folder_guide <- function(files) {
  groups <- file_groups(setdiff(files, c(FOLDER_GUIDE, names(NEEDED_FILES))))
  c(
    "This folder is a campaign of smpi-zoo. You need three of its files:", "",
    sprintf("  %-12s  %s", names(NEEDED_FILES), NEEDED_FILES),
    unlist(use.names = FALSE, Map(function(title, members) {
      c("", title, strwrap(paste(members, collapse = " "), width = 98, prefix = "  "))
    }, names(groups), groups))
  )
}

write_folder_guide <- function(path, files = list.files(path)) {
  write_text(format_folder_guide(files), file.path(path, FOLDER_GUIDE))
}

say_kept_edit <- function(found) {
  sprintf(
    "%s %s, so it is kept as %s", found$file,
    if (found$is_certain) "was edited" else "may have been edited", found$copy
  )
}

say_outdated <- function(files) {
  has_page <- "report.html" %in% files
  sprintf(
    "Removed the earlier platform's validation%s: `smpi-zoo %s` judges the new one",
    if (has_page) " and report" else "", if (has_page) "report" else "validate"
  )
}
