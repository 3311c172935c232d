# Reading and saving campaigns.

DERIVED_TABLES <- c("validation.csv", "validation-patterns.csv", "plan.csv", "comparison.csv")

is_campaign <- function(path) {
  any(file.exists(file.path(path, c("zoo.csv", paste0(campaign_experiments(), ".meta")))))
}

load_campaign <- function(path, options = list()) {
  finish_writing(path)
  if (!is_campaign(path) && !is.null(options$table_ranks_per_node)) {
    refuse_options(options[names(options) != "table_ranks_per_node"], path, "holds many tables")
    return(tables_campaign(path, options$table_ranks_per_node))
  }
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
    files <- file.path(path, paste0(names(campaign$metadata), ".meta"))
    Map(write_metadata, campaign$metadata, files)
  } else {
    raw <- raw_files(list.files(campaign$path))
    is_folder <- dir.exists(file.path(campaign$path, raw))
    inner <- lapply(raw[is_folder], function(name) {
      file.path(name, list.files(file.path(campaign$path, name), recursive = TRUE))
    })
    for (file in c(raw[!is_folder], unlist(inner))) {
      create_folder(dirname(file.path(path, file)))
      copy_file(file.path(campaign$path, file), file.path(path, file))
    }
  }
}

raw_files <- function(files) {
  derived <- c(DERIVED_TABLES, unlist(lapply(experiments(), `[[`, "derived")))
  is_raw <- grepl("[.](csv|meta|p?cap(ng)?)$|^captured$", files) | files == RECORDED_TOPOLOGY
  setdiff(files[is_raw], derived)
}

# What the person who uses this campaign's model must know about how it was measured.
campaign_findings <- function(campaign) {
  unfinished <- names(Filter(Negate(is_finished), campaign$metadata))
  c(
    unique(do.call(c, unname(lapply(campaign$metadata, stored_doubts)))),
    zoo_findings(campaign),
    cut_table_findings(campaign),
    if (length(unfinished)) finding("partial", "doubt", experiments = unfinished)
  )
}

# Campaigns of format 1 may not say how many rows jumbo.csv and patterns.csv had. But experiments
# take turns until the end, so a table that falls silent long before the zoo does was cut.

# The silence must be this many times the table's longest one, and this part of the run.
CUT_SILENCE <- c(longest = 3, run = 0.1)

# Each ends early after this many rounds.
MOST_ROUNDS <- c(jumbo = 200, patterns = 2000)

rounds_taken <- function(table) {
  max(table$round %||% data.table::rowid(table$pattern, table$ranks, table$size_bytes), 0)
}

cut_table_findings <- function(campaign) {
  zoo <- campaign$metadata$zoo
  # With --precision or a plan, the zoo runs on alone.
  takes_turns <- NROW(campaign$zoo) > 0 && identical(zoo[["Simulated"]], "no") &&
    !grepl("--(precision|plan)", zoo[["Command"]] %||% "") && is.null(zoo[["Pooled-Runs"]])
  do.call(c, lapply(names(MOST_ROUNDS)[takes_turns], function(name) {
    metadata <- campaign$metadata[[name]]
    table <- campaign[[name]]
    is_uncounted <- is_finished(metadata) && is.null(metadata[["Samples"]]) &&
      identical(metadata[["Started"]], zoo[["Started"]])
    if (!is_uncounted || rounds_taken(table) >= MOST_ROUNDS[[name]]) {
      return(NULL)
    }
    run_s <- range(campaign$zoo$start_s)
    seen_s <- sort(c(run_s[1], table$start_s))
    silence_s <- run_s[2] - max(seen_s)
    if (all(silence_s > CUT_SILENCE * c(max(diff(seen_s), 0), diff(run_s)))) {
      finding("table_cut", "fault", table = name, at_s = max(seen_s), run_s = run_s[2])
    }
  }))
}
