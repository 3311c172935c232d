# A program written against a release keeps working, unless CHANGELOG.md gives its upgrade step.

CHANGES <- read_all(file.path(ROOT, "CHANGELOG.md"))
EXPORTS <- getNamespaceExports("smpizoo")

test_that("every released flag is still offered, with or without a value as before", {
  files <- vapply(RELEASED_FORMATS, released_file, "", name = "flags.csv")
  flags <- unique(do.call(rbind, lapply(files, utils::read.csv)))
  for (wanted in split(flags, flags$command)) {
    command <- strsplit(wanted$command[1], " ")[[1]]
    lines <- strsplit(succeed(smpi_zoo(command, "--help"))$stdout, "\n")[[1]]
    # An option's spellings and its value stand before the first wide gap of their line.
    entries <- sub("  .*", "", trimws(grep("^\\s+-", lines, value = TRUE)))
    takes_value <- vapply(wanted$flag, USE.NAMES = FALSE, FUN.VALUE = NA, function(flag) {
      entry <- grep(sprintf("(^| )%s($|[ ,=])", flag), entries, value = TRUE)
      if (length(entry)) grepl("[ =]['[]?[A-Z]", entry[1]) else NA
    })
    changed <- wanted$flag[is.na(takes_value) | takes_value != wanted$takes_value]
    named <- find_all(CHANGES, sprintf("`%s \\K--[a-z-]+(?=` is gone)", wanted$command[1]))
    changed <- setdiff(changed, named)
    expect_identical(changed, character(), label = paste("changed flags of", wanted$command[1]))
  }
})

current_function <- function(name) {
  if (!grepl(".", name, fixed = TRUE)) {
    return(getExportedValue("smpizoo", name))
  }
  parts <- strsplit(name, ".", fixed = TRUE)[[1]]
  utils::getS3method(parts[1], parts[2], envir = asNamespace("stats"))
}

test_that("every released R function takes its arguments, in their order and with their defaults", {
  promised <- new.env()
  for (format in RELEASED_FORMATS) sys.source(released_file("functions.txt", format), promised)
  expect_length(names(promised), 66)
  gone <- setdiff(grep("[.]", names(promised), invert = TRUE, value = TRUE), EXPORTS)
  expect_identical(setdiff(gone, find_all(CHANGES, "\\w+(?=[(][)]`)")), character())
  # Its default was told from the same path given, so NULL now says what it did.
  formals(promised$validate)["platform"] <- list(NULL)
  for (name in setdiff(names(promised), gone)) {
    before <- vapply(formals(promised[[name]]), deparse1, "")
    now <- vapply(formals(current_function(name)), deparse1, "")
    kept <- setdiff(names(before), "...")
    expect_identical(names(now)[seq_along(kept)], if (length(now)) kept, label = name)
    expect_true(all(names(before) %in% names(now)), label = name)
    has_default <- names(before)[nzchar(before)]
    expect_identical(unname(now[has_default]), unname(before[has_default]), label = name)
    required <- function(defaults) as.character(names(defaults)[!nzchar(defaults)])
    expect_identical(setdiff(required(now), c(required(before), "...")), character(), label = name)
  }
})

test_that("a program gets the same figures with the released header as with today's", {
  name <- "smpi-zoo-spy.h"
  for (header in c(released_file(name), file.path(BUILD, "include", name))) {
    program <- compile("released_header.c", "cc", c("-Werror", "-include", header, linking_flags()))
    figures <- utils::read.csv(text = succeed(run_program(program))$stdout)
    expect_identical(c(figures$size, figures$status, figures$overran), c(64L, 0L, 0L))
    expect_gt(figures$wall_s, 0.1)
    expect_lt(figures$cpu_s, figures$wall_s - 0.05)
    expect_identical(figures$mpi_s, 0)
    expect_equal(figures$virtual_max_bytes - figures$virtual_bytes, 500e6, tolerance = 0.01)
    expect_equal(figures$rss_max_bytes - figures$rss_bytes, 50e6, tolerance = 0.05)
    expect_equal(figures$stack_max_bytes, 4e6, tolerance = 0.05)
  }
})
