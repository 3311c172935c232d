# A folder of IMB's and OSU's outputs as one table: every benchmark, at every number of ranks.

MOST_BENCHMARK_FILES <- 2000

BENCHMARKS <- c(
  "pingpong", "pingping", "sendrecv", "exchange", "bw", "bibw", "barrier", "bcast", "reduce",
  "allreduce", "reduce_scatter", "reduce_scatter_block", "gather", "gatherv", "scatter", "scatterv",
  "allgather", "allgatherv", "alltoall", "alltoallv"
)

# The titles that are not a benchmark's name, without the suite's own words.
BENCHMARK_TITLES <- c(
  latency = "pingpong", multi = "pingpong", pingpongspecificsource = "pingpong",
  pingponganysource = "pingpong", bandwidth = "bw", "multiple bandwidth / message rate" = "bw",
  uniband = "bw", "bi-directional bandwidth" = "bibw", biband = "bibw", broadcast = "bcast",
  "all-to-all personalized exchange" = "alltoall", "all-to-allv personalized exchange" = "alltoallv"
)

# How many messages both suites have under way in a test of bandwidth, unless the table says.
DEFAULT_WINDOW <- 64

benchmark_named <- function(title) {
  words <- gsub("^osu mpi |^multi-|(?<!mpi) latency(?= )| test$", "", tolower(title), perl = TRUE)
  c(intersect(words, BENCHMARKS), unname(BENCHMARK_TITLES[words]))[1]
}

LAUNCHER_WORD <- "(?i)\\b(mpirun|mpiexec|srun|aprun)\\b(?!:)"
IMB_BANNER <- "(?i)MPI Benchmarks?( Suite)?\\W+V?([0-9]+)([.]([0-9]+)|\\W+Update ([0-9]+))?"

# What a job's log says above its first table: the `ranks`, `nodes` and `per_node` of its command,
# each NA if unknown, and whether it deals the ranks out to the nodes in turn.
read_launch <- function(lines) {
  command <- utils::tail(grep(LAUNCHER_WORD, lines, value = TRUE, perl = TRUE), 1)
  stated <- function(flags) stated_number(command, sprintf("\\s(?:%s)[ =:]?#", flags))
  # To srun, -N is the nodes. To the others, it is the ranks on each.
  is_srun <- any(grepl("\\bsrun\\b", command))
  nodes <- stated(if (is_srun) "(?-i:-N)|--nodes" else "--nodes")
  per_node <- stated(paste0(
    "--n?tasks-per-node|--?(?:ppn|perhost|npernode)|ppr(?=:\\d+:node)", if (!is_srun) "|(?-i:-N)"
  ))
  ranks <- data.table::fcoalesce(
    stated("(?-i:-n)|--?np|--ntasks"), nodes * per_node,
    stated_number(lines, "\\b(?:process(?:es)?|ranks|n?tasks|np)\\s*[:=]\\s*#")
  )
  is_cyclic <- any(grepl("map-by[ =]node|\\s(-m ?|--distribution[ =])cyclic|\\s-rr\\s", command))
  list(ranks = ranks, nodes = nodes, per_node = per_node, is_cyclic = is_cyclic)
}

# Whether the size of a reduce-scatter is each rank's block, and not their total. IMB changed that
# in 2019 Update 1, so it is NA without the version.
is_block_size <- function(benchmark, suite, lines) {
  if (suite != "IMB" || benchmark != "reduce_scatter") {
    return(suite == "IMB")
  }
  banner <- Find(length, regmatches(lines, regexec(IMB_BANNER, lines, perl = TRUE)), right = TRUE)
  year <- as.numeric(c(banner[3], NA)[1])
  year > 2019 | year == 2019 & any(as.numeric(banner[5:6]) > 0, na.rm = TRUE)
}

section_layout <- function(section, benchmark, lines) {
  launch <- section$launch
  in_pairs <- benchmark %in% c("pingpong", "pingping", "bw", "bibw")
  groups <- max(stated_number(lines, "# groups of"), 1, na.rm = TRUE)
  ranks <- if (section$suite == "IMB") {
    stated_number(lines, "#processes\\W+#|groups of # processes")
  } else if (in_pairs && !grepl("(?i)multi", section$title, perl = TRUE)) {
    2
  } else {
    data.table::fcoalesce(2 * stated_number(lines, "pairs: #"), launch$ranks)
  }
  window <- data.table::fcoalesce(stated_number(lines, "window[ _]size\\W+#"), DEFAULT_WINDOW)
  data.frame(
    benchmark = benchmark, suite = section$suite, ranks, groups,
    pairs = if (in_pairs) groups * (ranks %/% 2) else NA_real_,
    job_ranks = sum(stated_number(lines, "# additional process"), na.rm = TRUE) + groups * ranks,
    window = if (benchmark %in% c("bw", "bibw")) window else NA_real_, job = section$job,
    job_nodes = launch$nodes, job_per_node = launch$per_node, is_cyclic = launch$is_cyclic
  )
}

# A barrier's table has one row and no size.
barrier_table <- function(sheet, section) {
  row <- section$at[sheet$opens_with_number[section$at]][1]
  if (!is.na(row)) {
    table <- sheet_rows(sheet, row)
    header <- utils::tail(grep("[A-Za-z]", sheet$lines[section$at[1]:(row - 1)], value = TRUE), 1)
    table$names <- c("bytes", split_header(header, table$separator, ncol(table$cells)))
    table$cells <- cbind("0", table$cells)
    table
  }
}

# The time between two messages of one pair, in one direction. The rate of messages has most digits.
streamed_rows <- function(table, layout) {
  rates <- which(column_roles(table$names) == "rate")
  counted <- rates[grepl("(?i)messages|msg", table$names[rates], perl = TRUE)]
  if (!length(rates)) refuse("%s, line %d: the table has no rate", table$path, table$line[1])
  rows <- suite_rows(table, c(match("size", column_roles(table$names)), c(counted, rates)[1]), "s")
  messages_per_s <- if (length(counted)) rows$time_s else rows$time_s * 1e6 / rows$size_bytes
  rows$time_s <- layout$pairs * (1 + (layout$benchmark == "bibw")) / messages_per_s
  data.frame(rows, slowest = rep(FALSE, nrow(rows)))[is.finite(rows$time_s), ]
}

timed_rows <- function(table, layout) {
  columns <- choose_columns(table$names, table$path)
  slowest <- grep("\\bmax\\b", column_words(table$names), perl = TRUE)
  rows <- suite_rows(table, c(columns[1], c(slowest, columns[2])[1]))
  data.frame(rows, slowest = rep(length(slowest) > 0 || layout$job_ranks %in% 2, nrow(rows)))
}

section_rows <- function(section, sheet) {
  benchmark <- benchmark_named(section$title)
  table <- if (!is.na(benchmark)) {
    if (benchmark == "barrier") barrier_table(sheet, section) else section_table(sheet, section)
  }
  if (is.null(table)) {
    return(NULL)
  }
  start <- section$at[1]
  layout <- section_layout(section, benchmark, sheet$lines[start:table$line[1]])
  layout$is_block <- is_block_size(benchmark, section$suite, section$preamble)
  rows <- if (is.na(layout$window)) timed_rows(table, layout) else streamed_rows(table, layout)
  rows <- rows[is_usable_row(rows), ]
  # With -multi 1, IMB has a row for each group.
  if (layout$groups > 1) {
    rows <- rows[order(rows$size_bytes, -rows$time_s), ]
    rows <- rows[!duplicated(rows$size_bytes), ]
  }
  if (nrow(rows)) {
    data.frame(layout, rows[-1], file = basename(sheet$path), line = start, row.names = NULL)
  }
}

benchmark_files <- function(folder) {
  files <- list.files(folder, full.names = TRUE)
  if (length(files) > MOST_BENCHMARK_FILES) {
    refuse("%s holds more than the limit of %d files", folder, MOST_BENCHMARK_FILES)
  }
  sizes <- file.size(files)
  files[utils::file_test("-f", files) & sizes > 0 & sizes <= LARGEST_TEXT_BYTES]
}

benchmark_sections <- function(sheet) {
  Filter(function(section) section$suite %in% c("IMB", "OSU"), find_sections(sheet))
}

# Gives each section the line at which its `job` starts, and that job's `preamble` and `launch`.
# OSU's programs print one table each, and IMB's start with a banner.
with_jobs <- function(sections, sheet) {
  rows <- c(0, which(sheet$opens_with_number))
  job <- NULL
  for (i in seq_along(sections)) {
    start <- sections[[i]]$at[1]
    above <- sheet$lines[(max(rows[rows < start]) + 1):start]
    has_header <- any(grepl(paste(LAUNCHER_WORD, IMB_BANNER, sep = "|"), above, perl = TRUE))
    if (i == 1 || has_header || "OSU" %in% c(sections[[i]]$suite, sections[[i - 1]]$suite)) {
      job <- list(job = start, preamble = above, launch = read_launch(above))
    }
    sections[[i]] <- c(sections[[i]], job)
  }
  sections
}

holds_benchmark_tables <- function(path) {
  has_titles <- function(file) length(benchmark_sections(read_sheet(file))) > 0
  dir.exists(path) && !holds_campaign(path) && !length(calibration_prefixes(path)) &&
    !is.null(Find(has_titles, benchmark_files(path)))
}

# A row for each size of each table:
# - benchmark (one of BENCHMARKS), suite, file, and the line of the table's title;
# - ranks of one communicator, groups (communicators at once), pairs that were active, and
#   job_ranks, with those that waited. They are NA where an OSU log does not say;
# - job, job_nodes, job_per_node and is_cyclic (see read_launch()), and is_block (is_block_size());
# - size_bytes and time_s, which is the slowest rank's where `slowest`, and else the ranks' mean. A
#   ping-pong's is one way. For bw and bibw, see streamed_rows(); `window` messages were under way.
# Its attribute "findings" names the tables that gave no row.
read_benchmark_tables <- function(folder) {
  parts <- unlist(recursive = FALSE, lapply(benchmark_files(folder), function(file) {
    sheet <- read_sheet(file)
    lapply(with_jobs(benchmark_sections(sheet), sheet), function(section) {
      list(rows = section_rows(section, sheet), name = paste(section$title, "in", basename(file)))
    })
  }))
  rows <- bind_rows(lapply(parts, `[[`, "rows"))
  if (!nrow(rows)) refuse("%s holds no table of IMB or OSU with a size and a time", folder)
  unread <- unlist(lapply(parts, function(part) if (is.null(part$rows)) part$name))
  structure(rows, findings = if (length(unread)) finding("tables_unread", "note", tables = unread))
}
