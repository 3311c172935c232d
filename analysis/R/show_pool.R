# What a pool says of its runs, for the terminal, the page and compare.

read_pool_table <- function(path, text_columns) {
  if (file.exists(path)) {
    classes <- stats::setNames(rep("character", length(text_columns)), text_columns)
    utils::read.csv(path, colClasses = classes, na.strings = character())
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

pool_sentences <- function(pool) {
  unusable <- sprintf("%s (%s)", pool$runs$run, pool$runs$use)[!nzchar(pool$runs$hosts)]
  c(
    sprintf(
      "Pooled %d of %d runs%s.", sum(pool$runs$use == "pooled"), nrow(pool$runs),
      paste0("", sprintf(" of the setting %s", pool$setting))
    ),
    fault_sentences(pool$runs),
    if (length(unusable)) sprintf("Not used: %s.", list_some(unusable))
  )
}

runs_columns <- function(pool) {
  runs <- pool$runs
  list(
    run = runs$run, hosts = runs$hosts, samples = ifelse(is.na(runs$samples), "-", runs$samples),
    use = paste0(runs$use, ifelse(runs$finished == "no", ", partial", "")), note = runs$note
  )
}

# The pooled runs' one-way times by decade, or NULL for fewer than two.
spread_columns <- function(pool) {
  spread <- pool$spread[pool$spread$run %in% pool$runs$run[pool$runs$use == "pooled"], ]
  if (length(unique(spread$run)) < 2) {
    return(NULL)
  }
  decades <- split(spread, spread$from_bytes)
  over <- function(summarise) vapply(decades, function(rows) summarise(rows$time_s), 1)
  list(
    sizes = vapply(decades, function(rows) format_range(rows[1, ]), ""),
    runs = over(length), median = format_seconds(over(median)),
    fastest = format_seconds(over(min)), slowest = format_seconds(over(max)),
    spread = format_percent(over(function(time_s) expm1(stats::sd(log(time_s)))))
  )
}

format_pool <- function(pool) {
  spread <- spread_columns(pool)
  c(
    format_table(runs_columns(pool), left = c("run", "hosts", "use", "note")),
    if (length(spread)) {
      c("One-way time across the pooled runs (spread: standard deviation)", format_table(spread))
    },
    pool_sentences(pool)
  )
}
