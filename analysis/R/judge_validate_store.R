# validation.json keeps what `validate` found, so that a report needs neither time nor SimGrid.

VALIDATION_FORMAT <- 2
MOST_STORED_ROWS <- 1500

# What the draft in `path` lacks stays as it is in `folder`.
judged_checksums <- function(path, folder = path) {
  files <- c("model.json", "platform.xml")
  unname(tools::md5sum(file.path(ifelse(file.exists(file.path(path, files)), path, folder), files)))
}

write_validation <- function(validation, path, folder = path) {
  stored <- Filter(NROW, unclass(validation)[names(validation) != "model"])
  stored$replayed <- bind_rows(lapply(
    split(stored$replayed, stored$replayed$operation), thin_rows, MOST_STORED_ROWS
  ))
  json <- jsonlite::toJSON(dataframe = "columns", digits = I(6), na = "null", c(stored, list(
    format_version = VALIDATION_FORMAT, checksums = judged_checksums(path, folder),
    tables = names(Filter(is.data.frame, stored))
  )))
  write_text(json, file.path(path, "validation.json"))
}

read_stored_validation <- function(file) {
  tryCatch(jsonlite::read_json(file, simplifyVector = TRUE), error = function(condition) {
    refuse("%s is garbled or cut: run `smpi-zoo validate` again", file)
  })
}

# NULL if there is none, or if the model or the platform has changed since.
load_validation <- function(path) {
  file <- file.path(path, "validation.json")
  if (!file.exists(file)) {
    return(NULL)
  }
  stored <- read_stored_validation(file)
  is_current <- is.list(stored) && isTRUE(stored$format_version <= VALIDATION_FORMAT) &&
    identical(stored$checksums, judged_checksums(path))
  if (!is_current) {
    return(NULL)
  }
  stored[stored$tables] <- lapply(stored[stored$tables], as.data.frame)
  stored[c("format_version", "checksums", "tables")] <- NULL
  # Format version 1 has its reasons in words.
  stored$findings <- c(stored_findings(file), finding_per_row(
    "stored_caveat", gravity_of(stored$verdict), data.frame(text = unlist(stored$reasons))
  ))
  stored$reasons <- NULL
  structure(c(stored, list(model = load_model(path))), class = "smpizoo_validation")
}
