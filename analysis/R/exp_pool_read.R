# What a pool records of its runs.

read_pool_table <- function(path, text_columns) {
  if (file.exists(path)) {
    classes <- stats::setNames(rep("character", length(text_columns)), text_columns)
    table <- utils::read.csv(path, colClasses = classes, na.strings = character())
    replace(table, text_columns, lapply(table[text_columns], from_cell_text))
  }
}

# The tables of `runs` and of their `spread`; NULL for a campaign of one launch.
read_pool <- function(path) {
  metadata <- stored_zoo_metadata(path)
  if (is.null(metadata[["Pooled-Runs"]])) {
    return(NULL)
  }
  require_file(file.path(path, "pool.csv"))
  texts <- c("run", "hosts", "finished", "use", "culprit", "note")
  list(
    runs = read_pool_table(file.path(path, "pool.csv"), texts),
    spread = read_pool_table(file.path(path, "spread.csv"), "run"),
    setting = metadata[["Setting"]]
  )
}

# A campaign for each launch that went into this one.
split_launches <- function(campaign) {
  runs <- if (!is.null(campaign$path)) read_pool(campaign$path)$runs
  if (is.null(runs)) {
    return(list(campaign))
  }
  runs <- runs[runs$use == "pooled", ]
  launch <- runs$run[pmax(findInterval(campaign$zoo$start_s + RUN_MARGIN_S, runs$from_s), 1)]
  Map(function(rows, hosts) {
    campaign$zoo <- rows
    campaign$metadata$zoo[["Hosts"]] <- paste(rep_len(hosts, 2), collapse = ", ")
    campaign
  }, split(campaign$zoo, factor(launch, runs$run)), strsplit(runs$hosts, " and ", fixed = TRUE))
}
