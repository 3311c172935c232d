# Reads a log of the spy. Its records are the raw data; the watcher turns them into tables.

SPY_TABLES <- c("ranks", "resources", "threads", "messages", "calls", "sizes", "load")

is_spy_log <- function(path) file.exists(file.path(path, "spy.meta"))

spy_program <- function(name) find_program(file.path("..", "lib", "smpi-zoo", "spy", name))

# A launch that was killed may have left tables that are older than its records.
refresh_spy_tables <- function(path) {
  watcher <- spy_program("watcher") %||% refuse("reading a log needs smpi-zoo on the PATH")
  said <- suppressWarnings(system2(
    watcher, shQuote(paste0("--quiet-tables=", path)),
    stdout = TRUE, stderr = TRUE
  ))
  if (!is.null(attr(said, "status"))) {
    refuse("%s", sub("^smpi-zoo spy: (warning: )?", "", c(said, "the records are garbled")[1]))
  }
}

read_spy_table <- function(path, name, ...) {
  data.table::fread(
    file = file.path(path, paste0(name, ".csv")), sep = ",", integer64 = "double",
    na.strings = NULL,
    showProgress = FALSE, data.table = FALSE, ...
  )
}

read_spy_log <- function(path) {
  if (!dir.exists(path)) refuse("%s is missing, or is no folder", path)
  if (is_spy_log(path)) read_metadata(file.path(path, "spy.meta")) # refuses a later format
  refresh_spy_tables(path)
  tables <- lapply(stats::setNames(nm = SPY_TABLES), read_spy_table, path = path)
  # Sums of bytes overflow R's integers.
  tables <- lapply(tables, rapply, as.numeric, c("integer", "logical"), how = "replace")
  c(list(path = path, metadata = read_metadata(file.path(path, "spy.meta"))), tables)
}

spy_findings <- function(log) {
  as.character(unlist(log$metadata[startsWith(names(log$metadata), "Finding-")]))
}

# The codes of a log's findings and warnings, such as "shared-cores".
spy_codes <- function(log) {
  as.character(unlist(log$metadata[startsWith(names(log$metadata), "Code-")]))
}

spy_trace_files <- function(log) {
  file.path(log$path, "records", log$metadata$Launch, sub("record$", "trace", log$ranks$record))
}

has_spy_trace <- function(log) sum(log$ranks$events) > 0
