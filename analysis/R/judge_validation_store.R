# validation.json keeps what `validate` found, so that a report needs neither time nor SimGrid.

VALIDATION_FORMAT <- 1
MOST_STORED_ROWS <- 1500

judged_checksums <- function(path) {
  unname(tools::md5sum(file.path(path, c("model.json", "platform.xml"))))
}

write_validation <- function(validation, path) {
  stored <- Filter(NROW, unclass(validation)[names(validation) != "model"])
  stored$replayed <- bind_rows(lapply(
    split(stored$replayed, stored$replayed$operation), thin_rows, MOST_STORED_ROWS
  ))
  json <- jsonlite::toJSON(dataframe = "columns", digits = I(6), na = "null", c(stored, list(
    format_version = VALIDATION_FORMAT, checksums = judged_checksums(path),
    tables = names(Filter(is.data.frame, stored))
  )))
  write_text(json, file.path(path, "validation.json"))
}

#' Read a stored validation
#'
#' Reads what `smpi-zoo validate` last found for a campaign's own platform. It needs no SimGrid.
#'
#' @param path The campaign's folder.
#' @return A validation as from [validate()], with at most 1500 `replayed` rows of each operation.
#'   `NULL` if there is none, or if the model or the platform has changed since.
#' @examples
#' read_validation(tempdir())
#' @export
read_validation <- function(path) {
  file <- file.path(path, "validation.json")
  if (!file.exists(file)) {
    return(NULL)
  }
  stored <- tryCatch(jsonlite::read_json(file, simplifyVector = TRUE), error = function(condition) {
    refuse("%s is garbled or cut: run `smpi-zoo validate` again", file)
  })
  is_current <- is.list(stored) && isTRUE(stored$format_version == VALIDATION_FORMAT) &&
    identical(stored$checksums, judged_checksums(path))
  if (!is_current) {
    return(NULL)
  }
  stored[stored$tables] <- lapply(stored[stored$tables], as.data.frame)
  stored[c("format_version", "checksums", "tables")] <- NULL
  stored$reasons <- as.character(stored$reasons)
  structure(c(stored, list(model = read_model(path))), class = "smpizoo_validation")
}
