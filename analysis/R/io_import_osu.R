# The OSU micro-benchmarks print a title, a header and a row for each size. The collectives and the
# one-sided tests have the same header as osu_latency, so only the title tells them apart.

OSU_TITLE <- "(?i)^[\\s#\"|*]*(OSU\\s.*?\\b(Test|Benchmark))\\b.*"
OSU_HEADER <- "(?i)^[\\s#\"|]*size\\b"

osu_kind <- function(title) {
  pattern <- "(?i)^OSU MPI(-CUDA|-ROCM|-OPENACC|-SYCL)? (%s)Latency Test$"
  is <- function(words) grepl(sprintf(pattern, words), title, perl = TRUE)
  if (grepl("(?i)^OSU MPI Latency Test$", title, perl = TRUE)) {
    list(name = "osu_latency")
  } else if (is("")) {
    list(name = title, caveat = "the buffers may have been in a GPU's memory")
  } else if (is("Multi |Multi-threaded |Multi-process ")) {
    list(name = title, caveat = SEVERAL_PAIRS)
  } else if (is("Persistent ")) {
    list(name = title, caveat = "persistent requests were timed, not MPI_Send and MPI_Recv")
  } else if (grepl("(?i)bandwidth|message rate", title, perl = TRUE)) {
    list(name = title, unfit = "it streams many messages at once, which hides their latency")
  } else {
    list(
      name = title, unfit = "it times a collective or another call, not a message and its answer"
    )
  }
}

read_osu_section <- function(at, lines) {
  title <- excerpt(gsub("\\s+", " ", sub(OSU_TITLE, "\\1", lines[at[1]], perl = TRUE)))
  run <- do.call(new_run, c(osu_kind(title), line = at[1]))
  if (!is.null(run$unfit)) {
    return(list(run))
  }
  headers <- at[grepl(OSU_HEADER, lines[at], perl = TRUE)]
  is_latency <- grepl(
    "(?i)size[\\s\",;|]+(avg\\.? )?latency ?\\(us(ec)?\\)", lines[headers],
    perl = TRUE
  )
  if (isFALSE(is_latency[1])) {
    run$unfit <- sprintf(
      "its header is not osu_latency's 'Size  Latency (us)'; %s",
      "--columns reads it as a plain table"
    )
    return(list(run))
  }
  # Another header starts a table that has lost its title.
  at <- at[at < min(headers[!is_latency], Inf)]
  run$rows <- tool_rows(lines, at, size_column = 1, time_column = 2)
  split_at_restarts(run)
}

find_osu_runs <- function(lines) {
  titles <- grep(OSU_TITLE, lines, perl = TRUE)
  sections <- sections_of(lines, titles, grep(IMB_TITLE, lines, perl = TRUE))
  unlist(lapply(sections, read_osu_section, lines = lines), recursive = FALSE)
}
