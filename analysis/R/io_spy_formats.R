# A spy's trace in other tools' formats, and theirs as a spy's log. Programs of spy/ convert them.

# Viewers of Paje hold a whole trace in memory.
MOST_PAJE_EVENTS <- 1e6

# Returns what the converter printed. `fail` is given its complaint.
run_converter <- function(program, words, fail) {
  run <- run_child(c(program, words))
  if (run$status != 0) {
    fail(sub("^smpi-zoo spy: ", "", c(run$stderr, "it is cut or damaged")[1]))
  }
  run$stdout
}

write_spy_paje <- function(log, path, most_events = MOST_PAJE_EVENTS) {
  program <- spy_program("paje") %||% refuse("writing Paje needs smpi-zoo on the PATH")
  until_s <- NULL
  write_atomically(path, function(draft) {
    words <- c(spy_records(log), format_whole(most_events), draft)
    until_s <<- as.numeric(run_converter(program, words, stop))
  })
  if (length(until_s)) {
    caution(
      "trace.paje holds the first %s, since the trace has over %s events; the others hold them all",
      format_seconds(until_s), format_count(most_events)
    )
  }
}

NO_OTF2 <- "this build lacks the OTF2 library (Debian: libotf2-trace-dev)"

# As trace.otf2, trace.def and trace/ in the log's folder. The anchor goes first, and comes last.
write_spy_otf2 <- function(log) {
  parts <- c("trace", "trace.def", "trace.otf2")
  anchor <- file.path(log$path, "trace.otf2")
  draft <- tempfile(".trace", log$path)
  on.exit(unlink(draft, recursive = TRUE, expand = FALSE))
  fail <- function(reason) refuse_writing(anchor, reason)
  run_converter(spy_program("otf2"), c("write", spy_records(log), draft), fail)
  earlier <- list.files(file.path(log$path, "trace"), "^[0-9]+[.](evt|def)$", full.names = TRUE)
  unlink(c(anchor, earlier), expand = FALSE)
  for (part in parts) {
    is_moved <- suppressWarnings(file.rename(file.path(draft, part), file.path(log$path, part)))
    if (!is_moved) fail(sprintf("another `%s` lies beside it", part))
  }
}

# The log lasts as long as this R session.
import_otf2 <- function(anchor) {
  require_file(anchor)
  fail <- function(reason) refuse("cannot read %s: %s", anchor, reason)
  if (!endsWith(anchor, ".otf2")) fail("give a spy's folder, or an archive's anchor, FILE.otf2")
  program <- spy_program("otf2") %||% fail(NO_OTF2)
  said <- NULL
  log <- transcribe(tempfile("otf2"), "otf2", anchor, function(records) {
    said <<- run_converter(program, c("read", normalizePath(anchor), records), fail)
    TRUE
  })
  unsent <- log$messages[log$messages$received_messages > log$messages$messages, ]
  if (nrow(unsent)) {
    fail(sprintf(
      "rank %d receives messages that rank %d does not send, so a part of the run was not traced",
      unsent$destination[1], unsent$source[1]
    ))
  }
  if (!nrow(log$calls)) fail("it holds no MPI call that communicates")
  log$anchor <- anchor
  log$metadata <- c(log$metadata, as.list(read.dcf(textConnection(said))[1, ]))
  log
}

# A spy's log, or an OTF2 archive by its anchor or its folder.
load_trace <- function(path) {
  anchors <- if (!is_spy_log(path)) list.files(path, "[.]otf2$", full.names = TRUE)
  if (length(anchors) == 1) path <- anchors
  is_archive <- !dir.exists(path) && (file.exists(path) || endsWith(path, ".otf2"))
  if (is_archive) import_otf2(path) else load_spy_log(path)
}
