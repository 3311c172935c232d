CALLS <- c("wtime", "iprobe", "test", "pingpong")

# Each table of a campaign, the experiment whose metadata describes it, and its columns.
campaign_tables <- function() {
  list(
    zoo = list(experiment = "zoo", columns = list(
      operation = OPERATIONS, size_bytes = "size", start_s = "number", duration_s = "seconds"
    )),
    calls = list(experiment = "zoo", columns = list(
      call = CALLS, count = "count", start_s = "number", duration_s = "seconds"
    ))
  )
}

holds_campaign <- function(path) {
  length(list.files(path, "[.]meta$|^(zoo[.]csv|model[.]json|platform[.]xml|hostfile)$")) > 0
}

is_campaign <- function(path) any(file.exists(file.path(path, c("zoo.meta", "zoo.csv"))))

new_campaign <- function(path, metadata, tables) {
  structure(c(list(path = path, metadata = metadata), tables), class = "smpizoo_campaign")
}

read_campaign_table <- function(path, name, columns, metadata) {
  file <- file.path(path, paste0(name, ".csv"))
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
#' @export
read_campaign <- function(path, options = import_options()) {
  if (!is_campaign(path)) {
    return(import_campaign(path, options))
  }
  refuse_options(options, path, "is a campaign")
  tables <- campaign_tables()
  experiments <- unique(vapply(tables, `[[`, "", "experiment"))
  files <- file.path(path, paste0(experiments, ".meta"))
  ran <- experiments == "zoo" | file.exists(files)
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
    raw <- setdiff(list.files(campaign$path, "[.](csv|meta|pcap)$"), DERIVED_TABLES)
    if (!all(file.copy(file.path(campaign$path, raw), path))) {
      refuse("cannot copy the samples of %s to %s", campaign$path, path)
    }
  }
}

DERIVED_TABLES <- "validation.csv"

# What the person who uses this campaign's model must know about how it was measured.
campaign_caveats <- function(campaign) {
  unfinished <- names(Filter(Negate(is_finished), campaign$metadata))
  unique(c(
    unlist(lapply(campaign$metadata, metadata_warnings), use.names = FALSE),
    if (length(unfinished)) {
      sprintf("the campaign is partial: %s did not finish", paste(unfinished, collapse = ", "))
    }
  ))
}
