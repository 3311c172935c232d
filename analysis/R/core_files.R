refuse_writing <- function(path, reason) {
  refuse("cannot write %s: %s", path, reason, class = "smpizoo_write_error")
}

# R's writers lose the end of a file in silence when the disk fills up. Then one more byte fails.
require_room <- function(path) {
  size <- file.size(path)
  connection <- file(path, "r+b")
  on.exit(close(connection))
  seek(connection, size, rw = "write")
  writeBin(as.raw(0), connection)
  flush(connection)
  if (file.size(path) == size) stop("the disk is full, or the quota is used up")
  seek(connection, size, rw = "write")
  truncate(connection)
}

# `write` fills a draft, which then replaces `path` in one step: a reader never sees half a file.
write_atomically <- function(path, write) {
  draft <- file.path(dirname(path), sprintf(".%d-%s", Sys.getpid(), basename(path)))
  on.exit(unlink(draft, expand = FALSE))
  fail <- function(condition) {
    refuse_writing(path, gsub(draft, path, conditionMessage(condition), fixed = TRUE))
  }
  outcome <- tryCatch(
    {
      write(draft)
      require_room(draft)
      file.rename(draft, path)
    },
    error = identity,
    warning = identity
  )
  if (inherits(outcome, "condition")) fail(outcome)
  invisible(path)
}

write_text <- function(lines, path) {
  write_atomically(path, function(draft) writeLines(lines, draft, useBytes = TRUE))
}

copy_file <- function(from, to) {
  write_atomically(to, function(draft) {
    if (!file.copy(from, draft, copy.mode = FALSE)) stop("copying ", from, " failed")
  })
}

# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe comes first.
FORMULA_START <- "'*\\s*[-=+@]"

as_cell_text <- function(text) {
  is_formula <- grepl(paste0("^", FORMULA_START), text, perl = TRUE, useBytes = TRUE)
  replace(text, is_formula, paste0("'", text[is_formula]))
}

from_cell_text <- function(text) {
  is_marked <- grepl(paste0("^'", FORMULA_START), text, perl = TRUE, useBytes = TRUE)
  replace(text, is_marked, sub("'", "", text[is_marked], fixed = TRUE, useBytes = TRUE))
}

write_table <- function(table, path) {
  columns <- lapply(table, function(column) {
    if (is.factor(column)) levels(column) <- as_cell_text(levels(column))
    if (is.character(column)) as_cell_text(column) else column
  })
  names(columns) <- as_cell_text(names(columns))
  write_atomically(path, function(draft) data.table::fwrite(columns, draft))
}

create_folder <- function(path, shown = path) {
  if (!dir.exists(path) && !dir.create(path, recursive = TRUE, showWarnings = FALSE)) {
    refuse("cannot create the folder %s", shown, class = "smpizoo_write_error")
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

# Evaluates `use(folder)` with a new folder, which is then deleted.
with_work_folder <- function(use) {
  work <- tempfile("simgrid")
  create_folder(work)
  on.exit(unlink(work, recursive = TRUE))
  use(work)
}
