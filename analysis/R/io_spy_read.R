# Reads a log of the spy. Its records are the raw data; the watcher turns them into tables.

SPY_TABLES <- c("ranks", "resources", "threads", "messages", "calls", "sizes", "load")

is_spy_log <- function(path) file.exists(file.path(path, "spy.meta"))

spy_program <- function(name) find_program(file.path("..", "lib", "smpi-zoo", "spy", name))

run_watcher <- function(words) {
  watcher <- spy_program("watcher") %||% refuse("reading a log needs smpi-zoo on the PATH")
  said <- suppressWarnings(system2(watcher, shQuote(words), stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(said, "status"))) {
    refuse("%s", sub("^smpi-zoo spy: (warning: )?", "", c(said, "the records are garbled")[1]))
  }
}

# A launch that was killed may have left tables that are older than its records. trace.csv is as
# long as the run, so it is written only when asked for.
refresh_spy_tables <- function(path, with_trace = FALSE) {
  run_watcher(paste0(if (with_trace) "--quiet-trace=" else "--quiet-tables=", path))
}

read_spy_table <- function(path, name, ...) {
  data.table::fread(
    file = file.path(path, paste0(name, ".csv")), sep = ",", integer64 = "double",
    na.strings = NULL,
    showProgress = FALSE, data.table = FALSE, ...
  )
}

# A finished log's tables are whole, and serve where the watcher cannot write them again.
can_use_stored_tables <- function(path) {
  is_spy_log(path) && is_finished(read_metadata(file.path(path, "spy.meta"))) &&
    (is.null(spy_program("watcher")) || file.access(path, 2) != 0)
}

load_spy_log <- function(path) {
  require_folder(path)
  if (!can_use_stored_tables(path)) refresh_spy_tables(path)
  tables <- lapply(stats::setNames(nm = SPY_TABLES), read_spy_table, path = path)
  tables <- lapply(tables, rapply, from_cell_text, "character", how = "replace")
  # Sums of bytes overflow R's integers.
  tables <- lapply(tables, rapply, as.numeric, c("integer", "logical"), how = "replace")
  metadata <- read_metadata(file.path(path, "spy.meta"))
  structure(c(list(path = path, metadata = metadata), tables), class = "smpizoo_spy_log")
}

spy_findings <- function(log) {
  as.character(unlist(log$metadata[startsWith(names(log$metadata), "Finding-")]))
}

# The codes of a log's findings and warnings, such as "shared-cores".
spy_codes <- function(log) {
  as.character(unlist(log$metadata[startsWith(names(log$metadata), "Code-")]))
}

spy_records <- function(log) file.path(log$path, "records", log$metadata$Launch)

spy_trace_files <- function(log) {
  file.path(spy_records(log), sub("record$", "trace", log$ranks$record))
}

# Only a run that the spy watched has figures of memory, CPU use and threads.
is_simulated_log <- function(log) "simulation" %in% log$metadata$Origin

is_watched <- function(log) is.null(log$metadata$Origin)

has_spy_trace <- function(log) sum(log$ranks$events) > 0

# Rank 0's program and arguments; NULL in a log that does not name them.
spied_command <- function(log) {
  file <- file.path(log$path, "records", log$metadata$Launch, "arguments.remark")
  if (isTRUE(file.size(file) > 0)) {
    strsplit(readChar(file, file.size(file), TRUE), "\x1f", fixed = TRUE, useBytes = TRUE)[[1]]
  }
}

is_folded <- function(log) "folded" %in% spy_codes(log)
