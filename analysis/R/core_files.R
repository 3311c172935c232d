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

# Whether a file of a few megabytes still fits.
has_room <- function(folder) {
  probe <- tempfile(tmpdir = folder)
  on.exit(unlink(probe))
  !inherits(try(suppressWarnings({
    writeBin(raw(2^22), probe)
    require_room(probe)
  }), silent = TRUE), "try-error")
}

MOST_NESTED_LINKS <- 40

# A link in /proc stands for an open file, which has no name to replace.
is_open_file <- function(path) startsWith(normalizePath(dirname(path), mustWork = FALSE), "/proc/")

# The name that symbolic links lead to, whether or not a file has it yet.
link_target <- function(path) {
  for (step in seq_len(MOST_NESTED_LINKS)) {
    target <- Sys.readlink(path)
    if (is.na(target) || !nzchar(target) || is_open_file(path)) {
      return(path)
    }
    path <- if (startsWith(target, "/")) target else file.path(dirname(path), target)
  }
  refuse_writing(path, "its symbolic links form a loop")
}

# A pipe, a device or an open file takes what is written to it, and must never be replaced.
is_stream <- function(path) {
  path <- link_target(path)
  is_empty <- isTRUE(file.size(path) == 0) && !dir.exists(path)
  is_open_file(path) || is_empty && run_child(c("test", "-f", path))$status != 0
}

# Campaigns are passed around, and their report.html must not lead to someone's .bashrc.
require_like_target <- function(path, target) {
  kind <- function(name) sub(".*[.]", "", basename(name))
  if (kind(path) != kind(target) && !is_stream(target)) {
    refuse_writing(path, sprintf("it is a link to %s, a file of another kind: remove it", target))
  }
}

pour_file <- function(from, stream) {
  connection <- file(stream, "ab", raw = TRUE)
  on.exit(close(connection))
  writeBin(readBin(from, "raw", file.size(from)), connection)
}

# `write` fills a draft, which then replaces the file in one step: a reader never sees half of it.
# The file keeps its permissions and the links that lead to it.
write_atomically <- function(path, write) {
  target <- link_target(path)
  is_poured <- is_stream(target)
  require_like_target(path, target)
  draft <- file.path(
    if (is_poured) tempdir() else dirname(target), sprintf(".%d-%s", Sys.getpid(), basename(path))
  )
  on.exit(unlink(draft, expand = FALSE))
  outcome <- tryCatch(
    {
      write(draft)
      require_room(draft)
      if (is_poured) {
        pour_file(draft, target)
      } else {
        if (file.exists(target)) Sys.chmod(draft, file.mode(target), use_umask = FALSE)
        file.rename(draft, target)
      }
    },
    error = identity,
    warning = identity
  )
  if (inherits(outcome, "condition")) {
    refuse_writing(path, gsub(draft, path, conditionMessage(outcome), fixed = TRUE))
  }
  invisible(path)
}

# Before long work, whose result would be lost.
require_writable <- function(path) {
  target <- link_target(path)
  if (dir.exists(target)) refuse_writing(path, "it is a folder")
  if (file.exists(target) && file.access(target, 2) != 0) refuse_writing(path, "permission denied")
  if (!is_stream(target)) {
    probe <- tempfile(".probe", dirname(target))
    on.exit(unlink(probe, expand = FALSE))
    tryCatch(file.create(probe), warning = function(condition) {
      refuse_writing(path, sub(".*reason '(.*)'", "\\1", conditionMessage(condition)))
    })
  }
}

# Makes an empty file of the first free name among NAME.EXT, NAME-2.EXT and so on, and returns it.
# Two processes never get the same one.
claim_file <- function(path) {
  require_writable(tempfile(tmpdir = dirname(path)))
  stem <- tools::file_path_sans_ext(path)
  for (number in seq_len(length(list.files(dirname(path))) + 100)) {
    name <- paste0(stem, if (number > 1) paste0("-", number), substring(path, nchar(stem) + 1))
    connection <- tryCatch(suppressWarnings(file(name, "wx", raw = TRUE)), error = \(error) NULL)
    if (!is.null(connection)) {
      close(connection)
      return(name)
    }
  }
  refuse_writing(path, "no name like it is free")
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

# Eight hexadecimal digits that follow from the names and the content of a folder's files.
folder_digest <- function(folder) {
  files <- list.files(folder, recursive = TRUE)
  listing <- tempfile()
  on.exit(unlink(listing))
  writeLines(paste(files, tools::md5sum(file.path(folder, files))), listing)
  substr(tools::md5sum(listing)[[1]], 1, 8)
}

create_folder <- function(path, shown = path) {
  if (!dir.exists(path) && !dir.create(path, recursive = TRUE, showWarnings = FALSE)) {
    refuse("cannot create the folder %s", shown, class = "smpizoo_write_error")
  }
}

require_folder <- function(path) {
  if (!dir.exists(path)) refuse("%s is missing, or is no folder", path)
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
