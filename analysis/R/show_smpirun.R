# The line that runs a program on a folder's `file`. smpirun splits its arguments at spaces,
# whatever the quoting, so an odd folder must be entered.
smpirun_line <- function(path, ranks, file = "platform.xml") {
  line <- "smpirun -np %d -platform %s%s -hostfile %shostfile %s"
  if (shell_word(path) == path) {
    folder <- sub("/*$", "/", path)
    return(sprintf(line, ranks, folder, file, folder, "./your-program"))
  }
  # SimGrid looks for a library without a slash among the system's.
  inside <- sprintf(
    line, ranks, if (is_library(file)) "./" else "", file, "", "/path/to/your-program"
  )
  paste("cd", shQuote(normalizePath(path)), "&&", inside)
}

# The same, for as many ranks as a fitted campaign's hostfile is meant for.
campaign_smpirun_line <- function(path, model, ...) {
  smpirun_line(path, usual_rank_count(model, read_hostfile(file.path(path, "hostfile"))), ...)
}
