# The Intel MPI Benchmarks print a titled table for each benchmark. The rate column is not read: its
# megabyte changed from 2^20 to 10^6 bytes between versions.

IMB_TITLE <- "(?i)^[\\s\"|]*#\\s*Benchmarking\\s+([\\w-]+)[\\s\",;|]*$"

imb_kind <- function(benchmark) {
  name <- paste("IMB", excerpt(benchmark))
  pattern <- "(?i)^%sPingPong(SpecificSource|AnySource)?$"
  if (grepl(sprintf(pattern, ""), benchmark, perl = TRUE)) {
    list(name = name)
  } else if (grepl(sprintf(pattern, "Multi-"), benchmark, perl = TRUE)) {
    list(name = name, caveat = SEVERAL_PAIRS)
  } else {
    list(name = name, unfit = "it times an exchange or a collective, not a message and its answer")
  }
}

read_imb_section <- function(at, lines) {
  kind <- imb_kind(sub(IMB_TITLE, "\\1", lines[at[1]], perl = TRUE))
  run <- do.call(new_run, c(kind, line = at[1]))
  headers <- at[grepl("(?i)#bytes", lines[at], perl = TRUE)]
  if (!is.null(run$unfit)) {
    return(list(run))
  }
  names <- tolower(scan(
    text = chartr("\",;|", "    ", lines[headers[1]]), what = "", quote = "", quiet = TRUE
  ))
  time_column <- which(names %in% c("t[usec]", "t_avg[usec]"))
  if (length(time_column) != 1 || !"#bytes" %in% names) {
    # Other programs borrow the title.
    return(NULL)
  }
  at <- at[at > headers[1] & at < min(headers[lines[headers] != lines[headers[1]]], Inf)]
  run$rows <- tool_rows(lines, at, match("#bytes", names), time_column)
  split_at_restarts(run)
}

find_imb_runs <- function(lines) {
  ends <- grep(paste0(OSU_TITLE, "|All processes entering MPI_Finalize"), lines, perl = TRUE)
  sections <- sections_of(lines, grep(IMB_TITLE, lines, perl = TRUE), ends)
  unlist(lapply(sections, read_imb_section, lines = lines), recursive = FALSE)
}
