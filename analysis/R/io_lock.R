# One folder has one writer. The lock is the program hold-folder, which measuring uses too.

# Evaluates `code` as the only writer of `folder`, which must exist. Calls may nest.
with_folder_lock <- function(folder, code) {
  path <- normalizePath(folder, mustWork = FALSE)
  outer <- Sys.getenv("SMPI_ZOO_HELD")
  if (path %in% strsplit(outer, "\n", fixed = TRUE)[[1]]) {
    return(code)
  }
  holder <- hold_folder(folder)
  on.exit({
    Sys.setenv(SMPI_ZOO_HELD = outer)
    release_folder(holder)
  })
  Sys.setenv(SMPI_ZOO_HELD = paste(outer, path, sep = "\n"))
  code
}

# Returns the holder's process; NULL for the package without the command, which can only look.
hold_folder <- function(folder) {
  program <- find_program(file.path("..", "lib", "smpi-zoo", "hold-folder"))
  if (is.null(program)) {
    lock <- file.path(folder, ".lock")
    if (file.exists(lock)) refuse("%s is in use. If nothing writes there, delete %s", folder, lock)
    return(NULL)
  }
  # It must outlive a killed R, to remove the lock once its input ends.
  holder <- processx::process$new(
    program, normalizePath(folder, mustWork = FALSE),
    stdin = "|", stdout = "|", cleanup = FALSE
  )
  holder$poll_io(60000)
  answer <- c(holder$read_output_lines(), "unwritable")[1]
  if (answer == "held") {
    return(holder)
  }
  release_folder(holder)
  if (answer == "unwritable") refuse("cannot write in %s", folder)
  refuse(
    "%s is in use: another smpi-zoo, on %s, is still writing there", folder,
    sub("^busy ", "", answer)
  )
}

release_folder <- function(holder) {
  if (is.null(holder)) {
    return()
  }
  close(holder$get_input_connection())
  holder$wait(60000)
}
