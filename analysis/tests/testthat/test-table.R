COLUMNS <- list(operation = OPERATIONS, size_bytes = "size", duration_s = "seconds")
CLEAN <- c(
  "operation,size_bytes,duration_s", "send,1,1.500000e-06", "recv,100000,2.500000e-04",
  "isend,0,3.500000e-07"
)

read_text <- function(lines, ending = "\n", last = ending, ...) {
  path <- withr::local_tempfile(fileext = ".csv")
  writeBin(charToRaw(paste0(paste(lines, collapse = ending), last)), path)
  read_table(path, COLUMNS, ...)
}

test_that("a table reads the same after a spreadsheet or an editor", {
  clean <- data.frame(
    operation = factor(c("send", "recv", "isend"), OPERATIONS), size_bytes = c(1, 1e5, 0),
    duration_s = c(1.5e-6, 2.5e-4, 3.5e-7)
  )
  saved <- list(
    CLEAN, toupper(CLEAN), chartr(",", "\t", CLEAN), chartr(",.", ";,", CLEAN),
    gsub(",", " , ", CLEAN), gsub("([^,]+)", '"\\1"', CLEAN), c("My run", "", CLEAN),
    c(CLEAN[1:2], "", ",,", CLEAN[3:4], ""), paste0(c("\ufeff", "", "", ""), CLEAN),
    paste0(c("note", 1:3), ",", CLEAN), c("Operation,Size (bytes),Duration S", CLEAN[-1])
  )
  for (lines in saved) expect_equal(read_text(lines), clean)
  expect_equal(read_text(CLEAN, "\r\n"), clean)
  expect_equal(read_text(CLEAN, last = ""), clean)
  expect_equal(read_text(CLEAN[-1], has_header = FALSE), clean)
})

test_that("a bad cell is named with its line, its column and its text", {
  faults <- c(
    "sned,1,1" = "pingpong or send or isend or recv in the column operation, found 'sned'",
    "send,1.5,1" = "a whole number of bytes in the column size_bytes, found '1.5'",
    "send,-1,1" = "a whole number of bytes in the column size_bytes, found '-1'",
    "send,1,-2" = "a time of 0 s or more in the column duration_s, found '-2'",
    "send,1,Inf" = "a time of 0 s or more in the column duration_s, found 'Inf'",
    "send,1,\033x" = "a time of 0 s or more in the column duration_s, found '?x'",
    "send,1," = "a time of 0 s or more in the column duration_s, found no value"
  )
  for (row in names(faults)) {
    expect_error(
      read_text(c("title", CLEAN[1:2], "", row, CLEAN[3])),
      paste("garbled at line 5: expected", faults[[row]]),
      fixed = TRUE
    )
  }
  expect_error(read_text(c("a,b,c", CLEAN[-1])), "expected the header operation,size_bytes")
})

test_that("a row that is cut at any byte is refused, or dropped if the run was interrupted", {
  for (length in seq_len(nchar(CLEAN[4]) - 1)) {
    lines <- c(CLEAN[1:3], substr(CLEAN[4], 1, length))
    expect_error(read_text(lines, last = ""), "is cut: it ends in the middle of line 4")
    expect_identical(nrow(read_text(lines, last = "", may_be_cut = TRUE)), 2L)
  }
})

test_that("random damage is refused in our own words, or leaves sound values", {
  withr::local_seed(1)
  path <- withr::local_tempfile()
  bytes <- charToRaw(paste0(c(CLEAN, CLEAN[-1]), "\n", collapse = ""))
  for (case in 1:200) {
    writeBin(replace(bytes, sample(length(bytes), 2), as.raw(sample(0:255, 2))), path)
    table <- tryCatch(read_table(path, COLUMNS), smpizoo_error = function(condition) NULL)
    expect_true(!anyNA(table) && all(table$duration_s >= 0))
  }
})

test_that("metadata is refused if it is cut, garbled or from a later version", {
  read_lines <- function(...) read_metadata(withr::local_tempfile(lines = c(...)))
  metadata <- read_lines("Format-Version: 1", "", "Hosts: a, b", "Finished: no", "Limit: none")
  expect_identical(metadata_list(metadata, "Hosts"), c("a", "b"))
  expect_identical(metadata_number(metadata, "Limit"), Inf)
  expect_false(is_finished(metadata))
  expect_error(metadata_number(metadata, "Hosts"), "expected a number after Hosts, found 'a, b'")
  expect_error(read_lines("Format-Version: 1"), "is cut")
  expect_error(read_lines("no colon"), "is garbled")
  expect_error(read_lines(""), "has no Format-Version line")
  expect_error(read_lines("Format-Version: 99", "Finished: yes"), "upgrade smpi-zoo")
})
