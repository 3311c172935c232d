# The triad's total rate on so many cores of one node, from HPCC's output, STREAM's, or a table.

# A core's rate in main memory. The range is narrower than from one unit to the next.
PLAUSIBLE_CORE_BYTES_PER_S <- c(0.3e9, 250e9)
MOST_MEMORY_CORES <- 1024

BYTES_PER_S_UNIT <- "(?i)(?<![a-z])([kmg]i?)?b(ytes?)? ?(/ ?|p|_per_|_)s(ec)?(?![a-z])"
CORES_WORD <- "(?i)core|thread|rank|proc|task|cpu|^n[pt]?$"
RATE_WORDS <- c("(?i)triad", "(?i)total|aggreg|sum", "(?i)rate|bandw|bw|stream|^\\W*$")

# The first group of `pattern` in each line that has it, named by that line's number.
numbers_after <- function(pattern, lines) {
  found <- grep(pattern, lines, perl = TRUE)
  words <- sub(sprintf(".*?%s.*", pattern), "\\1", lines[found], perl = TRUE)
  stats::setNames(parse_numbers(words, "."), found)
}

# Each run's summary has one rank alone, and the mean rank while all run.
hpcc_triads <- function(lines, path) {
  value <- function(key) unname(numbers_after(sprintf("^\\s*%s=(\\S*)", key), lines))
  ranks <- value("CommWorldProcs")
  rates <- list(single = value("SingleSTREAM_Triad"), star = value("StarSTREAM_Triad"))
  if (!length(ranks) || any(lengths(rates) != length(ranks)) || !isTRUE(all(unlist(rates) > 0))) {
    refuse("%s is HPCC's, but is cut, or STREAM did not run: its summary lacks the triads", path)
  }
  threads <- pmax(rep_len(c(value("STREAM_Threads"), rep(1, length(ranks))), length(ranks)), 1)
  data.frame(
    cores = c(threads, ranks * threads), bytes_per_s = 1e9 * c(rates$single, ranks * rates$star)
  )
}

# Several runs may follow each other. One that counts neither threads nor ranks had one core.
stream_triads <- function(lines) {
  rates <- numbers_after("^\\s*Triad:\\s+(\\S+)", lines)
  at <- as.numeric(names(rates))
  count <- function(pattern) {
    found <- numbers_after(pattern, lines)
    counts <- rep(1, length(at) + 1)
    counts[findInterval(as.numeric(names(found)), at) + 1] <- found
    counts[seq_along(at)]
  }
  threads <- count("(?i)Number of Threads[a-z ]*= *(\\d+)")
  ranks <- count("(?i)(?:distributed across|number of processors =) *(\\d+)")
  data.frame(cores = threads * ranks, bytes_per_s = 1e6 * unname(rates))
}

# The scale of each line's first unit of rate, or NA.
rate_scales <- function(lines) {
  found <- regexpr(BYTES_PER_S_UNIT, lines, perl = TRUE)
  sizes <- sub("(?i)^([kmg]i?)?b.*", "\\1b", regmatches(lines, found), perl = TRUE)
  replace(rep(NA, length(lines)), found > 0, unit_scale(unit_named(sizes, "size")))
}

# The columns of the cores and of the rate. Two columns need no names.
triad_columns <- function(numbers, header, path) {
  filled <- which(colMeans(!is.na(numbers)) > 0.5)
  named <- function(word, among) among[grepl(word, header[among], perl = TRUE)]
  is_whole <- apply(numbers[, filled, drop = FALSE], 2, \(column) {
    all(column %in% c(NA, 0:MOST_MEMORY_CORES))
  })
  cores <- c(named(CORES_WORD, filled[is_whole]), if (length(filled) == 2) filled[is_whole])[1]
  rates <- setdiff(filled, cores)
  for (word in RATE_WORDS) if (length(named(word, rates))) rates <- named(word, rates)
  if (is.na(cores) || length(rates) != 1) {
    refuse(
      "%s: expected a column of 1 to %d cores of one node, and one of the triad's total rate",
      path, MOST_MEMORY_CORES
    )
  }
  c(cores, rates)
}

table_triads <- function(lines, path) {
  scales <- rate_scales(lines)
  uncommented <- sub("^\\s*#+(?=\\s*[A-Za-z])", "", lines, perl = TRUE)
  cells <- split_cells(gsub(BYTES_PER_S_UNIT, "", uncommented, perl = TRUE))
  numbers <- parse_numbers(cells)
  rows <- which(rowSums(!is.na(numbers)) >= pmax(rowSums(cells != "") / 2, 2))
  if (!length(rows)) {
    refuse("%s is not HPCC's or STREAM's output, nor a table of cores and total rate", path)
  }
  above <- seq_len(rows[1] - 1)
  titled <- above[apply(cells[above, , drop = FALSE], 1, \(row) any(grepl("[A-Za-z]", row)))]
  header <- if (length(titled)) cells[max(titled), ] else character(ncol(cells))
  columns <- triad_columns(numbers[rows, , drop = FALSE], header, path)
  rows <- setdiff(which(rowSums(!is.na(numbers[, columns, drop = FALSE])) > 0), above)
  lacking <- rows[is.na(rowSums(numbers[rows, columns, drop = FALSE]))]
  if (length(lacking)) {
    refuse(
      "%s is garbled at line %d: expected cores and a rate, found '%s'", path, lacking[1],
      excerpt(lines[lacking[1]])
    )
  }
  table <- data.frame(cores = numbers[rows, columns[1]], bytes_per_s = numbers[rows, columns[2]])
  least <- table[which.min(table$cores), ]
  each <- max(least$bytes_per_s / least$cores, 0, na.rm = TRUE)
  fitting <- 1000^ceiling(log(PLAUSIBLE_CORE_BYTES_PER_S[1] / each, 1000))
  usual <- c(rev(stats::na.omit(scales[above])), fitting)[1]
  table$bytes_per_s <- table$bytes_per_s * ifelse(is.na(scales[rows]), usual, scales[rows])
  table
}

require_plausible_triads <- function(triads, path) {
  if (!isTRUE(all(triads$cores %in% seq_len(MOST_MEMORY_CORES) & triads$bytes_per_s > 0))) {
    refuse(
      "%s: expected 1 to %d cores of one node, each with a rate above 0", path, MOST_MEMORY_CORES
    )
  }
  if (all(triads$cores == 1)) {
    refuse("%s has the rate of one core only: add a run on all the cores of a node", path)
  }
  first <- triads[which.min(triads$cores), ]
  each <- first$bytes_per_s / first$cores
  if (findInterval(each, PLAUSIBLE_CORE_BYTES_PER_S) != 1) {
    refuse("%s gives a core %s, which no memory does: check the unit", path, format_rate(each))
  }
  if (triads$bytes_per_s[which.max(triads$cores)] < first$bytes_per_s) {
    refuse("%s has rates that fall with more cores: give their total, not each core's rate", path)
  }
}

# A row for each number of `cores`, in order, with its `bytes_per_s`.
read_triads <- function(path) {
  lines <- plain_ascii(substr(read_text(path), 1, LONGEST_LINE))
  triads <- if (any(grepl("HPC Challenge|StarSTREAM", lines))) {
    hpcc_triads(lines, path)
  } else if (any(grepl("^\\s*Triad:\\s+[0-9]", lines))) {
    stream_triads(lines)
  } else if (length(lines) > 10 * MOST_MEMORY_CORES) {
    refuse("%s has too many lines for a table of cores and total rate", path)
  } else {
    table_triads(c(lines, ""), path)
  }
  require_plausible_triads(triads, path)
  rates <- tapply(triads$bytes_per_s, triads$cores, median)
  data.frame(cores = as.numeric(names(rates)), bytes_per_s = as.vector(rates))
}
