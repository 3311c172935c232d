CALLS <- c("wtime", "iprobe", "test", "pingpong")

# Each table of a campaign, the experiment whose metadata describes it, and its columns.
campaign_tables <- function() {
  zoo_columns <- list(
    operation = OPERATIONS, size_bytes = "size", start_s = "number", duration_s = "seconds"
  )
  c(list(
    zoo = list(experiment = "zoo", columns = zoo_columns),
    calls = list(experiment = "zoo", columns = list(
      call = CALLS, count = "count", start_s = "number", duration_s = "seconds"
    )),
    jumbo = list(experiment = "jumbo", columns = list(
      round = "count", phase = "count", test = JUMBO_TESTS, flow = "count", traffic = JUMBO_TRAFFIC,
      source = "size", destination = "size", pacing = "number", size_bytes = "size",
      pause_s = "seconds", start_s = "number", duration_s = "seconds"
    )),
    local = list(experiment = "jumbo", columns = zoo_columns),
    patterns = list(experiment = "patterns", columns = list(
      pattern = names(PATTERN_KINDS), ranks = "count", size_bytes = "size", steps = "count",
      start_s = "number", duration_s = "seconds"
    )),
    speed = list(experiment = "speed", columns = SPEED_COLUMNS),
    followup = list(experiment = "followup", columns = follow_up_columns())
  ), ping_tables())
}

holds_campaign <- function(path) {
  length(list.files(path, "[.]meta$|^(zoo[.]csv|model[.]json|platform[.]xml|hostfile)$")) > 0
}

campaign_experiments <- function() unique(vapply(campaign_tables(), `[[`, "", "experiment"))

is_campaign <- function(path) {
  any(file.exists(file.path(path, c("zoo.csv", paste0(campaign_experiments(), ".meta")))))
}

new_campaign <- function(path, metadata, tables) {
  structure(c(list(path = path, metadata = metadata), tables), class = "smpizoo_campaign")
}

read_campaign_table <- function(path, name, columns, metadata) {
  file <- file.path(path, paste0(name, ".csv"))
  # A run can be ended between an experiment's metadata and its first rows.
  if (name != "zoo" && !is_finished(metadata) && !isTRUE(file.size(file) > 0)) {
    return(NULL)
  }
  table <- read_table(file, columns, may_be_cut = !is_finished(metadata))
  is_main <- basename(attr(metadata, "path")) == paste0(name, ".meta")
  recorded <- if (is_main) metadata_number(metadata, "Samples", 0) else 0
  if (nrow(table) < recorded) {
    refuse(
      "%s is cut: it has %d of the %.0f samples measured. If rows were removed on purpose, %s",
      file, nrow(table), recorded, sprintf("delete the Samples line of %s.meta", name)
    )
  }
  table
}

#' Read a campaign
#'
#' Reads the raw samples of a campaign, or the files of another tool as if they were one.
#'
#' @param path A campaign's folder; or a file, folder or prefix that another tool wrote.
#' @param options How to read another tool's table, from [import_options()].
#' @return An object of class `smpizoo_campaign`: a list with a data frame for each table of
#'   samples (`zoo`, `calls`, ...), and `metadata`, a list of strings for each experiment.
#' @examples
#' table <- tempfile(fileext = ".csv")
#' sizes <- 2^(0:20)
#' writeLines(c("size (B),time (us)", sprintf("%.0f,%.3f", sizes, 2 + sizes / 5000)), table)
#' read_campaign(table)
#' @export
read_campaign <- function(path, options = import_options()) {
  if (!is_campaign(path)) {
    return(import_campaign(path, options))
  }
  refuse_options(options, path, "is a campaign")
  tables <- campaign_tables()
  experiments <- campaign_experiments()
  files <- file.path(path, paste0(experiments, ".meta"))
  ran <- file.exists(files) | file.exists(file.path(path, paste0(experiments, ".csv")))
  metadata <- stats::setNames(lapply(files[ran], read_metadata), experiments[ran])
  tables <- Filter(function(table) table$experiment %in% names(metadata), tables)
  new_campaign(path, metadata, Map(function(name, table) {
    read_campaign_table(path, name, table$columns, metadata[[table$experiment]])
  }, names(tables), tables))
}

# A campaign on disk is copied byte for byte; an imported one is written out.
save_campaign <- function(campaign, path) {
  create_folder(path)
  if (is.null(campaign$path)) {
    for (name in intersect(names(campaign_tables()), names(campaign))) {
      write_table(campaign[[name]], file.path(path, paste0(name, ".csv")))
    }
    write_metadata(campaign$metadata$zoo, file.path(path, "zoo.meta"))
  } else {
    raw <- list.files(campaign$path, "[.](csv|meta|p?cap(ng)?)$|^captured$")
    raw <- setdiff(raw, DERIVED_TABLES)
    if (!all(file.copy(file.path(campaign$path, raw), path, recursive = TRUE))) {
      refuse("cannot copy the samples of %s to %s", campaign$path, path)
    }
  }
}

DERIVED_TABLES <- c(
  "validation.csv", "validation-patterns.csv", "jumbo-summary.csv", "plan.csv", "ping-summary.csv",
  "captured-summary.csv", "comparison.csv"
)

FEWEST_LARGE_PINGPONGS <- 10

# What the person who uses this campaign's model must know about how it was measured.
campaign_caveats <- function(campaign) {
  unfinished <- names(Filter(Negate(is_finished), campaign$metadata))
  # A simulated network has no stalls, so a few samples tell its rate.
  is_thinned <- (campaign$metadata$zoo[["Thinning"]] %||% "none") != "none" &&
    !identical(campaign$metadata$zoo[["Simulated"]], "yes")
  large <- if (is_thinned) sum(campaign$zoo$size_bytes[campaign$zoo$operation == "pingpong"] >= 1e5)
  unique(c(
    unlist(lapply(campaign$metadata, metadata_warnings), use.names = FALSE),
    if (is_thinned && large < FEWEST_LARGE_PINGPONGS) {
      sprintf("the bandwidth rests on %d ping-pongs above 100 kB: raise --budget", large)
    },
    if (length(unfinished)) {
      sprintf("the campaign is partial: %s did not finish", paste(unfinished, collapse = ", "))
    }
  ))
}
