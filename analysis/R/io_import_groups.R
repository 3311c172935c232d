# A plain table may hold several things: networks, pairs of nodes, operations. They must not blend.

PINGPONG_WORDS <- "ping ?pong|osu latency"

OTHER_OPERATIONS <- paste0(
  "\\b(i?all ?(reduce|gather|to ?all)[vw]?|i?bcast|broadcast|i?reduce|i?gatherv?|i?scatterv?|",
  "barrier|ping ?ping|sendrecv|osu (bi|m)?bw|(ib|fi) [a-z ]+ bw)\\b"
)

# In a title these are ordinary words. In a cell of their own, they name what a row timed.
SINGLE_CALLS <- "\\b(i?send|i?recv|i?probe|wtime|mpi test|put|get)\\b"
OTHER_TESTS <- "\\b(exchange|(bi)?bw|bandwidth|stream(ing)?|(uni|bi)band)\\b"

# Columns that number or count repetitions, which are the same thing measured again.
REPETITION_WORDS <- paste0(
  "\\b(n?(rep|iter|trial|sample|loop|round)s?|repeat(s|ed)?|repetitions?|iterations?|",
  "index|idx|seq)\\b|^ *(count|[ijkn]) *$"
)

# Whether the values of a column sort the rows into groups that were measured at the same sizes.
splits_rows <- function(values, size_bytes) {
  counts <- table(values)
  are_numbers <- all(grepl(NUMBER_CELL, names(counts), perl = TRUE))
  if (length(counts) < 2 || length(counts) > min(length(values) / 3, if (are_numbers) 100)) {
    return(FALSE)
  }
  if (any(grepl(PINGPONG_WORDS, column_words(names(counts))))) {
    return(TRUE)
  }
  starts <- sort(tapply(size_bytes, values, min))
  ends <- cummax(tapply(size_bytes, values, max)[match(names(starts), names(counts))])
  shares_sizes <- anyDuplicated(unique(data.frame(values, size_bytes))$size_bytes) > 0
  is_large <- counts >= FEWEST_TABLE_SIZES
  # A fraction may be a version, but is mostly a measure that happens to repeat.
  if (are_numbers && any(grepl("[.,]", names(counts)))) {
    return(shares_sizes && all(is_large))
  }
  any(starts[-1] <= ends[-length(ends)]) && (shares_sizes || sum(is_large) > 1)
}

# The columns that may tell what a row is of: words, or numbers that are no measure.
label_columns <- function(table, columns, is_sound) {
  measures <- paste(c(COLUMN_WORDS[c("rate", "time")], REPETITION_WORDS), collapse = "|")
  Filter(function(column) {
    values <- unique(table$cells[is_sound, column])
    words <- column_words(table$names[column])
    is_measure <- grepl(paste(measures, SPREAD_WORDS, sep = "|"), words, perl = TRUE) ||
      !is.na(column_unit(table$names[column], "time"))
    !is_measure || !any(grepl(NUMBER_CELL, values, perl = TRUE))
  }, setdiff(seq_along(table$names), columns))
}

# For each group: its `rows`, its `label`, and the `cells` that all its rows share, by column name.
group_rows <- function(table, columns, rows) {
  is_sound <- is_usable_row(rows)
  candidates <- label_columns(table, columns, is_sound)
  splitting <- Filter(function(column) {
    splits_rows(tolower(table$cells[is_sound, column]), rows$size_bytes[is_sound])
  }, candidates)
  labels <- Reduce(paste, init = character(nrow(rows)), lapply(splitting, function(column) {
    cells <- tolower(table$cells[, column])
    ifelse(grepl("^[0-9.]+$", cells), trimws(paste(table$names[column], cells)), cells)
  }))
  if (any(is_sound)) labels[!labels %in% labels[is_sound]] <- labels[is_sound][1]
  require_few_runs(data.table::uniqueN(labels))
  lapply(unname(split(seq_along(labels), factor(labels, unique(labels)))), function(members) {
    sound <- members[is_sound[members]]
    cells <- table$cells[sound, candidates, drop = FALSE]
    is_shared <- vapply(seq_along(candidates), \(i) data.table::uniqueN(cells[, i]) == 1, TRUE)
    list(
      rows = rows[members, ], label = trimws(labels[members[1]]),
      cells = stats::setNames(table$cells[sound[1], candidates], table$names[candidates])[is_shared]
    )
  })
}

speaks_of <- function(pattern, text) {
  words <- column_words(text)
  utils::head(regmatches(words, regexpr(pattern, words, perl = TRUE)), 1)
}

# What else than a ping-pong a group is said to be, or NULL. The nearest text that tells wins.
other_subject <- function(group, table, time_name, has_pingpong_group) {
  texts <- list(group$cells, time_name, utils::tail(table$above, 4), basename(table$path))
  others <- c(paste(OTHER_OPERATIONS, SINGLE_CALLS, OTHER_TESTS, sep = "|"), OTHER_OPERATIONS)
  for (level in seq_along(texts)) {
    if (length(speaks_of(PINGPONG_WORDS, texts[[level]]))) {
      return(NULL)
    }
    other <- c(speaks_of(others[min(level, 2)], texts[[level]]), group$label[has_pingpong_group])
    if (length(other)) {
      return(c(if (level == length(texts)) "named_other" else "speaks_of_other", excerpt(other[1])))
    }
  }
}

crowd_caveat <- function(group, table) {
  words <- column_words(c(utils::tail(table$above, 6), paste(names(group$cells), group$cells)))
  count_of <- function(things) {
    stated_number(words, sprintf("\\b# (?:%1$s)\\b|\\b(?:%1$s) #\\b", things))
  }
  pairs <- count_of("n?pairs")
  ranks <- count_of("n?ranks|n?procs|processes|np|n?tasks")
  if (isTRUE(pairs > 1)) {
    finding("several_pairs", "doubt", pairs = pairs)
  } else if (isTRUE(ranks > 2)) {
    finding("many_ranks", "doubt", ranks = ranks)
  }
}
