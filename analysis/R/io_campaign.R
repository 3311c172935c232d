# A campaign as a value: its metadata and its tables, whichever experiments they belong to.

ZOO_COLUMNS <- list(
  operation = OPERATIONS, size_bytes = "size", start_s = "number", duration_s = "seconds"
)

MOST_SUMMARY_SIZES <- 400

new_campaign <- function(path, metadata, tables) {
  structure(c(list(path = path, metadata = metadata), tables), class = "smpizoo_campaign")
}

holds_campaign <- function(path) {
  length(list.files(path, "[.]meta$|^(zoo[.]csv|model[.]json|platform[.]xml|hostfile)$")) > 0
}

require_no_campaign <- function(path) {
  if (holds_campaign(path)) {
    refuse("%s already holds a campaign: choose another folder with -o", path)
  }
}

read_campaign_table <- function(path, name, columns, metadata) {
  file <- file.path(path, paste0(name, ".csv"))
  # A run can be ended between an experiment's metadata and its first rows.
  if (name != "zoo" && !is_finished(metadata) && !isTRUE(file.size(file) > 0)) {
    return(NULL)
  }
  table <- read_table(file, columns, may_be_cut = !is_finished(metadata))
  meta <- basename(attr(metadata, "path"))
  key <- if (meta == paste0(name, ".meta")) "Samples" else paste0("Samples-", name)
  recorded <- metadata_number(metadata, key, 0)
  if (nrow(table) < recorded) {
    refuse(
      "%s is cut: it has %d of the %.0f samples measured. If rows were removed on purpose, %s",
      file, nrow(table), recorded, sprintf("delete the %s line of %s", key, meta)
    )
  }
  table
}

is_pingpong_only <- function(campaign) identical(campaign$metadata$zoo[["Operations"]], "pingpong")

is_summary <- function(campaign) identical(campaign$metadata$zoo[["Summary"]], "yes")

has_repeats <- function(campaign) identical(campaign$metadata$zoo[["Repeats-In-A-Row"]], "yes")

measured_operations <- function(campaign) if (is_pingpong_only(campaign)) "pingpong" else OPERATIONS

measured_pair <- function(campaign) metadata_list(campaign$metadata$zoo, "Hosts")[1:2]

is_oversubscribed <- function(metadata) identical(metadata[["Waiting"]], "yielding")

imported_campaign <- function(tool, path, zoo, calls, metadata = list()) {
  metadata <- c(list(
    "Format-Version" = as.character(CAMPAIGN_FORMAT), Source = tool, "Imported-From" = path,
    Hosts = "node-1, node-2", Samples = format_whole(nrow(zoo)), Finished = "yes"
  ), metadata)
  zoo$operation <- factor(zoo$operation, OPERATIONS)
  new_campaign(NULL, list(zoo = metadata), list(zoo = zoo, calls = calls))
}
