# Campaigns that their owner has worked on.

untidy <- function(name) file.path(ROOT, "tests", "untidy", name)

# The command, in this process.
fit_here <- function(inputs, ...) {
  utils::capture.output(suppressMessages(suppressWarnings(smpizoo:::fit_inputs(inputs, list(...)))))
}

# Hidden files too, but for the lock and the draft that a killed writer leaves.
folder_contents <- function(folder) {
  files <- list.files(folder, all.files = TRUE, recursive = TRUE)
  files <- files[!grepl("^[.](lock|draft/)", files)]
  stats::setNames(tools::md5sum(file.path(folder, files)), files)
}

append_line <- function(path, line) cat(line, "\n", file = path, append = TRUE, sep = "")

copy_of <- function(folder) {
  parent <- dirname(scratch())
  file.copy(folder, parent, recursive = TRUE)
  file.path(parent, basename(folder))
}

# A fitted campaign with an edited platform, a validation and a report.
used_campaign <- function() {
  folder <- scratch()
  fit_here(untidy("lab_pingpong.csv"), output = folder)
  append_line(file.path(folder, "platform.xml"), "<!-- my links -->")
  for (file in c("validation.json", "validation.csv", "report.html", "report.Rmd")) {
    writeLines("of the first fit", file.path(folder, file))
  }
  folder
}
