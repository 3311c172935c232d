# `write` fills a draft, which then replaces `path` in one step: a reader never sees half a file.
write_atomically <- function(path, write) {
  draft <- file.path(dirname(path), sprintf(".%d-%s", Sys.getpid(), basename(path)))
  on.exit(unlink(draft))
  fail <- function(condition) refuse("cannot write %s: %s", path, conditionMessage(condition))
  tryCatch(
    {
      write(draft)
      file.rename(draft, path)
    },
    error = fail,
    warning = fail
  )
  invisible(path)
}

write_text <- function(lines, path) {
  write_atomically(path, function(draft) writeLines(lines, draft, useBytes = TRUE))
}

write_table <- function(table, path) {
  write_atomically(path, function(draft) data.table::fwrite(table, draft))
}

create_folder <- function(path) {
  if (!dir.exists(path) && !dir.create(path, recursive = TRUE, showWarnings = FALSE)) {
    refuse("cannot create the folder %s", path)
  }
}

require_file <- function(path) {
  if (!file.exists(path)) refuse("%s is missing", path)
  if (dir.exists(path)) refuse("%s is a folder, not a file", path)
  if (file.access(path, 4) != 0) refuse("cannot read %s: permission denied", path)
  if (file.size(path) == 0) refuse("%s is empty", path)
}

# Input for a message: short, and free of bytes that a terminal would act on.
excerpt <- function(text) {
  substr(gsub("[^ -~]", "?", text, useBytes = TRUE), 1, 60)
}

# One of our programs, or NULL. The command sets SMPI_ZOO_BIN; an R session looks on its PATH.
find_program <- function(name) {
  folders <- c(Sys.getenv("SMPI_ZOO_BIN"), dirname(Sys.which("smpi-zoo")))
  found <- Filter(file.exists, file.path(folders[nzchar(folders)], name))
  if (length(found)) normalizePath(found[1])
}

same_folder <- function(one, other) {
  identical(normalizePath(one, mustWork = FALSE), normalizePath(other, mustWork = FALSE))
}
